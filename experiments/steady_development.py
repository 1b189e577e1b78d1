"""The development set on which the locality loss was tuned. It is made of the validation pairs alone.

None of its edits is one of the training's or of a test's: the conjunction is *but*, and a word is misspelt.
"""

import difflib
import re
from pathlib import Path

import numpy as np
from sacrebleu.metrics import BLEU

from paradox.systems.system import System
from paradox.text.files import read_table

ITEMS = 400
STATEMENT = r"[A-Z][a-z]* [A-Za-z' ,-]+\."


def misspelt(sentence: str) -> str:
    """Double the middle letter of the longest word."""
    word = max(re.findall(r"[A-Za-z]+", sentence), key=len)
    middle = len(word) // 2
    return sentence.replace(word, word[: middle + 1] + word[middle:], 1)


def same_second_clause(one: str, other: str) -> bool:
    """Whether two translations have the same words after *maar*. Without that word they do not."""
    first, second = (text.partition(" maar ")[2] for text in (one, other))
    return first == second != ""


def differ_in_one_place(one: str, other: str) -> bool:
    """Whether two translations are equal but for one stretch of at most two words."""
    steps = difflib.SequenceMatcher(None, one.split(), other.split(), autojunk=False).get_opcodes()
    sizes = [max(i2 - i1, j2 - j1) for kind, i1, i2, j1, j2 in steps if kind != "equal"]
    return len(sizes) <= 1 and sum(sizes) <= 2


def measure(system: System, data: Path) -> dict[str, float]:
    """Return the share of steady translations under each of three edits, their mean, and BLEU."""
    valid = read_table(data / "valid.tsv")
    english = valid["english"]
    lengths = english.str.split().str.len()
    statements = english.str.fullmatch(STATEMENT) & ~english.str.contains(r"\b[Bb]ut\b")
    openings = list(english[statements & lengths.between(4, 8)].str.removesuffix("."))
    seconds = list(english[statements & lengths.between(7, 30)])[:ITEMS]
    sentences = list(english[lengths.between(10, 30)])[:ITEMS]

    def conjoined(firsts: list[str]) -> list[str]:
        clauses = [each if each.startswith("I ") else each[0].lower() + each[1:] for each in seconds]
        return system.translate([f"{firsts[k % len(firsts)]}, but {each}" for k, each in enumerate(clauses)])

    translated = dict(zip(english, system.translate(list(english)), strict=True))
    base, edited = conjoined(openings), system.translate(list(map(misspelt, sentences)))
    steady = {
        "word_before": map(same_second_clause, base, conjoined(list(map(misspelt, openings)))),
        "clause_before": map(same_second_clause, base, conjoined(openings[1:] + openings[:1])),
        "word_within": map(differ_in_one_place, map(translated.get, sentences), edited),
    }
    shares = {edit: float(np.mean(list(verdicts))) for edit, verdicts in steady.items()}
    bleu = BLEU().corpus_score([translated[each] for each in english], [list(valid["dutch"])]).score
    return shares | {"steady": float(np.mean(list(shares.values()))), "bleu": bleu}
