"""The user's own pairs, from the file to the rates."""

import csv
import io
import json
import re
from pathlib import Path
from random import Random

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paradox as api
from paradox import InputError
from paradox.io import datasets
from paradox.io.files import read_table
from paradox.scoring import rules
from paradox.site import PROJECT
from paradox.suites import grammar, own

LISTS = own.word_lists()

ROWS = [
    ["source", "variant", "condition", "rule", "words", "cluster"],
    [
        "The {person} eats, because I do.",
        "The {person'} eats, because I do.",
        "why",
        "second_clause",
        "omdat, want",
        "",
    ],
    ['"Go", she said; he did.', "Go, she said; he did.", "", "", "", "café"],
    ["It is a piece of cake.", "", "cake", "keyword", "taart", ""],
]


def text_of(rows, delimiter="\t"):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def load(tmp_path, rows=ROWS, **options):
    (tmp_path / "pairs.tsv").write_text(text_of(rows))
    return api.load_suite(tmp_path / "pairs.tsv", **options)


@pytest.mark.parametrize(
    ("rule", "words", "first", "second", "expected"),
    [
        ("same", "", "Hij eet .", "Hij eet .", True),
        ("same", "", "Hij eet .", "hij eet .", False),
        ("one_word", "", "De man eet .", "Het kind eet .", True),
        ("one_word", "", "De man eet .", "De man eet .", False),
        ("one_word", "", "De man eet .", "Het kind at .", False),
        ("second_clause", "omdat, want", "Ja , omdat hij eet .", "Nee , want hij eet .", True),
        (
            "second_clause",
            "omdat, want",
            "Ja want ik eet omdat hij eet",
            "Ja want ik at omdat hij eet",
            False,
        ),
        ("second_clause", "omdat", "Omdat hij eet .", "Ja , omdat hij eet .", True),
        ("second_clause", "want", "Ja , want hij eet .", "Ja , de wanten .", None),
        ("second_clause", "om, om die reden", "Ja om die reden eet hij", "Ja om eet hij", True),
        ("second_clause", "a+", "Ja aa hij eet", "Ja aa hij eet", None),
        ("keyword", "cake, taart", "Een stuk Taart .", "", True),
        ("keyword", "cake, taart", "Een eitje .", "", False),
    ],
)
def test_the_four_rules_in_the_papers_manner(tmp_path, rule, words, first, second, expected):
    suite = load(tmp_path, [["source", "variant", "rule", "words"], ["A.", second and "B.", rule, words]])
    [verdict] = api.judge(suite, {"A.": first, "B.": second}, "paper")["verdict"]
    assert (None if pd.isna(verdict) else verdict) == expected


def test_a_rate_is_the_mean_of_its_rows_whatever_its_condition_is_called(tmp_path):
    rows = [["source", "variant", "condition", "cluster"]]
    rows += [
        ["The {person} eats.", "The {person} eats!", "literal", "a"],
        ["I eat.", "I ate.", "literal", "b"],
    ]
    rows += [["We eat.", "We ate.", "np", "a"], ["You eat.", "You eat!", "np", "a"]]
    suite = load(tmp_path, rows, size=9)
    for name in rules.RULES:
        items = api.judge(suite, {line: line[-2::-1] + "." for line in suite.lines()}, name)
        summary = api.summarise(items).set_index("condition")
        assert summary[["test", "data", "value", "n"]].to_numpy().tolist() == [
            ["own", "own", 0.5, 10],
            ["own", "own", 0.5, 2],
        ]
        assert list(summary["warning"]) == ["", "no interval from a single cluster"]
        assert list(items.loc[rules.failed(items), "source"]) == ["I eat.", "We eat."]


def test_many_wordings_with_one_translation_are_no_generic_output(tmp_path):
    rows = [["source", "variant"], *(["The dog eats.", f"The dog eats{'!' * n}"] for n in range(1, 13))]
    suite = load(tmp_path, rows)
    items = api.judge(suite, dict.fromkeys(suite.lines(), "De hond eet."), "audited")
    assert api.summarise(items)[["value", "warning"]].to_numpy().tolist() == [[1, ""]]


def test_mixed_rules_and_equal_sentences_are_warned(tmp_path):
    suite = load(
        tmp_path, [["source", "variant", "rule", "words"], ["Go.", "Go."], ["Eat.", "", "keyword", "eet"]]
    )
    [warning] = api.summarise(api.judge(suite, {"Go.": "Ga.", "Eat.": "Eet."}, "paper"))["warning"]
    assert "mixes keywords with pairs" in warning and "in 1 of 2 pairs" in warning


