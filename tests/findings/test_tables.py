"""The functions that need a training or outside text, each at a tiny size, against its record's columns."""

import shutil
from types import SimpleNamespace

import pandas as pd
import pytest

from paradox import findings, load_suite, systems
from paradox.findings import (
    audit,
    causes,
    corpus,
    desk,
    doses,
    edits,
    fragments,
    inside,
    models,
    phases,
    rotary,
    study,
    t5,
    windows,
)
from paradox.io import datasets
from paradox.io.files import read_lines
from paradox.suites import text
from paradox.suites.corpus import reading
from paradox.suites.suite import Item, item_table
from paradox.systems.checkpoint import fairseq_available
from paradox.training import corpus as cleaning
from paradox.training.toy import toy_corpus

pytestmark = pytest.mark.usefixtures("copies")
PAIRS = [(line, "Ik heb een hond.") for line in read_lines(text.EXAMPLE)[:10]]
ONE_RUN = {"runs": [("small", 2)]}


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    """Any training gives desk-medium, with desk-small as its checkpoint. Any suite is a small one."""
    run, toy = tmp_path / "run", toy_corpus(1, train=200, valid=3)
    shutil.copytree(systems.MODELS / "desk-medium", run / "model")
    shutil.copytree(systems.MODELS / "desk-small", run / "steps/400")
    (run / "curve.tsv").write_text("step\tseconds\tloss\n400\t1\t4.5\n")
    (run / "checkpoints").mkdir()
    (run / "checkpoints/step-400.pt").touch()
    plain = [f"{name} came out of the door with a blue heart." for name in ("He", "She", "It", "Tom", "Mary")]
    more = pd.DataFrame({"english": [*plain, "We know it by heart."], "dutch": "Zo is het."})
    train = pd.concat([more, toy.train], ignore_index=True).assign(origin="tatoeba")

    def small(_="generated", *, tests=("idioms",), **__):
        return load_suite(size=1, tests=tests).where("template in ['1', '2']")

    monkeypatch.setattr(corpus, "cleaned", lambda _: cleaning.Corpus(train, toy.valid, toy.steps))
    monkeypatch.setattr(datasets, "test_set", lambda *_: PAIRS)
    monkeypatch.setattr(desk, "natural_items", lambda test, *_: small(tests=[test]))
    monkeypatch.setattr(inside, "PAIRS", 12)
    monkeypatch.setattr(inside, "IDIOM_ITEMS", 1)
    for module in (desk, doses):
        monkeypatch.setattr(module, "trained", lambda *_, **__: run)
    for module in (study, models, corpus):
        monkeypatch.setattr(module, "load_suite", small)
    monkeypatch.setattr(study, "_fresh_suite", lambda test: small(tests=[test]))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        *((f"study-{part}", ONE_RUN) for part in ("final", "curves", "quality", "losses")),
        ("study-confirmation", ONE_RUN | {"templates": ["1"]}),
        *((name, {}) for name in ("study-exposure", "study-examples")),
        ("phases-outcomes", {"seeds": [1]}),
        ("models-curves", {}),
        ("models-quality", {"names": ["desk-small"]}),
        *((name, {}) for name in findings.tables_of("corpus")),
        *((f"doses-{part}", {"rotations": [1]}) for part in ("final", "outcomes", "controls")),
        ("inside-fits", {"encoders": ["untrained", "400"], "methods": ["bow"]}),
        ("inside-slopes", {"sizes": ["medium"], "methods": ["bow"]}),
        ("inside-idioms", {}),
        ("flips-seeds", {"runs": [("large", 1)], "templates": ["1"]}),
        ("positions-items", {"tests": ["systematicity"]}),
        ("remedies-counts", {"tests": ["systematicity"]}),
        ("remedies-quality", {}),
        ("edits-news", {"names": ["desk-medium"]}),
        ("windows-trial", {"candidates": list(windows.CANDIDATES)[:1]}),
        ("rotary-counts", {"runs": rotary.RUNS[:1], "tests": ["systematicity", "edits"]}),
        ("rotary-quality", {"runs": rotary.RUNS[:1]}),
    ],
)
def test_a_function_gives_the_columns_of_its_record(stand_ins, name, parameters):
    now, _ = findings.compute(name, **parameters)
    assert len(now) and set(now) == set(findings.read(name))


def test_the_three_phases_are_measured_at_each_checkpoint(stand_ins):
    table = phases.over_training([1])
    assert table["step"].nunique() == 1 and len(table) == 20
    assert table[phases.OUTCOMES].sum(axis=1).tolist() == pytest.approx([1] * 20)


def test_the_corpus_is_counted(stand_ins):
    counts = corpus.frequencies().set_index("word")["pairs"]
    assert (counts["by heart"], counts["out of the blue"]) == (1, 0)
    assert corpus.origins(["full"])[["origin", "pairs"]].values.tolist() == [["tatoeba", 206]]


def test_an_idiom_has_an_error_only_if_its_words_have_plain_uses(stand_ins):
    assert list(inside.idioms().dropna()["word"]) == ["out of the blue"]


def test_each_idiom_gets_each_dose_once():
    table = pd.DataFrame(map(doses.dose_of, doses.ROTATIONS))
    assert all(sorted(table[idiom]) == list(doses.DOSES) for idiom in table)


