"""The user's own text: a file with one sentence per line, of which each edit changes some."""

import bisect
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import mode

import pandas as pd

from paradox.errors import InputError
from paradox.io.files import read_lines
from paradox.io.tables import one_column
from paradox.languages.codes import other_language
from paradox.names import EDITS, EDITS_OF, OWN
from paradox.suites import edits
from paradox.suites.suite import Item, item_table
from paradox.text.sentences import draw, is_ended, standardise
from paradox.text.words import is_empty, length, placeholders

EXAMPLE = Path(__file__).with_name("sentences.txt")
SIZE = 200  # sentences per edit, by default
LONGEST_SENTENCE, MOST_SENTENCES = 1000, 1_000_000  # characters, and lines
IDENTIFIED = 100  # lines whose language is checked
_OF_ENGLISH: dict[str, edits.Edit] = {
    "name": edits.name,
    "spelling": edits.spelling,
    "negation": edits.negation,
}
_OTHER_FORMATS = {
    "a catalogue of messages": ".po .pot .xlf .xliff .tmx .resx .arb .ts .ftl .properties .strings",
    "a file of subtitles": ".srt .vtt .sbv .sub .ass .ssa .ttml",
    "a file of data or markup": ".json .jsonl .yaml .yml .toml .ini .xml .sgm .html .htm",
}
_NEEDS = {
    "number": "a number in digits",
    "name": "a first name that we know, or a title and a surname",
    "spelling": "a contraction, or a word with two spellings",
    "negation": "an auxiliary after which “not” can be added or removed",
    "neighbour": "a final mark, to stand before another",
}


def read(path: Path, language: str, encoding: str = "") -> list[str]:
    """Return the file's lines, each in one spelling. An empty line stays, so that the numbers do."""
    raw = _lines(path, encoding)
    if len(raw) > MOST_SENTENCES:
        raise InputError(f"{path} has {len(raw):,} lines, and the limit is {MOST_SENTENCES:,}. Split it.")
    lines = ["" if is_empty(line) else standardise(line) for line in raw]
    if not any(lines):
        raise InputError(f"{path} is empty. Give a file with one sentence per line.")
    if len(longest := max(lines, key=len)) > LONGEST_SENTENCE:
        raise InputError(
            f"{path}, line {lines.index(longest) + 1}: {len(longest):,} characters, where the limit is "
            f"{LONGEST_SENTENCE:,}. Split a paragraph or a document into sentences, and give one a line."
        )
    sentences = list(filter(None, lines))
    found = [other_language(each, language) for each in sentences[:: 1 + len(sentences) // IDENTIFIED]]
    if len(others := list(filter(None, found))) > len(found) / 2:
        expected = "English" if language == "en" else f"in the language {language}"
        raise InputError(f"{path} is not {expected}, and seems to be {mode(others)}. Set --source-language.")
    return lines


def _lines(path: Path, encoding: str) -> list[str]:
    """Read a file that has nothing but sentences. It may be one column of a spreadsheet."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    for kind, suffixes in _OTHER_FORMATS.items():
        if suffix in suffixes.split():
            raise InputError(
                f"{path} is {kind} ({suffix}). Save just its sentences as plain text, one per line."
            )
    return one_column(read_lines(path, encoding), path, is_csv=suffix == ".csv")


def references(lines: list[str], path: Path, encoding: str = "") -> list[tuple[str, str]]:
    """Pair each of the text's `lines` with that of `path`, unless either is empty."""
    theirs = [standardise(line) for line in _lines(path, encoding)]
    counts = [max((n for n, line in enumerate(each, 1) if line), default=0) for each in (theirs, lines)]
    if counts[0] != counts[1] and len(theirs) != len(lines):
        raise InputError(f"{path} has {counts[0]:,} lines, and the text {counts[1]:,}. Give one for each.")
    for number, (line, reference) in enumerate(zip(lines, theirs, strict=False), 1):
        if not (line or is_empty(reference)):
            raise InputError(
                f"{path}, line {number}: it has a translation, and that line of the text is empty. "
                "Give both files their empty lines in the same places."
            )
    return [pair for pair in zip(lines, theirs, strict=False) if all(pair)]


def items(
    lines: list[str], chosen: Sequence[str], size: int | None, seed: int, language: str = "en"
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return the items, and for each of the `chosen` edits that has none, the reason.

    `line` is the file's, and `template` too, since a sentence is a cluster. `third` is a neighbour.
    """
    places = {sentence: number for number, sentence in reversed(list(enumerate(lines, 1))) if sentence}
    shuffled = sorted(places, key=lambda sentence: draw(seed, sentence))
    made, unfit = [], {}
    for edit in (each for each in EDITS if each in chosen):
        if language != "en" and edit in _OF_ENGLISH:
            unfit[edit] = "no score, as this edit knows only English"
            continue
        found = list(itertools.islice(_edited(edit, shuffled, seed, language), size))
        found.sort(key=lambda row: places[row[0]])
        if not found:
            unfit[edit] = f"no score, as no sentence has {_NEEDS[edit]}"
        for test in (test for test, own in EDITS_OF.items() if edit in own):
            made += [Item(test, edit, OWN, str(places[row[0]]), "", places[row[0]], *row) for row in found]
    return item_table(sorted(made, key=lambda item: item.test)), unfit


def _edited(edit: str, sentences: list[str], seed: int, language: str) -> Iterator[tuple[str, str, str]]:
    """Yield (sentence, variant, neighbour) for each of the `sentences` that the edit fits."""
    if edit == "neighbour":
        # Each gets the next that can stand before it, so that few more sentences need translating.
        fitting = [n for n, each in enumerate(sentences) if is_ended(each) and _has_whole_quotes(each)]
        for place, sentence in enumerate(sentences if fitting else []):
            following = fitting[bisect.bisect(fitting, place) % len(fitting)]  # after the last, the first
            if following != place:
                neighbour = sentences[following]
                gap = "" if length(neighbour[-1]) > 1 else " "  # a wide mark has its own space
                yield sentence, neighbour + gap + sentence, neighbour
        return
    change = _OF_ENGLISH.get(edit) or functools.partial(edits.number, language=language)
    for sentence in sentences:
        # Each sentence has its own random numbers, so that it keeps its variant when others are added.
        variant = change(sentence, Random(f"{seed} {edit} {sentence}"))
        if variant and placeholders(variant) == placeholders(sentence):
            yield sentence, variant, ""


def _has_whole_quotes(sentence: str) -> bool:
    return len(re.findall('["“”„]', sentence)) % 2 == 0
