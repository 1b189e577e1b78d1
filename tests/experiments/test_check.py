import dataclasses

import pytest

from experiments import check
from experiments.shared import store
from paradox import systems
from paradox.evaluation import cache
from paradox.study import flips, results
from paradox.training.recipes import TRAIN_SIZES


def falsify(name, change):
    """As a faulty recorder would, so that only computing it again can show the fault."""
    store.save(name, change(results.recorded(name)), results.signature(name))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("systematicity-generated", lambda table: table.assign(hits=(table["hits"] - 1).clip(0))),
        (
            "study-controls",
            lambda table: table.assign(known=table["known"].mask(table["word"] == "by heart", 2)),
        ),
        ("study-runs", lambda table: table.assign(updates=table["updates"] + 100)),
        ("study-examples", lambda table: table.assign(translation=table["translation"].str.lower())),
        ("doses-examples", lambda table: table.assign(translation=table["translation"].array[::-1])),
        pytest.param(
            "flips-items", lambda table: table.assign(margin=table["margin"] + 0.1), marks=pytest.mark.slow
        ),
        ("flips-search", lambda table: table.assign(hits=table["hits"] + 2)),
        ("tpdn-digits", lambda table: table.assign(accuracy=table["accuracy"] + 0.03)),
    ],
)
def test_a_true_record_agrees_and_a_falsified_one_fails(name, change, capsys):
    if name == "tpdn-digits":
        pytest.importorskip("torch")
    assert check.main([name]) == 0
    assert capsys.readouterr().out.startswith("agrees")
    falsify(name, change)
    assert check.main([name]) == 1
    assert capsys.readouterr().out.startswith("MISMATCH")


def test_it_translates_anew_whatever_the_cache_holds(monkeypatch, tmp_path):
    monkeypatch.setenv("PARADOX_CACHE", str(tmp_path / "cache"))
    english = flips.suite().lines()

    def wrong(sentences):
        return ["Nee."] * len(sentences)

    for size in TRAIN_SIZES:
        model = systems.load(f"desk-{size}")
        cache.translate(dataclasses.replace(model, function=wrong, model=wrong), english)
        assert cache.translate(model, english[:1]) == ["Nee."]
    assert check.main(["flips-search"]) == 0


def test_an_edit_to_a_record_that_cannot_be_recomputed_fails_too():
    assert check.check("curve", 1)[0] == "not recomputed"
    path = results.RECORDED / "curve.tsv"
    path.write_text(path.read_text().replace("3.", "2."))
    assert check.check("curve", 1) == ("MISMATCH", "the table was changed after it was recorded")


def test_a_record_of_outside_text_is_listed_without_it_and_checking_nothing_fails(capsys):
    assert check.main(["quality", "corpus-steps"]) == 1
    assert capsys.readouterr().out.count("it needs outside text") == 2


def test_a_record_must_name_its_rules():
    results.record("curve", results.recorded("curve"), results.signature("curve") | {"rules_version": None})
    assert check.check("curve", 1) == ("MISMATCH", "it names no commit, experiment or version of the rules")


def test_each_record_has_a_check_and_is_as_its_commit_made_it():
    for name in (path.stem for path in results.RECORDED.glob("*.tsv")):
        signed = results.signature(name)
        assert "\ndef check(" in (store.EXPERIMENTS / f"{signed['experiment']}.py").read_text(), name
        assert signed["table_sha256"] == store.table_hash(name), name