def shouted(rows):
    body = [[cell.replace("'", "’") for cell in row] for row in rows[1:]]
    body = [
        [f" {a} ", b, c, d.replace("_", " ").title(), e.replace(", ", ","), f] for a, b, c, d, e, f in body
    ]
    return [["My pairs"], [], [f"{name.upper()} " for name in rows[0]] + ["notes"], *body, ["", ""]]


def workbook(rows):
    pd.DataFrame(rows).to_excel(data := io.BytesIO(), index=False, header=False)
    return data.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        text_of(ROWS, ",").encode("utf-8-sig"),
        text_of(ROWS, ";").encode("utf-32"),
        text_of(ROWS).encode("utf-16"),
        text_of([row[::-1] for row in ROWS]).encode(),
        text_of(shouted(ROWS), ";").encode(),
        workbook(shouted(ROWS)),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_suite(tmp_path, saved):
    (tmp_path / "saved").write_bytes(saved)
    pd.testing.assert_frame_equal(api.load_suite(tmp_path / "saved").items, load(tmp_path).items)


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "cp1250"])
def test_another_encoding_is_refused_until_it_is_named(paradox, tmp_path, encoding):
    (file := tmp_path / "saved.csv").write_bytes(text_of(ROWS, ";").encode(encoding))
    status, _, error = paradox("export", "--suite", file, "--out", tmp_path / "out")
    assert status == 2 and "row 3: not valid UTF-8" in error and "--encoding" in error
    assert paradox("export", "--suite", file, "--encoding", encoding, "--out", tmp_path / "out")[0] == 0
    exported, direct = api.load_suite(tmp_path / "out"), api.load_suite(file, encoding=encoding)
    assert exported.items.to_dict() == direct.items.to_dict()
    assert "café" in set(api.load_suite(tmp_path / "out").items["word"])
    with pytest.raises(InputError, match="--encoding"):  # the command's option does not outlive it
        api.load_suite(file)


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in (ROWS[0], [], ["A.", "B.", "noun", "one_word"], ["C.", "D."], [], ["E.", "F."], ["G.", "H."]):
        book.active.append(row)
    for cells in ("A1:A2", "B1:B2", "C1:C2", "D1:D2", "C3:C6", "D3:D6"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "pairs.xlsx")
    found = api.load_suite(tmp_path / "pairs.xlsx").items[["condition", "rule"]].to_numpy().tolist()
    assert found == [["noun", "one_word"]] * 3 + [["pairs", "same"]]


