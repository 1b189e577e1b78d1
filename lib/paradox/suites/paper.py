"""Suites in the layout of the authors' repository, whole or in part."""

import ast
import dataclasses
import itertools
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from random import Random

from paradox.errors import InputError, is_text
from paradox.io.datasets import aligned, held_out
from paradox.io.encodings import as_utf8
from paradox.io.files import read_bytes
from paradox.io.tables import parse_sheet, parse_table
from paradox.languages import Language
from paradox.names import DATA
from paradox.suites import generated
from paradox.suites.suite import Item, conjunction_items, replacement_items, synonym_items
from paradox.text.sentences import detokenise, normalise, unescape

_FOLDERS = ("systematicity", "substitutivity", "overgeneralisation")
_SUFFIXES = (".en", ".nl", ".tsv")
_SYNONYMS, _IDIOMS = "substitutivity/synonyms.tsv", "overgeneralisation/idioms.tsv"
_DATA = r"(?P<data>synthetic|semi_natural|natural)"
_WORD_FILE = rf"{_DATA}/(?:\w+_(?P<template>\d+)/)?(?P<row>\d+)"
_KIND = r"(?P<kind>s_np_vp|s_conj)"
_PATTERNS = {
    "systematicity": rf"(?P<stem>systematicity/{_KIND}/{_DATA}/\w+?_(?P<template>\d+))_\w+\.en",
    "substitutivity": rf"(?P<stem>substitutivity/{_WORD_FILE})-[12]\.en",
    "idioms": rf"(?P<stem>overgeneralisation/{_WORD_FILE})\.en",
}

Files = Mapping[str, bytes]


def read_folder(folder: Path, encoding: str = "") -> dict[str, bytes]:
    """Read a folder in the authors' layout, by path."""
    paths = (path for top in _FOLDERS for path in (folder / top).rglob("*"))
    names = {path.relative_to(folder).as_posix(): path for path in paths if path.suffix in _SUFFIXES}
    return {
        name: as_utf8(read_bytes(path), path, encoding)
        for name, path in names.items()
        if "/pred_" not in name
    }


def with_word_lists(language: Language, files: Files) -> Language:
    """Return Dutch with the synonym forms and keywords of whichever tables are in `files`."""
    synonyms, idioms = dict(language.synonyms), dict(language.idioms)
    if _SYNONYMS in files:
        columns = ["en1", "nl", "model_translations1", "model_translations2"]
        for british, *cells in parse_table(files[_SYNONYMS], _SYNONYMS, columns)[columns].to_numpy():
            forms = map(normalise, unescape(";".join(cells).lower()).split(";"))  # &apos; holds a ; too
            synonyms[_word(british)] = [form for form in dict.fromkeys(forms) if form]
    if _IDIOMS in files:
        columns = ["idiom", "dutch_keywords"]
        for line, idiom, keywords in parse_sheet(files[_IDIOMS], _IDIOMS, columns)[columns].itertuples():
            idioms[_word(idiom)] = _keywords(keywords, line)
    return dataclasses.replace(language, synonyms=synonyms, idioms=idioms)


def items(files: Files, test: str, size: int | None, seed: int) -> Iterator[Item]:
    """Yield up to `size` items for each cell of one test."""
    matches = (re.fullmatch(_PATTERNS[test], name) for name in files)
    cells = {match["stem"]: match.groupdict("") for match in matches if match}
    table_words = _words(files, test)
    used = {}
    for stem, cell in sorted(cells.items(), key=lambda pair: _order(pair[1])):
        data, template, word = cell["data"], cell["template"], ""
        if test != "systematicity":
            if int(cell["row"]) >= len(table_words):
                raise InputError(f"{stem}: the word table has no row {cell['row']} (the first is 0). Add it.")
            word = used[stem] = table_words[int(cell["row"])]
        names = [stem + ending for ending in _endings(files, test, cell)]
        may_be_trained_on = data == "natural" and test != "systematicity"
        for line, texts, unseen in _sample(files, names, may_be_trained_on, size, seed):
            place = (data, template, word, line)
            if test == "idioms":
                source, reference = (*texts, "")[:2]
                yield Item(test, "literal", *place, source, reference=reference, held_out=unseen)
            elif test == "substitutivity":
                yield from synonym_items(place, texts[0], texts[1], unseen)
            elif cell["kind"] == "s_conj":
                yield from conjunction_items(place, *texts)
            else:
                yield from replacement_items(place, *texts)
    if test == "idioms":  # the authors did not release this context
        yield from generated.unsupportive(dict.fromkeys(used.values()), size or generated.LARGEST_CELL, seed)


def _order(cell: dict[str, str]) -> tuple[object, ...]:
    template, row = int(cell["template"] or 0), int(cell.get("row", 0))
    return cell.get("kind") == "s_conj", DATA.index(cell["data"]), template, row


def _endings(files: Files, test: str, cell: dict[str, str]) -> list[str]:
    if test == "substitutivity":
        return ["-1.en", "-2.en"]
    if test == "idioms":
        return [".en", ".nl"] if cell["data"] == "natural" else [".en"]
    if cell["kind"] == "s_conj":
        return ["_s1_s2.en", "_s1p_s2.en", "_s3_s2.en"]
    has_vp = f"{cell['stem']}_vp_prime.en" in files
    return ["_np.en", "_np_prime.en", *(["_vp_prime.en"] if has_vp else [])]


def _sample(
    files: Files, names: list[str], may_be_trained_on: bool, size: int | None, seed: int
) -> Iterator[tuple[int, list[str], bool]]:
    """Yield (line, texts, held out). Held-out lines are drawn first, so every system gets the same items."""
    rows = aligned(files, *names)
    order = list(range(len(rows)))
    Random(f"{seed} {names[0]}").shuffle(order)
    held = (index for index in order if not may_be_trained_on or held_out(detokenise(rows[index][0])))
    unseen = set(itertools.islice(held, size))
    for index in sorted(sorted(order, key=lambda index: index not in unseen)[:size]):
        texts = [detokenise(text) for text in rows[index]]
        for name, text in zip(names, texts, strict=True):
            if not text and name.endswith(".en"):
                raise InputError(
                    f"{name}, line {index + 1} is empty. Remove that line here and in its siblings."
                )
        yield index + 1, texts, index in unseen


def _words(files: Files, test: str) -> list[str]:
    """What the numbers in the file names stand for; without a table, the paper's words."""
    if test == "idioms":
        name, column, default = _IDIOMS, "idiom", generated.idioms()["idiom"]
    else:
        name, column, default = _SYNONYMS, "en1", generated.synonyms()["british"]
    return list(map(_word, parse_table(files[name], name, [column])[column] if name in files else default))


def _word(cell: str) -> str:
    return normalise(cell).lower()


def _keywords(cell: str, line: int) -> list[str]:
    try:
        keywords = ast.literal_eval(re.sub("[‘’“”]", "'", normalise(cell)))
    except (ValueError, SyntaxError, TypeError):
        keywords = None
    if not (isinstance(keywords, set | list) and keywords and all(map(is_text, keywords))):
        raise InputError(f"{_IDIOMS}, line {line}: found {cell!r}. Write keywords as {{'hart', 'hartje'}}.")
    return sorted({keyword.lower() for keyword in keywords})
