"""A runs table's settings and groups, and quality beside the rates."""

import json

import pandas as pd
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

import paradox as api
from paradox import InputError
from paradox.findings import series
from paradox.io import datasets
from paradox.io.files import read_table
from paradox.io.tables import parse_pairs, with_numbers
from paradox.results import quality
from paradox.suites import own
from paradox.systems import runs


def choose(tmp_path, text, **options):
    (tmp_path / "runs.csv").write_text(text)
    return runs.choose([], tmp_path / "runs.csv", "nl", **options)


def test_each_row_has_its_own_settings_and_else_the_commands(tmp_path):
    table = "System;Name;Beam;Temperature;Max tokens;notes\n"
    table += "desk-small;a\ndesk-small;b;1.0;;1.000\ndesk-small;;;0,7"
    chosen = choose(tmp_path, table, beam=3)
    assert [
        (each.name, *map(each.settings.get, ("beam", "temperature", "max_tokens"))) for each in chosen
    ] == [
        ("a", 3, None, None),
        ("b", 1, None, 1000),
        ("desk-small", 1, 0.7, None),
    ]


def test_a_rows_conversation_and_decoding_reach_the_server(tmp_path, server):
    (tmp_path / "shots.tsv").write_text("Hi, you.\tHoi, jij.\n")
    header = "system,prompt,system_prompt,examples,temperature,max_tokens\n"
    [system] = choose(tmp_path, header + "openai:m,Dutch:\\n{},Be brief.,shots.tsv,0.5,40")
    system.translate(["Go."])
    sent = server.seen[0][-1]
    assert [tuple(each.values()) for each in sent["messages"]] == [
        ("system", "Be brief."),
        ("user", "Dutch:\nHi, you."),
        ("assistant", "Hoi, jij."),
        ("user", "Dutch:\nGo."),
    ]
    assert (sent["temperature"], sent["max_tokens"]) == (0.5, 40)
    assert system.settings["examples"] == [["Hi, you.", "Hoi, jij."]]


