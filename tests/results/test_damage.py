"""The check on output, with t5-small's recorded German as the sound translation."""

import dataclasses
import json
import re
from random import Random

import pandas as pd
import pytest

from benchmarks.damage import DAMAGES, DROPPED, own_pairs
from paradox import InputError, evaluate, judge, load_suite, load_system
from paradox.findings import t5
from paradox.io.files import read_table, write_lines
from paradox.names import TESTS
from paradox.results import damage


@pytest.fixture(scope="module")
def suite():
    parts = [t5.suite(test) for test in TESTS]
    return dataclasses.replace(parts[-1], items=pd.concat([each.items for each in parts], ignore_index=True))


@pytest.fixture(scope="module")
def sound(suite):
    return t5.replayed(t5.T5).translate(suite.lines())


def warnings(suite, lines):
    """What the check says of each rate's lines."""
    items = judge(suite, dict(zip(suite.lines(), lines, strict=True)))
    by_rate = items.groupby(items["condition"] + " " + items["data"])["warning"]
    return by_rate.agg(lambda texts: "; ".join(filter(None, texts.unique()))).to_dict()


def begins(warning):
    return min(int(each.replace(",", "")) for each in re.findall(r"from line ([\d,]+)", warning))


def test_sound_output_has_no_warning(suite, sound):
    assert not any(warnings(suite, sound).values())


@pytest.mark.parametrize("kind", [each for each in DAMAGES if each != DROPPED])
def test_damage_stands_on_the_rates_that_it_touches_with_its_first_line(suite, sound, kind):
    block = slice(1000, 1200)  # of the synonyms' lines
    dutch = load_system("desk-full", beam=1).translate(suite.lines()[block]) if "language" in kind else []
    lines = list(sound)
    lines[block] = DAMAGES[kind](suite.lines()[block], sound[block], dutch, Random(1))
    found = {rate: text for rate, text in warnings(suite, lines).items() if text}
    assert set(found) == {"sentence synthetic", "synonym synthetic"}
    assert begins(found["sentence synthetic"]) == pytest.approx(1001, abs=15)


@pytest.mark.parametrize("lost", [0, 1500, 1800])
@pytest.mark.parametrize("most_items", [600, 150])
def test_a_lost_line_is_found_also_where_only_some_items_are_read(
    suite, sound, lost, most_items, monkeypatch
):
    monkeypatch.setattr(damage, "MOST_ITEMS", most_items)
    found = warnings(suite, [*sound[:lost], *sound[lost + 1 :], "Ende."])
    assert begins(found["literal synthetic"]) == pytest.approx(lost + 1, abs=25)
    assert bool(found["np synthetic"]) == (lost == 0)


def test_another_language_throughout_is_warned_of_on_every_rate(suite, sound):
    dutch = dataclasses.replace(suite, language=load_suite(size=1).language)
    assert all("language" in text for text in warnings(dutch, sound).values())


def test_a_few_fixed_answers_are_no_consistency():
    answers = [f"Dit is zin {n} van ons, en dat blijft altijd zo." for n in range(8)]
    summary = evaluate(lambda lines: [answers[len(each) % 8] for each in lines], size=2).summary
    assert summary["warning"].str.contains("other sources").all()


def test_the_papers_rules_that_need_words_are_withheld_without_spaces(tmp_path):
    write_lines(
        tmp_path / "zh.csv",
        ["kind;english;translations", "language;;zh", "conjunction;and;而", "synonym;aeroplane;飞机"],
    )

    def unspaced(lines):
        return ["".join(chr(0x4E00 + sum(map(ord, word))) for word in each.split()) for each in lines]

    summary = evaluate(unspaced, language=tmp_path / "zh.csv", size=2, rules="paper").summary
    summary = summary.set_index("condition")
    assert list(summary["value"].dropna().index) == ["sentence"]
    assert (
        "needs spaces" in summary.at["np", "warning"]
        and summary.at["sentence", "warning"].count("language") == 0
    )
    assert evaluate(unspaced, size=1).summary["warning"].str.contains("another language").all()