def test_a_dose_counts_only_figurative_pairs_that_are_in_no_test(stand_ins, monkeypatch):
    things = "song poem story book list prayer speech letter number text rule law name line"
    raw = [(f"Learn the {thing} by heart.", f"Leer de {thing} uit het hoofd.") for thing in things.split()]
    raw = [("We all know that by heart.", "Wij weten dat allemaal door hart."), *raw]
    table = pd.DataFrame(raw, columns=["english", "dutch"]).assign(machine="", origin="tatoeba")
    monkeypatch.setattr(doses, "training_pairs", doses.training_pairs.__wrapped__)
    monkeypatch.setattr(datasets, "release", dict)
    monkeypatch.setattr(datasets, "magpie_sentences", lambda: ["Learn the song by heart."])
    monkeypatch.setattr(cleaning, "collect", lambda _: table)
    monkeypatch.setattr(cleaning, "collect_further", lambda: table.head(0))
    monkeypatch.setattr(cleaning, "reserved_sentences", lambda _: [])
    monkeypatch.setattr(cleaning, "tested_words", lambda _: (list(doses.dose_of(1)), []))
    seen = doses.occurrences().query("word == 'by heart'")
    assert sorted(seen[["dose", "occurrences"]].values.tolist()) == [[0, 0], [12, 12], [50, 13], [200, 13]]
    assert {len(doses.training_pairs(each)) for each in doses.ROTATIONS} == {206 // 4}


def test_the_public_models_translate_their_suite(monkeypatch):
    monkeypatch.setattr(datasets, "test_set", lambda *_: PAIRS)
    monkeypatch.setattr(t5, "load_german", lambda _: systems.load_system("cmd:tr a-z A-Z", "de"))
    table = t5.german([t5.T5])
    assert set(table["source"]) == set(findings.read("t5-german")["source"])
    assert table.iloc[:, 1].equals(table["source"].str.upper())
    assert table.attrs["systems"][0]["noise_floor"]["changed"] == 0


def test_the_audit_draws_passes_and_failures_and_judges_them_once_labelled(monkeypatch):
    english = {"I know it by heart.": "Ik ken het van buiten.", "Sing it by heart.": "Zing het door hart."}
    items = item_table(
        Item("idioms", "literal", "natural", "", "by heart", line, text) for line, text in enumerate(english)
    )
    monkeypatch.setattr(audit, "_published", lambda: (items, english))
    monkeypatch.setattr(audit, "MODELS", {})
    monkeypatch.setattr(audit, "pool", audit.pool.__wrapped__)
    labels = audit.sample("idioms")[["rule", "weight"]].assign(label="literal").reset_index()
    monkeypatch.setattr(audit, "labels", lambda _: labels)
    found = audit.accuracy(audit.judged([audit.OPUS_MT])).set_index("rules")
    assert list(found.loc["audited", ["precision", "recall", "wrong"]]) == [1, 0.5, 1]


def test_edits_and_verdicts_are_drawn_for_labelling(stand_ins, monkeypatch):
    monkeypatch.setattr(edits, "LABELLED", ["desk-medium"])
    drawn = edits.sample()
    assert set(drawn["asked"]) == {"sound", "carried", "steady"} and drawn["id"].is_unique


def test_pairs_are_drawn_from_each_size_and_from_the_kept_runs():
    assert causes.draw_dutch({"systematicity": 1}, 6)["group"].value_counts().tolist() == [2, 2, 2]
    assert causes.draw_german()["test"].value_counts().tolist() == [56, 44]
    pairs = causes.draw_seeds([("medium", 1), ("large", 1)], items=2, pairs=2)
    large = pairs[pairs["group"] == "large"]
    assert systems.load_system("desk-large").translate(list(large["source"])) == list(large["translation"])


def test_a_suite_is_built_and_a_new_sample_has_no_labels(monkeypatch):
    monkeypatch.setattr(
        fragments, "opus_pairs", lambda: [(tree, "Zo is het.") for tree in read_lines(reading.EXAMPLES)]
    )
    built = fragments.built.__wrapped__()
    monkeypatch.setattr(fragments, "built", lambda: built)
    for name in findings.tables_of("fragments"):
        assert list(findings.compute(name)[0]) == list(findings.read(name))
    assert fragments.papers()["count"].min() >= 1 and fragments.grammaticality()["grammatical"].isna().all()


def test_a_run_is_trained_once_in_the_folder_that_its_settings_name(monkeypatch, caplog):
    def train(out, **_):
        (out / "large+positions=rotary-seed2/model").mkdir(parents=True)

    monkeypatch.setattr(desk, "paradox", SimpleNamespace(train=train))
    assert len({desk.trained("large", 2, positions="rotary") for _ in range(2)}) == 1
    assert caplog.text.count("can take hours") == 1


@pytest.mark.skipif(not fairseq_available(), reason="fairseq is not installed")
def test_the_toy_experiment_trains(monkeypatch):
    monkeypatch.setattr("paradox.findings.toy.CHANGES", [{"max_updates": 2}])
    assert list(findings.compute("toy-curve")[0]["step"]) == ["2"]
    assert len(findings.compute("toy-translations")[0]) == 200


@pytest.mark.parametrize(
    ("of_singular", "of_plural", "expected"),
    [
        ("De boer kwam thuis.", "De boeren kwamen thuis.", True),
        ("De boer kwam thuis.", "De boeren kwam thuis.", False),
        ("De boer kwamen thuis.", "De boeren kwamen thuis.", False),
        ("De boer thuis.", "De boeren kwamen thuis.", None),
        ("De boer zei dat hij kwam.", "De boeren kwamen thuis.", None),
    ],
)
def test_agreement_is_judged_only_on_one_known_verb(of_singular, of_plural, expected):
    assert rotary.agrees(of_singular, of_plural) is expected


def test_each_agreement_pair_has_its_distance():
    pairs = rotary.agreement_pairs()
    between = (
        pairs["source"].str.extract(r"^The \w+ (.*?)(?:could|had|must|came|said) ")[0].str.split().map(len)
    )
    assert list(between.astype(str) + " words") == list(pairs["condition"])