@pytest.mark.parametrize(
    "text",
    [
        "Hi, you.\tHoi",
        "Hi, you.;Hoi\r\n",
        '\ufeffSource,Target\n"Hi, you.",Hoi\n\n',
        "Dutch\tEnglish\nHoi\tHi, you.",
    ],
)
def test_examples_are_read_as_people_save_them(text):
    assert parse_pairs(text.encode(), "file") == [("Hi, you.", "Hoi")]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("system,beam\ndesk-small,wide", "line 2: beam must be a whole number"),
        ("system,beam\ndesk-small,2.5", "line 2: beam must be a whole number"),
        ("system,temperature\ndesk-small,nan", "line 2: temperature must be"),
        ("system,max_tokens\ndesk-small,0", "line 2: max_tokens must be"),
        *(
            (f"system;step\ncmd:cat;{step}", "line 2: step must be")
            for step in ("best", "0.500", "1,500k", "-1")
        ),
        ("system,pairs\ncmd:cat,44k pairs", "line 2: pairs must be"),
        pytest.param("system\n" + "cmd:cat\n" * 2001, "the limit is 2,000", id="too many rows"),
        ("system,beam\ncmd:cat,2", "takes no beam"),
        ("system,prompt\ndesk-small,Say {}", "takes no prompt"),
        ("system,system_prompt\ndesk-small,Be brief", "takes no system_prompt"),
        ("system,temperature\ncmd:cat,1", "takes no temperature"),
        ("system,examples\ndesk-small,none.tsv", "none.tsv"),
        ("system,promt\ndesk-small,", "Did you mean 'prompt'"),
        ("system,beam\ndesk-small,1\ndesk-small,2", "Two systems are called"),
    ],
)
def test_a_bad_cell_is_refused(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        choose(tmp_path, table)


@given(st.integers(0, 10**6))
def test_steps_and_pairs_become_plain_numbers_however_they_are_written(tmp_path_factory, hundreds):
    number, table = 100 * hundreds, tmp_path_factory.mktemp("runs") / "runs.csv"
    cells = [f"{number:,}".replace(",", mark) for mark in ",. _'\xa0"]
    cells += [f"{number}.0", f"{number:.8E}", f" {hundreds / 10}k", f"{hundreds / 10} K".replace(".", ",")]
    cells += [f"{hundreds / 10**4:.4f}M"]
    rows = [f"cmd:cat;{place};{cell};{cell}" for place, cell in enumerate(cells)]
    table.write_text("\n".join(["system;name;step;pairs", *rows]), encoding="utf-8")
    for system in runs.choose([], table, "nl"):
        assert system.row == {"step": str(number), "pairs": str(number)}


def test_a_group_or_seed_that_is_spelt_otherwise_is_the_same(tmp_path):
    (tmp_path / "runs.csv").write_text("system,group,seed,step\ncmd:cat,full,1,\ncmd:rev, Full,1.0,")
    first, second = (system.row for system in runs.choose([], tmp_path / "runs.csv", "nl"))
    assert first == second == {"group": "full", "seed": "1", "step": ""}


def test_of_many_rows_each_is_compared_with_the_first(paradox, tmp_path):
    (tmp_path / "pairs.csv").write_text("source,variant\nA dog.,A hound.")
    (tmp_path / "runs.csv").write_text("system,name\n" + "".join(f"cmd:rev,s{n}\n" for n in range(21)))
    options = ["--suite", tmp_path / "pairs.csv", "--noise", 0, "--out", tmp_path]
    assert paradox("run", "--runs", tmp_path / "runs.csv", *options)[0] == 0
    assert list(read_table(tmp_path / "comparison.tsv")["system_a"]) == ["s0"] * 20


def test_two_rows_that_sample_are_two_samples_and_their_noise_is_warned(paradox, tmp_path):
    (tmp_path / "runs.csv").write_text("system,name,temperature\ndesk-small,a,1\ndesk-small,b,1\n")
    paradox(
        "run", "--runs", tmp_path / "runs.csv", "--tests", "systematicity", "--size", 1, "--out", tmp_path
    )
    a, b = (list(rows) for _, rows in read_table(tmp_path / "items.tsv").groupby("system")["translation"])
    assert a != b and read_table(tmp_path / "summary.tsv")["warning"].str.contains("translated again").all()


def test_groups_are_pooled_as_in_the_study(paradox, tmp_path):
    rows = ["desk-small,early,1k,1,10,1", "desk-medium,a,1k,1,20,1", "desk-medium,b,1k,2,20,2"]
    rows += ["desk-full,c,2k,1,,1", "desk-large,d,2k,2,,1"]
    (table := tmp_path / "runs.csv").write_text("\n".join(["system,name,group,seed,step,beam", *rows]))
    options = ["--tests", "systematicity", "--size", 2, "--noise", 0, "--out", tmp_path / "out"]
    options += ["--rules", "paper"]
    assert paradox("run", "--runs", table, *options)[0] == 0
    last = series.last_models(runs.choose([], table, "nl"))
    study = series.measure(last, api.load_suite(size=2, tests=["systematicity"])).rates("systematicity")
    pooled = with_numbers(read_table(tmp_path / "out/groups.tsv"))[list(study)]
    ordered = (each.sort_values(["group", "condition"], ignore_index=True) for each in (pooled, study))
    pd.testing.assert_frame_equal(*ordered, check_dtype=False, atol=1e-5)
    gaps = with_numbers(read_table(tmp_path / "out/group_comparison.tsv")).set_index("condition")
    means = study.query("condition == 'np'").set_index("group")["value"]
    assert gaps.at["np", "difference"] == pytest.approx(means["1k"] - means["2k"], abs=1e-5)
    assert 'id="groups"' in (tmp_path / "out/report.html").read_text()
    assert paradox("run", "--system", "desk-small", *options)[0] == 0
    assert not (tmp_path / "out/groups.tsv").exists()


def test_quality_is_sacrebleus_chrf_on_the_sample_and_is_plotted(paradox, tmp_path, monkeypatch):
    pairs = [(f"I have {n} dogs.", f"Ik bezit {n} honden.") for n in range(2, 22)]
    monkeypatch.setattr(datasets, "test_set", lambda name, language: pairs)
    options = ["--tests", "systematicity", "--size", 1, "--quality", "--out", tmp_path]
    assert "chrF" in paradox("run", "--system", "desk-large", "desk-medium", *options)[1]
    english, dutch = zip(*pairs[::5], strict=True)
    expected = sacrebleu.corpus_chrf(api.load_system("desk-large").translate(english), [dutch]).score
    assert json.loads((tmp_path / "run.json").read_text())["systems"][0]["quality"]["chrf"] == expected
    values = read_table(tmp_path / "summary.tsv")["value"]
    assert (tmp_path / "report.html").read_text().count("<circle") == (values != "").sum() > 4


def test_quality_that_cannot_be_measured_is_refused_before_any_translation():
    with pytest.raises(InputError, match="not from en into fi"):
        quality.flores_sample(api.load_suite(own.EXAMPLE, "fi", size=1))
    with pytest.raises(InputError, match="mirror has no"):
        api.evaluate(lambda lines: 1 / 0, size=1, quality=True)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["nl", "de", "fr", "es", "it", "sv", "da"])
def test_the_sample_is_the_same_english_in_each_language(language):
    english = [pair[0] for pair in quality.flores_sample(api.load_suite(own.EXAMPLE, language, size=1))]
    assert len(english) == 203 and english == [pair[0] for pair in datasets.test_set("flores")[::5]]
