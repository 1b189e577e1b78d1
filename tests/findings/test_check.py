"""Recording, `recompute` and `make check` all call a table's one function."""

import dataclasses
import functools
import logging

import pandas as pd
import pytest

from paradox import InputError, findings, systems
from paradox.book import prose
from paradox.findings import flips
from paradox.findings.__main__ import check, check_all, record, share_differing
from paradox.systems import cache
from paradox.training.recipes import TRAIN_SIZES

pytestmark = pytest.mark.usefixtures("copies")


def replace_function(monkeypatch, name, function):
    monkeypatch.setitem(
        findings._methods, name, dataclasses.replace(findings.method(name), function=function)
    )


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("models-tests", lambda table: table.assign(hits=(table["hits"] - 2).clip(0))),
        (
            "study-controls",
            lambda table: table.assign(known=table["known"].mask(table["word"] == "by heart", 2)),
        ),
        ("study-runs", lambda table: table.assign(updates=table["updates"] + 100)),
        ("doses-examples", lambda table: table.assign(translation=table["translation"].array[::-1])),
        ("flips-items", lambda table: table.assign(part_lead=table["part_lead"] + 0.1)),
        ("flips-search", lambda table: table.assign(hits=table["hits"] + 2)),
    ],
)
def test_a_true_record_agrees_and_a_falsified_one_fails(name, change, monkeypatch):
    assert check(name)[0] == "agrees"
    falsified = change(findings.read(name))
    with monkeypatch.context() as patch:  # as a faulty release would have recorded it
        replace_function(patch, name, lambda: falsified)
        record(name)
    assert check(name)[0] == "MISMATCH"


def test_a_check_translates_anew_whatever_the_cache_holds(monkeypatch, tmp_path):
    monkeypatch.setenv("PARADOX_CACHE", str(tmp_path / "cache"))
    english = flips.suite().lines()

    def wrong(sentences):
        return ["Nee."] * len(sentences)

    for size in TRAIN_SIZES:
        model = systems.load_system(f"desk-{size}")
        cache.translate(dataclasses.replace(model, function=wrong, model=wrong), english)
        assert cache.translate(model, english[:1]) == ["Nee."]
    assert check_all(["flips-search"]) == 0


def test_an_edit_to_a_record_that_is_not_recomputed_fails_too():
    assert check("models-curves")[0] == "not recomputed"
    path = findings.RECORDS / "models-curves.tsv"
    path.write_text(path.read_text().replace("3.", "2."))
    assert check("models-curves") == ("MISMATCH", "the table was changed after it was recorded")


def test_a_record_of_outside_text_is_listed_without_it_and_checking_nothing_fails(capsys):
    assert check_all(["models-quality", "corpus-steps"]) == 1
    assert capsys.readouterr().out.count("it needs a download") == 2


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ({"a": "1.5", "b": "2.5"}, 0),
        ({"a": "1.5", "b": "2.7"}, 0.5),
        ({"c": "1.5"}, 1),
        ({"a": ""}, 1),
        ({}, 1),
    ],
)
def test_a_row_differs_by_its_numbers_or_by_being_new(now, expected):
    recorded, now = (
        pd.DataFrame(each.items(), columns=["name", "value"]) for each in ({"a": "1.5", "b": "2.5"}, now)
    )
    assert share_differing(recorded, now, 0.1) == expected


def test_recompute_reads_what_the_function_gives_and_says_so(monkeypatch):
    few = functools.partial(flips.searched, ["large"], ["greedy"], ["1"])
    replace_function(monkeypatch, "flips-search", few)
    recorded = findings.read("flips-search")
    findings.recompute(["flips-search"])
    now = findings.read("flips-search")
    assert len(now) == 3 and len(recorded.merge(now[["size", "search", "condition", "template", "n"]])) == 3
    assert (findings.whose("flips-search"), findings.whose("flips")) == ("computed now", "recorded")
    assert prose.credited("Recorded: rates") == "Recorded, but computed now for flips-search: rates"
    findings.recompute(True)
    assert prose.credited("Recorded: rates") == "Computed now: rates"
    findings.recompute(False)
    assert findings.read("flips-search").equals(recorded)


def test_a_long_finding_says_so_before_it_starts(monkeypatch, caplog):
    replace_function(
        monkeypatch,
        "study-losses",
        lambda: pd.DataFrame({"said": [caplog.text]}).replace("\n", "", regex=True),
    )
    with caplog.at_level(logging.WARNING):
        assert "takes about 10 hours" in findings.compute("study-losses")[0].at[0, "said"]


def test_an_unknown_finding_is_refused():
    with pytest.raises(InputError, match=r"no finding 'flip'\. Did you mean 'flips'"):
        findings.recompute(["flip"])
