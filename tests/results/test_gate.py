"""`--strict`, `--tests`, `--name` and `paradox compare`."""

import json
import shutil
from pathlib import Path

import pytest

import paradox as api
from paradox.io.files import read_table
from paradox.scoring.rules import translations_of
from paradox.suites.generated import NOUNS
from paradox.systems.system import System

STORED = Path(__file__).parents[1] / "stored/result-1"


def spelt_backwards(**words):
    words |= {"and": "en"}

    def word(text):
        return words.get(text.strip('".'), text[::-1])

    return lambda lines: [" ".join(map(word, line.removesuffix(".").split())) + "." for line in lines]


STEADY = spelt_backwards()
SYSTEMS = {
    "steady": STEADY,
    "unsteady": lambda lines: [
        f"{out[:-1]} {len(line)}." for line, out in zip(lines, STEADY(lines), strict=True)
    ],
    "silent": lambda lines: [""] * len(lines),
}


def result(folder, *kinds, names=("mine", "other"), **options):
    systems = [System(name, SYSTEMS.get(kind, kind), {}) for name, kind in zip(names, kinds, strict=False)]
    api.evaluate(systems, **{"size": 4, "tests": ["systematicity"], "noise": 0} | options).write(folder)
    return folder


def gate(paradox, old, new):
    status, _, error = paradox("compare", old, new, "--fail-if-worse", "--out", new.parent / "gate")
    return status, error if status == 2 else set(read_table(new.parent / "gate/comparison.tsv")["change"])


@pytest.mark.parametrize(
    ("old", "new", "status", "change"),
    [
        ("steady", "steady", 0, ""),
        ("steady", "unsteady", 3, "worse"),
        ("unsteady", "steady", 0, "better"),
        ("steady", "silent", 3, "withheld"),
        ("silent", "silent", 3, ""),
    ],
)
def test_the_gate_fails_only_on_a_loss(paradox, tmp_path, old, new, status, change):
    folders = result(tmp_path / "old", old), result(tmp_path / "new", new)
    assert gate(paradox, *folders) == (status, {change})
    assert paradox("compare", *folders, "--out", tmp_path / "gate")[0] == 0
    assert "mine (old)" in (tmp_path / "gate/report.html").read_text()


def test_more_keywords_are_worse(paradox, tmp_path, dutch):
    def literal(lines):
        for idiom, keywords in dutch.idioms.items():
            lines = [line.replace(idiom, " ".join(keywords[:2])[::-1] + " ") for line in lines]
        return STEADY(lines)

    (tmp_path / "own.csv").write_text(
        "source,rule,words\n" + "The {person} eats by heart.,keyword,hart\n" * 9
    )
    for options in ({"tests": ["idioms"], "size": 1}, {"tests": ["own"], "suite": tmp_path / "own.csv"}):
        old, new = (
            result(tmp_path / name, kind, **options) for name, kind in (("a", STEADY), ("b", literal))
        )
        status, changes = gate(paradox, old, new)
        assert (status, changes - {""}) == (3, {"worse"})
        assert "worse" not in gate(paradox, new, old)[1]


def test_the_numbers_are_those_of_one_run_with_both(paradox, tmp_path):
    both = result(tmp_path / "both", "steady", "unsteady")
    gate(paradox, result(tmp_path / "old", "steady"), result(tmp_path / "new", "unsteady", names=["other"]))
    found = read_table(tmp_path / "gate/comparison.tsv").drop(columns="change")
    assert found.equals(read_table(both / "comparison.tsv"))


def test_several_systems_are_paired_by_name(paradox, tmp_path):
    old = result(tmp_path / "old", "steady", "unsteady")
    assert gate(paradox, old, result(tmp_path / "new", "unsteady", "steady", names=["other", "mine"])) == (
        0,
        {""},
    )
    status, error = gate(paradox, old, result(tmp_path / "new", "steady", names=["third"]))
    assert status == 2 and "paired by name" in error


def test_results_on_other_items_are_refused(paradox, tmp_path):
    status, error = gate(
        paradox, result(tmp_path / "old", "steady"), result(tmp_path / "new", "steady", seed=2)
    )
    assert status == 2 and "seed 1 and 2" in error and not (tmp_path / "gate").exists()


@pytest.mark.parametrize(("kind", "expected"), [("steady", (0, {""})), ("unsteady", (3, {"worse"}))])
def test_results_by_other_rules_are_judged_again(paradox, tmp_path, kind, expected):
    assert (
        gate(paradox, result(tmp_path / "old", "steady", rules="paper"), result(tmp_path / "new", kind))
        == expected
    )


def test_a_missing_system_fails(paradox, tmp_path):
    old, new = result(tmp_path / "old", "steady", "steady"), result(tmp_path / "new", "steady")
    status, _, error = paradox("compare", old, new, "--fail-if-worse", "--out", tmp_path / "gate")
    assert status == 3 and "other is missing" in error


