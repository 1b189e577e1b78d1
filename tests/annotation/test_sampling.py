import itertools

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paradox import evaluate
from paradox.annotation import folder
from paradox.annotation.taxonomy import suggest
from paradox.io.files import read_table, write_lines


def items(sizes):
    strata = itertools.product(["small", "full"], ["synthetic", "natural"], ["s1_prime", "s3"])
    rows = [
        {"system": f"{group}{line % 2}", "group": group, "seed": str(line % 2), "step": step, "data": data}
        | {"condition": condition, "line": line, "verdict": verdict, "source": f"{step} {verdict}"}
        for (group, data, condition), size in zip(strata, sizes, strict=True)
        for line in range(size)
        for step, verdict in (("100", "0"), ("100", "1"), ("100", ""), ("20", "0"))
    ]
    return pd.DataFrame(rows).assign(test="systematicity", variant="another")


@given(st.lists(st.integers(1, 6), min_size=8, max_size=8), st.integers(1, 40))
def test_strata_are_even_as_far_as_they_reach(sizes, wanted):
    drawn = folder.sample(items(sizes), {"systematicity": wanted}, 1)
    assert len(drawn) == drawn["id"].nunique() == min(wanted, sum(sizes))
    assert set(drawn["source"]) == {"100 0"}  # inconsistent, and of the last checkpoint
    by = ["group", "data", "condition"]
    have = items(sizes).groupby(by).size() // 4
    taken = drawn.groupby(by).size().reindex(have.index, fill_value=0)
    assert ((taken >= taken.max() - 1) | (taken == have)).all()


def test_the_seed_alone_decides_and_the_order_hides_the_system():
    table = items([20] * 8)
    first, same, other = (
        folder.sample(rows, {"systematicity": 40}, seed)
        for rows, seed in ((table, 1), (table[::-1], 1), (table, 2))
    )
    assert list(first["id"]) == list(same["id"])
    assert set(first["id"]) != set(other["id"])
    assert 10 < (first["group"] != first["group"].shift()).sum() < 30


def test_suggestions(dutch):
    cases = {
        ("De koning eet de aubergine.", "De koning eet de eggplant."): "synonym_untranslated",
        ("De koning eet de aubergine.", "De koning eet."): "synonym_omitted",
        ("De koning eet de aubergine.", "De koning, eet de Aubergine"): "formatting",
        ("De koning eet de aubergine.", "De vorst eet de aubergine."): "",
        ("De koning eet de aubergine.", "De koning eet de stoel."): "",
    }
    pairs = pd.DataFrame(list(cases), columns=["translation", "variant_translation"]).assign(
        test="substitutivity",
        word="aubergine",
        source="He eats the aubergine.",
        variant="He eats the eggplant.",
    )
    assert suggest(pairs, dutch) == list(cases.values())


@pytest.mark.parametrize(
    ("test", "rule", "translations", "expected"),
    [
        ("systematicity", "", "Tom en Jo gaan, en hij, eet.|Tom en Bo gaan, en hij eet.", "formatting"),
        ("systematicity", "", "Tom en Jo gaan, en hij eet.|Tom en Bo gaan, en hij eet.", ""),
        ("systematicity", "", "Tom en Jo gaan, hij, eet.|Tom en Jo gaan, hij eet.", ""),
        ("own", "second_clause", "Tom en Jo gaan, en hij eet.|Tom en Bo gaan, en Hij eet!", "formatting"),
        ("own", "same", "Hij eet.|Hij, eet.", "formatting"),
        ("own", "same", "वह खाता है।|वह खाती है।", ""),
        ("own", "same", "Hij eet de aubergine.|Hij eet.", ""),
        ("steady", "number", "Hij eet er 1,5.|Hij eet er 15.", ""),
    ],
)
def test_a_suggestion_reads_only_the_part_that_is_judged(dutch, test, rule, translations, expected):
    pair = {"test": test, "rule": rule, "condition": rule, "words": "en, maar", "word": "aubergine"}
    pair["source"], pair["variant"] = (f"Tom and {who} go, and he eats." for who in ("Jo", "Bo"))
    pair["translation"], pair["variant_translation"] = translations.split("|")
    assert suggest(pd.DataFrame([pair]), dutch) == [expected]


def test_each_own_pair_has_the_task_of_its_rule(tmp_path):
    translations = {
        "He is here.": "Hij is hier.",
        "He's here.": "Hij zit hier.",
        "The king eats.": "De koning eet.",
        "The queen eats.": "Een koningin dineert.",
        "We sing.": "Wij zingen.",
        "We do not sing.": "Wij zingen!",
    }
    sources = list(translations)
    rows = zip(sources[::2], sources[1::2], ["same", "one_word", "differs"], strict=True)
    write_lines(tmp_path / "own.csv", ["source,variant,rule", *map(",".join, rows)])
    found = evaluate(
        lambda lines: [translations[each] for each in lines], suite=tmp_path / "own.csv", noise=0
    )
    found.write_tables(tmp_path / "run")
    page = folder.create(tmp_path / "pairs", tmp_path / "run", {"own": 3}, 1).read_text()
    tasks = read_table(tmp_path / "pairs/sheet.csv", ["source", "task"]).set_index("source")["task"]
    assert sorted(tasks.index) == ["He is here.", "The king eats."]
    assert "whole translations" in tasks["He is here."] and "One word" in tasks["The king eats."]
    assert all(task in page for task in tasks)
