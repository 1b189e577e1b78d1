"""The user's own pairs: a table with one row per item, or with slots such as {person} that make many."""

import functools
import math
import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import pandas as pd

from paradox.errors import InputError, did_you_mean, is_text
from paradox.io.files import LONGEST_LINE
from paradox.io.spreadsheets import read_spreadsheet
from paradox.io.tables import split_list
from paradox.names import OWN
from paradox.suites import grammar
from paradox.suites.generated import LARGEST_CELL
from paradox.suites.suite import OWN_COLUMNS, Item
from paradox.text.sentences import normalise, plain_characters, standardise

EXAMPLE = Path(__file__).with_name("because.tsv")
RULES = ("same", "one_word", "second_clause", "keyword", "contains", "differs", "opening")
_OF_ONE_SENTENCE = ("keyword", "contains")
MOST_ITEMS, MOST_CONDITIONS = 1_000_000, 100
MOST_BYTES = 500_000_000  # of all items' cells, so that `score` can still read their export

Slot = tuple[str, int]  # a word class, and the number of primes

Lists = dict[str, tuple[str, ...]]  # the words of each class
_ALIASES = {"person": "people_sg", "people": "people_pl"}
# Words that take "an": not "one", "euro" or "unicorn", but "hour" and "uncle".
_STARTS_WITH_A_VOWEL = re.compile(r"(?i)(?!one\b|once|eu|ewe|u[^aeiou][aeiou])[aeiou]|hour|hono|hones|heir")
_PRIMES = "'’‘′"  # a spreadsheet curls an apostrophe
# A doubled brace, or a slot with any article before it.
_SLOT = re.compile(
    rf"\{{\{{|\}}\}}|(?P<article>\b[Aa]n? )?\{{ *(?P<name>[^{{}}{_PRIMES}]*)(?P<primes>[{_PRIMES}]*) *\}}"
)


class Row(NamedTuple):
    """A row of the table. Only `source` must be given."""

    source: str
    variant: str
    condition: str
    rule: str
    words: str
    cluster: str
    reference: str  # a translation of the source


class Pairs(NamedTuple):
    """What a table of pairs gives a suite. Among the items, `template` is the row, and `word` its cluster."""

    items: pd.DataFrame
    references: list[tuple[str, str]]
    functions: dict[str, Callable[[str, str], object]]


def read(given: Path | pd.DataFrame, size: int | None, seed: int, lists: Lists, encoding: str = "") -> Pairs:
    """Make the items of a file or a DataFrame. The `lists` have the words for its slots."""
    size = size or LARGEST_CELL
    if isinstance(given, pd.DataFrame):
        path, (table, functions) = "The DataFrame", _as_text(given)
    else:
        path, functions = str(given), {}
        table = read_spreadsheet(given, Row._fields[:1], Row._fields[1:], encoding)
    if table.empty:
        raise InputError(f"{path} has a header and no rows. Add a row for each pair.")
    _check_size(len(table), path)
    table = table.loc[:, table.columns.isin(Row._fields)].reindex(columns=Row._fields, fill_value="")
    for column in ("condition", "cluster"):  # a label in other capitals is the same label
        table[column] = table[column].groupby(table[column].str.strip().str.casefold()).transform("first")
    rows, total, total_bytes = [], 0, 0
    for number, *cells in table.itertuples():
        try:
            row = _checked(Row(*cells), functions)
            used = slots_in([row.source, row.variant], lists)
            if used and row.reference:
                raise InputError(
                    "it has slots and a reference, which cannot fit all their words. Remove one."
                )
            count = min(size, fillings(used, lists))
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error}") from None
        total, total_bytes = total + count, total_bytes + count * len("".join(row).encode())
        _check_size(total, path, total_bytes)
        rows.append((row, used))
    if (conditions := len({row.condition for row, _ in rows})) > MOST_CONDITIONS:
        raise InputError(
            f"{path} has {conditions:,} conditions, and the limit is {MOST_CONDITIONS}. "
            "A condition names a rate, so give one to many rows."
        )
    made: list[tuple[Any, ...]] = []
    references = []
    for place, (row, used) in enumerate(rows, 1):
        cell = (OWN, row.condition, OWN, str(place), row.cluster or f"row {place}")
        for line, (source, variant) in enumerate(fill(row[:2], used, lists, size, seed), 1):
            made.append((*Item(*cell, line, source, variant), row.rule, row.words))
            references += [(source, row.reference)] if row.reference else []
    items = pd.DataFrame(made, columns=[*Item._fields, *OWN_COLUMNS])
    return Pairs(items, list(dict.fromkeys(references)), functions)