@pytest.mark.parametrize("mark", ["，", "、", "،", "؛", "；", "\n"])
def test_keywords_are_split_at_any_scripts_comma(tmp_path, mark):
    items = load(tmp_path, [ROWS[0], ["A piece of cake.", "", "", "keyword", f"蛋糕{mark}糕点"]]).items
    assert list(items["words"]) == ["蛋糕, 糕点"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["", "Go."], "the source is empty"),
        (["Go.", " "], "the variant is empty"),
        (["Go", "or stay.", "Do not go."], "its condition is a sentence"),
        (["Go.", "Run.", "", "smae"], "Did you mean 'same'"),
        (["Go.", "Run.", "", "second_clause"], "needs words"),
        (["Go.", "", "", "keyword", " , "], "needs words"),
        (["Go.", "Run.", "", "", "omdat"], "words and no rule"),
        (["The {persn} eats.", "Go."], "Did you mean 'person'"),
        (["The {person eats.", "Go."], "a brace has no partner"),
        (["{quantity} {quantity'} {quantity''}", "Go."], "needs 3 different words"),
        (["Go.", "Run.", "", "", "", "", "more"], "7 cells"),
        (["a" * 100_001, "Go."], "over 100,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_is_refused_with_its_number(tmp_path, row, message):
    with pytest.raises(InputError, match=f"pairs.tsv, row 6: .*{message}"):
        load(tmp_path, [*ROWS, [], row])


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (ROWS[:1], {}, "no rows"),
        ([["source", "variant", "rules"], ["a", "b", "one_word"]], {}, "Did you mean 'rule'"),
        ([ROWS[0], *(["a", "b", str(n)] for n in range(101))], {}, "101 conditions"),
        ([ROWS[0], ["{person} {person'} {person''} {people} {people'}", "b"]], {"size": 10**7}, "the limit"),
        (ROWS, {"tests": ["idioms"]}, "holds your own pairs"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, rows, options, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, rows, **options)


@given(st.sampled_from(sorted(LISTS)), st.integers(1, 60), st.integers())
def test_a_slot_has_one_word_in_both_sentences_and_a_primed_one_another(name, size, seed):
    sentences = [f"so {{{name}}} {{{name}'}}", f"so {{{name}}}"]
    made = [tuple(pair) for pair in own.fill(sentences, own.slots_in(sentences, LISTS), LISTS, size, seed)]
    words = LISTS[name]
    assert len(set(made)) == len(made) == min(size, len(words) * (len(words) - 1))
    for source, variant in made:
        _, first, second = source.split()
        assert variant == f"so {first}" and first != second and {first, second} <= set(words)


def test_what_a_spreadsheet_corrects_is_undone_unless_it_is_the_question(tmp_path):
    rows = [ROWS[0], ["I don’t.", "I do not.", "short"], ["I don’t.", "I don't.", "Short "]]
    found = load(tmp_path, rows).items[["condition", "source"]].to_numpy().tolist()
    assert found == [["short", "I don't."], ["short", "I don’t."]]


def test_capitals_articles_and_braces(tmp_path):
    rows = [ROWS[0], ["{people} see a {person} {{x}}.", "An {person} or {Person}."], ["{{a}}", "b"]]
    items = load(tmp_path, rows, size="all").items
    assert "Boys see an artist {x}." in set(items["source"]) and items["source"].iloc[-1] == "{a}"
    assert {"An artist or Artist.", "A boy or Boy."} <= set(items["variant"])


def test_the_manual_names_only_slots_that_exist():
    page = (PROJECT / "book/reference/pairs.md").read_text().partition("## From Python")[0]
    assert len(own.slots_in(re.findall(r"\{\w+\}", page), LISTS)) == len(grammar.vocabulary())


def test_export_and_score_give_what_run_does(paradox, tmp_path):
    suite = ["--suite", own.EXAMPLE, "--size", 2]
    assert (
        paradox("run", "--system", "desk-large", "--name", "mine", *suite, "--out", tmp_path / "run")[0] == 0
    )
    assert paradox("export", *suite, "--out", tmp_path / "suite")[0] == 0
    exported = api.load_suite(tmp_path / "suite")
    (tmp_path / "mine.txt").write_text("\n".join(api.load_system("desk-large").translate(exported.lines())))
    assert paradox("score", tmp_path / "suite", tmp_path / "mine.txt", "--out", tmp_path / "scored")[0] == 0
    for name in ("items.tsv", "summary.tsv"):
        assert (tmp_path / "run" / name).read_text() == (tmp_path / "scored" / name).read_text()
    assert "noise_floor" in json.loads((tmp_path / "run/run.json").read_text())["systems"][0]


@pytest.mark.parametrize("start", [0, 240])
def test_shifted_lines_are_warned(start):
    suite = api.load_suite(own.EXAMPLE, size=7)
    dutch = api.load_system("desk-large").translate(suite.lines())
    sound, shifted = (
        api.summarise(api.judge(suite, dict(zip(suite.lines(), lines, strict=True))))["warning"]
        for lines in (dutch, dutch[:start] + dutch[start + 1 :] + dutch[:1])
    )
    assert not sound.any() and shifted.iloc[-1] and bool(shifted.iloc[0]) == (start == 0)


@pytest.mark.slow
@pytest.mark.parametrize("size", [20, 100, 1000])
@pytest.mark.parametrize("language", ["nl", "de", "fr"])
def test_real_text_is_warned_only_if_it_is_shifted(tmp_path, language, size):
    pairs = Random(size).sample(datasets.test_set("flores", language), size)
    rows = [["source", "rule", "words"], *([english, "keyword", "huis"] for english, _ in pairs)]
    suite, human = load(tmp_path, rows, language=language), [pair[1] for pair in pairs]
    for lines, is_shifted in ((human, False), (human[1:] + human[:1], True)):
        [warning] = api.summarise(api.judge(suite, dict(zip(suite.lines(), lines, strict=True))))["warning"]
        assert bool(warning) == is_shifted


def test_a_suite_stored_in_format_3_scores_as_it_did(paradox, tmp_path):
    folder = Path(__file__).parents[1] / "stored/suite-3"
    assert paradox("score", folder, folder / "french.txt", "--out", tmp_path)[0] == 0
    assert list(read_table(tmp_path / "items.tsv")["verdict"]) == ["1", "0", "1"]
    assert "model-written" in (tmp_path / "report.html").read_text()


def test_rows_that_a_stray_quotation_mark_has_joined_are_refused(tmp_path):
    rows = ["source\tvariant", '"Go on.\tGo along.', "We eat.\tWe dine.", 'Stop."\tHalt.']
    (path := tmp_path / "pairs.tsv").write_text("\n".join(rows))
    with pytest.raises(InputError, match="quotation mark"):
        api.load_suite(path)