def test_a_warning_and_what_was_removed_reach_every_output(paradox, tmp_path, suite, sound):
    suite.write(tmp_path / "suite")
    write_lines(tmp_path / "mine.txt", [f"{line}</s>" for line in [*sound[:1800], *sound[1801:], "Ende."]])
    assert paradox("score", tmp_path / "suite", tmp_path / "mine.txt", "--out", tmp_path / "out")[0] == 0
    warning = read_table(tmp_path / "out/summary.tsv").set_index(["condition", "data"])["warning"][
        "literal", "synthetic"
    ]
    (about,) = json.loads((tmp_path / "out/run.json").read_text())["systems"]
    assert "does not follow" in warning and warning in (tmp_path / "out/report.html").read_text()
    assert warning in [each["warning"] for each in about["warnings"]]
    assert about["removed"]["special tokens"] == len(sound)


def test_a_command_whose_output_was_decoded_twice_is_warned_of():
    summary = evaluate("cmd:sed 's/e/Ã©/g'", size=1, tests=["idioms"], noise=0).summary
    assert summary["warning"].str.contains("garbled accents, from line 1 ").all()


def test_a_system_that_translates_only_a_few_words_is_warned_of():
    def five_words(lines):
        known = {"The": "De", "the": "de", "and": "en", "that": "die", "of": "van"}
        return [" ".join(known.get(word, word) for word in line.split()) for line in lines]

    summary = evaluate(five_words, size=2, tests=["systematicity"]).summary
    assert summary["warning"].str.contains("left untranslated").all()


@pytest.mark.parametrize("model", ["desk-medium", "desk-full", "desk-large"])
def test_the_desk_models_raise_no_alarm(model):
    assert not evaluate(model, size=1, noise=0).items["warning"].any()


def said_of_own(code, english, output):
    """The warning for twelve lines like this one, which differ in a number at their start."""
    texts = {f"{n} {english}": f"{n} {output}" for n in range(12)}
    suite = own_pairs([(source, source, "pairs") for source in texts], code)
    return "".join(set(judge(suite, texts)["warning"]))


@pytest.mark.parametrize(
    ("code", "english", "output"),
    [
        ("el", "Where is the lorry?", "Πού είναι το φορτηγό;"),
        ("ar", "The king sleeps, and the boy eats.", "ينام الملك، ويأكل الولد."),
        ("de", "Look at it. We did it. I am all ears.", "Schau es dir an. Wir haben es getan. Ich höre."),
        ("de", "It was fine, the best mark.", "Es war gut (die beste Note)."),
        ("nl", "Ask Mr. Smith about it.", "Vraag het meneer Smith."),
        ("nl", "See https://example.org/some/page now", "Zie nu https://example.org/some/page"),
        ("zh", "It rains today. We stay at home.", "今天下雨。我们待在家里。"),
        ("th", "It rains today. We stay at home.", "วันนี้ฝนตก เราอยู่บ้าน"),
        ("xx", "The doctor visits the queen.", "De dokter bezoekt de koningin."),
    ],
)
def test_a_sound_line_of_real_text_is_no_damage(code, english, output):
    assert said_of_own(code, english, output) == ""


@pytest.mark.parametrize(
    ("code", "output", "flaw"),
    [
        ("nl", "Het regent vandaag de hele dag.", "lacks a sentence"),
        ("zh", "今天下雨。", "lacks a sentence"),
        ("nl", "Het regent vandaag. We blijven <unk>.", "unknown word"),
        ("cs", "Heute regnet es. Wir bleiben zu Hause.", "another language"),
    ],
)
def test_damage_to_real_text_is_named(code, output, flaw):
    assert flaw in said_of_own(code, "It rains today. We stay at home.", output)


def test_a_copied_emoji_is_not_empty():
    texts = {"🎉": "🎉", "It rains.": "Het regent."}
    assert not judge(own_pairs([(*texts, "pairs")], "nl"), texts)["warning"].any()


def test_a_suite_keeps_its_language(paradox, tmp_path, suite):
    suite.write(tmp_path / "suite")
    run = [
        "run",
        "--system",
        "cmd:cat",
        "--suite",
        tmp_path / "suite",
        "--size",
        1,
        "--out",
        tmp_path / "out",
    ]
    assert paradox(*run)[0] == 0
    assert json.loads((tmp_path / "out/run.json").read_text())["language"] == "de"
    with pytest.raises(InputError, match="for de, not nl"):
        load_suite(tmp_path / "suite", "nl")