def _as_text(frame: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Callable[[str, str], object]]]:
    """Return a DataFrame's cells as text, with its rows counted from 1, and its functions by name."""
    frame = frame.rename(columns=lambda name: str(name).strip().lower())
    if "source" not in frame or frame.columns.duplicated().any():
        raise InputError(f"The DataFrame needs a column source, and no column twice; found {list(frame)}.")
    names: dict[Any, str] = {}  # of each function

    def text(cell: Any) -> str:
        if callable(cell):
            if cell not in names:
                name = f"{getattr(cell, '__name__', type(cell).__name__)}()"
                names[cell] = f"{name} {len(names) + 1}" if name in names.values() else name
            return names[cell]
        if pd.api.types.is_list_like(cell):
            return ", ".join(map(str, cell))
        return "" if pd.isna(cell) else str(cell)

    table = frame.filter(Row._fields).astype(object).map(text).set_axis(range(1, len(frame) + 1))
    return table, {name: function for function, name in names.items()}


def _checked(row: Row, functions: Container[str]) -> Row:
    """Return the row with its defaults, and with its cells in one spelling."""
    if max(map(len, row)) > LONGEST_LINE:
        raise InputError(f"a cell has over {LONGEST_LINE:,} characters. Give one sentence.")
    if any(re.search("[\t\r\n]", cell.strip()) for cell in (row.source, row.variant, row.reference)):
        raise InputError(
            "a sentence holds a tab or a line break. If a quotation mark has joined several cells, write it "
            "twice, and put its cell in quotes."
        )
    words = ", ".join(map(normalise, split_list(plain_characters(row.words))))
    row = Row(*(cell and normalise(cell) for cell in row))
    rule = row.rule if row.rule in functions else re.sub("[ -]", "_", row.rule.lower()) or "same"
    if rule not in RULES and rule not in functions:
        raise InputError(f"unknown rule {row.rule!r}.{did_you_mean(rule, RULES)} Give {', '.join(RULES)}.")
    if not row.source:
        raise InputError("the source is empty. Fill it, or remove the row.")
    if not row.variant and rule not in _OF_ONE_SENTENCE:
        raise InputError(f"the variant is empty, and the rule {rule} compares two sentences.")
    if not words and rule in ("second_clause", *_OF_ONE_SENTENCE):
        needed = "keywords" if rule in _OF_ONE_SENTENCE else "target language's conjunctions"
        raise InputError(f"the rule {rule} needs words: the {needed}, between commas.")
    if words and not row.rule:
        raise InputError("it has words and no rule. Give the rule that reads them, or remove the words.")
    if row.condition.endswith((".", "?", "!")) and row.condition.count(" ") > 1:
        raise InputError("its condition is a sentence. Put quotes around a cell that holds a comma.")
    variant = "" if rule in _OF_ONE_SENTENCE else row.variant
    sentences = plain_characters(row.source), plain_characters(variant)
    if sentences[0] == sentences[1]:  # then a curly apostrophe is the user's question, and no autocorrection
        sentences = row.source, variant
    condition, reference = row.condition or "pairs", plain_characters(row.reference)
    return Row(*sentences, condition, rule, words, row.cluster, reference)


def _check_size(count: int, path: str, size: int = 0) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{path} makes over {MOST_BYTES:,} bytes, the limit. Split it, or lower --size.")
    if count > MOST_ITEMS:
        raise InputError(f"{path} makes over {MOST_ITEMS:,} items, the limit. Split it, or lower --size.")