@pytest.mark.parametrize(
    ("rows", "kind", "status"), [(5, "steady", 2), (5, "unsteady", 2), (6, "steady", 0), (6, "unsteady", 3)]
)
def test_a_suite_in_which_no_loss_is_significant_is_refused(paradox, tmp_path, rows, kind, status):
    row = "The {person} sees and {transitive_sg} us.,The {person} sees  and {transitive_sg} us!,same\n"
    (table := tmp_path / "own.csv").write_text("source,variant,rule\n" + row * rows)
    systems = {"steady": lambda lines: STEADY([line[:-1] for line in lines]), "unsteady": STEADY}
    old, new = (
        result(tmp_path / name, systems[each], suite=table, tests=["own"])
        for name, each in (("a", "steady"), ("b", kind))
    )
    assert gate(paradox, old, new)[0] == status
    assert paradox("compare", old, new, "--out", tmp_path / "gate")[0] == 0


def test_a_small_condition_that_falls_is_not_passed_beside_a_large_one(paradox, tmp_path):
    rows = ["large,The {person} eats.,The {person} eats!"] * 10 + [
        "small,The {person} runs.,The {person} runs?"
    ] * 3
    (table := tmp_path / "own.csv").write_text("\n".join(["condition,source,variant", *rows]))
    old, new = (
        result(
            tmp_path / name,
            lambda lines, ends=ends: STEADY([line.rstrip(ends) for line in lines]),
            suite=table,
            tests=["own"],
        )
        for name, ends in (("a", "!?"), ("b", "!"))
    )
    status, error = gate(paradox, old, new)
    assert status == 2 and "small on own data went from 1.00 to 0.00" in error


def test_deleting_a_negation_is_never_better(paradox, tmp_path):
    rows = [f"The {{person}} is {word}.,The {{person}} is not {word}.,one_word" for word in NOUNS[:12]]
    (table := tmp_path / "own.csv").write_text("\n".join(["source,variant,rule", *rows]))
    desk = api.load_system("desk-large")
    kinds = {
        "a": desk.translate,
        "b": lambda lines: [text.replace(" niet", "") for text in desk.translate(lines)],
    }
    old, new = (result(tmp_path / name, kind, suite=table, tests=["own"]) for name, kind in kinds.items())
    status, changes = gate(paradox, old, new)
    assert status == 2 and "can no longer be measured" in changes


@pytest.mark.parametrize("name", ["result-2", "result-3"])
def test_a_stored_baseline_passes_the_same_system_and_fails_a_poorer_one(paradox, tmp_path, name):
    """One is of the generated suite, and one of own pairs in a language from a word table."""
    old = STORED.with_name(name)
    items = read_table(old / "items.tsv")
    known = translations_of(items)
    options = {"size": 1, "tests": ["systematicity"]}
    if name == "result-3":
        options = {"size": 1, "tests": ["own"], "suite": old / "pairs.csv", "language": old / "words.csv"}
    same = result(tmp_path / "same", lambda lines: [known[line] for line in lines], **options)
    assert gate(paradox, old, same) == (0, {""})
    assert gate(paradox, old, result(tmp_path / "poorer", "steady", **options))[0] == 3


def test_a_cut_result_is_refused_and_no_result_is_overwritten(paradox, tmp_path):
    old = result(tmp_path / "old", "steady")
    assert "holds a result" in paradox("compare", old, old, "--out", old)[2]
    new = shutil.copytree(old, tmp_path / "new")
    (new / "items.tsv").write_text("".join((old / "items.tsv").read_text().splitlines(True)[:-5]))
    assert "do not agree" in gate(paradox, old, new)[1]


def test_a_result_without_a_version_of_the_rules_is_compared_with_one_of_today(paradox, tmp_path):
    new = result(tmp_path / "new", "silent", size=1)
    assert gate(paradox, STORED, new) == (3, {"withheld"})


@pytest.mark.parametrize(("system", "status"), [("desk-large", 0), ("cmd:cat", 3)])
def test_strict_fails_on_a_warning_and_still_writes(paradox, tmp_path, system, status):
    options = ["--tests", "systematicity", "--size", 2, "--name", "mine", "--strict", "--out", tmp_path]
    assert paradox("run", "--system", system, *options)[0] == status
    summary = read_table(tmp_path / "summary.tsv")
    assert (set(summary["system"]), set(summary["test"])) == ({"mine"}, {"systematicity"})


def test_score_is_strict_too_and_the_order_of_tests_makes_no_other_suite(paradox, tmp_path):
    hashes = set()
    for name, tests in (("a", ["idioms", "systematicity"]), ("b", ["systematicity", "idioms", "idioms"])):
        paradox("export", "--tests", *tests, "--size", 1, "--out", tmp_path / name)
        hashes.add(json.loads((tmp_path / name / "suite.json").read_text())["suite_hash"])
    assert len(hashes) == 1
    assert (
        paradox("score", tmp_path / "a", tmp_path / "a/source.txt", "--strict", "--out", tmp_path / "c")[0]
        == 3
    )


@pytest.mark.parametrize(
    ("names", "message"), [(["a"], "1 names for 2"), (["a", "a"], "Two systems are called")]
)
def test_each_system_needs_a_name_of_its_own(paradox, tmp_path, names, message):
    options = [part for name in names for part in ("--name", name)]
    status, _, error = paradox("run", "--system", "cmd:cat", "cmd:rev", *options, "--out", tmp_path)
    assert status == 2 and message in error