def word_lists(own: Mapping[str, Iterable[str]] | None = None) -> Lists:
    """Return the words for each slot: the grammar's classes, and the user's `own`."""
    lists = {name.lower(): tuple(words) for name, words in grammar.vocabulary().items()}
    if not isinstance(own, Mapping | None):
        raise InputError(f'slots must be a dict, such as {{"animal": ["dog", "cat"]}}; found {own!r}.')
    for name, given in (own or {}).items():
        words = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else []
        if not (isinstance(name, str) and re.fullmatch(r"\w+(?: \w+)*", name)):
            raise InputError(f"A slot's name must be of letters and digits; found {name!r}.")
        if not (words and all(map(is_text, words))):
            raise InputError(f"The slot {name} needs a list of words, each of them text; found {given!r}.")
        words = sorted(words) if isinstance(given, set | frozenset) else words  # so that a seed repeats
        lists[name.lower()] = tuple(dict.fromkeys(standardise(word) for word in words))
    return lists


def slots_in(sentences: Sequence[str], lists: Lists) -> list[Slot]:
    """Return the distinct slots of a row's sentences, in the order of their first use."""
    slots: list[Slot] = []
    for sentence in sentences:
        if "{" not in sentence and "}" not in sentence:
            continue
        if re.search("[{}]", _SLOT.sub("", sentence)):
            raise InputError("a brace has no partner. Write a slot as {person}, and a brace as {{ or }}.")
        slots += [_slot(match, lists) for match in _SLOT.finditer(sentence) if match["name"] is not None]
    return list(dict.fromkeys(slots))


def fillings(slots: Sequence[Slot], lists: Lists) -> int:
    """Count the ways to fill the slots, where those of one class get different words."""
    ways = 1
    for word_class, wanted in Counter(word_class for word_class, _ in slots).items():
        words = len(lists[word_class])
        if wanted > words:
            raise InputError(f"it needs {wanted} different words for {{{word_class}}}, of {words}.")
        ways *= math.perm(words, wanted)
    return ways


def fill(
    sentences: Sequence[str], slots: Sequence[Slot], lists: Lists, size: int, seed: int
) -> Iterator[list[str]]:
    """Yield the sentences in `size` different fillings, or in all if there are fewer."""
    if not slots:
        yield [sentence.replace("{{", "{").replace("}}", "}") for sentence in sentences]
        return
    spelt = {name.lower(): name for name in grammar.vocabulary()}  # the seed has the grammar's own capitals
    named = [(spelt.get(word_class, word_class), primes) for word_class, primes in slots]
    random = Random(f"{seed} {named} {[_SLOT.sub('', sentence) for sentence in sentences]}")
    size = min(size, fillings(slots, lists))
    seen: set[tuple[str, ...]] = set()
    while len(seen) < size:
        words: dict[Slot, str] = {}
        for slot in slots:
            taken = [word for (word_class, _), word in words.items() if word_class == slot[0]]
            words[slot] = random.choice([word for word in lists[slot[0]] if word not in taken])
        if (filling := tuple(words.values())) not in seen:
            seen.add(filling)
            yield [_SLOT.sub(functools.partial(_filled, words, lists), sentence) for sentence in sentences]


def _slot(match: re.Match[str], lists: Lists) -> Slot:
    name = match["name"].strip().lower()
    if name not in lists and name not in _ALIASES:
        known = list(_ALIASES | lists)
        hint = did_you_mean(name, known) or f" The slots are {', '.join(known)}."
        raise InputError(
            f"there is no slot {{{match['name'][:40]}}}.{hint} Write a mere brace as {{{{ or }}}}."
        )
    return name if name in lists else _ALIASES[name], len(match["primes"])


def _filled(words: dict[Slot, str], lists: Lists, match: re.Match[str]) -> str:
    if match["name"] is None:
        return match[0][0]
    word = words[_slot(match, lists)]
    if match["name"][0].isupper() or (match.start() == 0 and not match["article"]):
        word = word[0].upper() + word[1:]
    if match["article"]:
        return f"{match['article'][0]}{'n' if _STARTS_WITH_A_VOWEL.match(word) else ''} {word}"
    return word
