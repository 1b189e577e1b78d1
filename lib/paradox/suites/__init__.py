"""Make test items: generated, the paper's, from the user's own text or pairs, or from a folder."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from paradox import languages
from paradox.errors import SIZES, InputError, Values, is_whole
from paradox.io import datasets
from paradox.languages import Language, codes
from paradox.names import ALL_TESTS, EDITS, OWN, TESTS, USAGE
from paradox.suites import generated, magpie, own, paper, published
from paradox.suites import text as own_text
from paradox.suites.suite import LATER, Suite, item_table, read
from paradox.text.sentences import draw, plain_characters

NAMED = ("generated", "paper", "magpie", *published.SUITES)
SIZE = 10  # items per cell, by default


def load_suite(
    suite: str | Path | pd.DataFrame = "generated",
    language: str | Path | None = None,
    size: int | str | None = None,
    seed: int = 1,
    tests: Sequence[str] = TESTS,
    *,
    slots: Mapping[str, Iterable[str]] | None = None,
    text: str | Path | None = None,
    edits: Sequence[str] = EDITS,
    references: str | Path | None = None,
    source_language: str = "en",
    encoding: str = "",
) -> Suite:
    """Make or read the items of a test suite.

    Args:
        suite: `generated`, which needs no download, `paper`, `magpie`, `wmt24`, `winomt`, a suite's folder,
            or your own pairs, in a file or a DataFrame.
        language: The target language: `nl`, `de`, `fr`, or the path of a word table. For your own text or
            pairs, any ISO 639 code. An exported suite has its own, and any other is in Dutch by default.
        size: The most items per cell (10), or `all`. A cell is a template, a word, or a template and a word.
            Of your own pairs, it is a row, and of your own text, an edit (200).
            Of `wmt24` and `winomt`, it is the most openings (all).
        seed: Chooses the items.
        tests: Some of `systematicity`, `substitutivity` and `idioms`.
        slots: Your own words for the slots in your pairs, such as `{"animal": ["dog", "cat"]}`.
        text: A file with one sentence per line, whose edits are the items, in place of a `suite`.
        edits: Some of `number`, `name`, `spelling`, `negation` and `neighbour`.
        references: A file with a translation for each line of `text`, by which quality is measured.
        source_language: The ISO 639 code of your own text or pairs.
        encoding: Of your files, if they are not UTF-8, -16 or -32, such as `windows-1252`.

    Returns:
        A `Suite`.

    Example:
        >>> suite = paradox.load_suite("generated", size=2, tests=["systematicity"])
        >>> len(suite.items), len(suite.lines())
        (80, 120)
    """
    is_pairs = isinstance(suite, pd.DataFrame) or (suite not in NAMED and _is_file(Path(suite)))
    name = "pairs" if isinstance(suite, pd.DataFrame) else str(suite)
    if size is None and name in published.SUITES:
        size = "all"
    elif size is None:
        size = own_text.SIZE if text else SIZE
    SIZES.check(size=size)
    Values("a whole number", lambda value: is_whole(value, -math.inf)).check(seed=seed)
    limit, seed, source = None if size == "all" else int(size), int(seed), codes.shortest(source_language)
    request = _Request(name, language, limit, seed, source, encoding)
    if slots is not None and not is_pairs:
        raise InputError("slots go with your own pairs. Give those as the suite.")
    if text:
        if name != "generated" or not set(TESTS) <= set(tests):
            raise InputError("Your own text takes the place of a suite and its tests. Choose with --edits.")
        return _of_text(Path(text), edits, references, request)
    if references or tuple(edits) != EDITS:
        raise InputError("--edits and --references go with --text. Own pairs take a column reference.")
    if source != "en" and name in NAMED:
        raise InputError(f"The suite {name} is in English. --source-language is for your own text or pairs.")
    if not tests or set(tests) - set(ALL_TESTS):
        raise InputError(f"tests must be a list of some of {', '.join(TESTS)}; found {tests!r}.")
    if set(TESTS) <= set(tests):  # which stands for all that the suite has
        tests = list(dict.fromkeys([*tests, *ALL_TESTS]))

    if is_pairs:
        if OWN not in tests:
            raise InputError(
                f"{name} holds your own pairs, and none of {', '.join(tests)}. Leave out the tests."
            )
        table = suite if isinstance(suite, pd.DataFrame) else Path(suite)
        target = request.target()
        items, known, rules = own.read(table, limit, seed, own.word_lists(slots), encoding)
        return request.suite(target, items, references=known, functions=rules)
    if name == "magpie":
        if USAGE not in tests:
            raise InputError("The suite magpie has only the test usage. Leave out the tests.")
        target = magpie.language_of(language or "nl", encoding)
        return request.suite(target, _subsample(magpie.items(target.code), limit, seed))
    if name in published.SUITES:
        target = request.target(published.SUITES[name].language)
        return request.suite(target, published.items(name, target.code, limit, seed))
    return _of_the_papers_tests(tests, request)


class _Request(NamedTuple):
    """The checked arguments of `load_suite` that every kind of suite needs."""

    name: str
    language: str | Path | None
    limit: int | None  # of the items in a cell
    seed: int
    source: str
    encoding: str

    def target(self, default: str = "nl") -> Language:
        """Load the target language."""
        target = languages.load(self.language or default, self.encoding)
        if target.code == self.source:
            raise InputError(
                f"The source and the target language are both {self.source}. Set --source-language."
            )
        return target

    def suite(self, target: Language, items: pd.DataFrame, **fields: Any) -> Suite:
        """Make the suite of these `items`, with any further `fields`."""
        fields.setdefault("source_language", self.source)
        return Suite(self.name, self.limit or "all", self.seed, target, items, **fields)


def _is_file(path: Path) -> bool:
    return path.exists() and not path.is_dir()  # a pipe counts too


def _of_the_papers_tests(tests: Sequence[str], request: _Request) -> Suite:
    """Load `generated`, `paper`, an export, or a folder in the authors' layout."""
    name, language, limit, seed, _, encoding = request
    folder, later = Path(name), {}
    papers_tests = [test for test in dict.fromkeys(tests) if test in TESTS]
    if name not in NAMED and not folder.exists():
        raise InputError(f"Unknown suite {name!r}. Give {', '.join(NAMED)}, a folder or a file.")
    if name in NAMED and not papers_tests:
        raise InputError(f"The suite {name} has only the tests {', '.join(TESTS)}. Choose among those.")
    if name not in NAMED and (folder / "suite.json").exists():
        stored = read(folder)
        target = request.target() if language and language != stored.language.code else stored.language
        if target.code != stored.language.code:
            raise InputError(
                f"{folder} is a suite for {stored.language.code}, not {target.code}. "
                f"Give {stored.language.code} as the language, or make the suite again for {target.code}."
            )
        items = _subsample(stored.items[stored.items["test"].isin(tests)], limit, seed)
        later = {key: getattr(stored, key) for key in LATER}
    elif name == "generated":
        target = languages.with_lists(language or "nl", encoding)
        items = item_table(generated.items(papers_tests, limit, seed, target))
    else:
        target = languages.with_lists(language or "nl", encoding)
        files = datasets.release() if name == "paper" else paper.read_folder(folder, encoding)
        target = paper.with_word_lists(target, files) if language in (None, "nl") else target
        items = item_table(item for test in papers_tests for item in paper.items(files, test, limit, seed))
        if target.code != "nl":
            items = _for_another_language(items, languages.load("nl"))
    if target.english:
        kept = items["word"].isin(["", *target.english]) | ~items["test"].isin(TESTS)
        items = items[kept].reset_index(drop=True)
    if items.empty:
        raise InputError(
            f"{name} has no items for {', '.join(papers_tests or tests)}. Give a folder that `paradox "
            "export` wrote, or one with the authors' systematicity/, substitutivity/ or overgeneralisation/."
        )
    return request.suite(target, items, controls=controls(items, target), **later)


def _of_text(path: Path, edits: Sequence[str], references: str | Path | None, request: _Request) -> Suite:
    target = request.target()
    if not edits or set(edits) - set(EDITS):
        raise InputError(f"edits must be a list of some of {', '.join(EDITS)}; found {edits!r}.")
    lines = own_text.read(path, request.source, request.encoding)
    pairs = own_text.references(lines, Path(references), request.encoding) if references else []
    items, unfit = own_text.items(lines, edits, request.limit, request.seed, request.source)
    if items.empty:
        reasons = "; ".join(f"{edit} has {reason}" for edit, reason in unfit.items())
        raise InputError(f"No edit fits {path}: {reasons}. Give more sentences.")
    return request._replace(name=str(path)).suite(target, items, references=pairs, unfit=unfit)


def controls(items: pd.DataFrame, language: Language) -> dict[str, str]:
    """Return the sentence that means its keyword literally, for each idiom of the items that has one."""
    tested = set(items.loc[items["test"] == "idioms", "word"])
    idioms = generated.idioms(language).itertuples()
    return {row.idiom: row.control for row in idioms if row.idiom in tested and row.control}


def _for_another_language(items: pd.DataFrame, dutch: Language) -> pd.DataFrame:
    """Drop the Dutch references, and the sentences in which they show that the idiom is meant literally."""
    literal = [
        any(keyword in plain_characters(reference).lower() for keyword in dutch.idioms.get(word, []))
        for word, reference in zip(items["word"], items["reference"], strict=True)
    ]
    return items[~pd.Series(literal, items.index, bool)].assign(reference="").reset_index(drop=True)


def _subsample(items: pd.DataFrame, limit: int | None, seed: int) -> pd.DataFrame:
    """Draw `limit` items per cell. The draw ignores the condition, so a pair or triple stays together."""
    if limit is not None:
        places = items[["test", "data", "template", "word", "line"]].itertuples(index=False)
        drawn = items.assign(order=[draw(seed, *place) for place in places])
        drawn = drawn.sort_values(["held_out", "order"], ascending=False)
        kept = drawn.groupby(["condition", "data", "template", "word"]).head(limit)
        items = items.loc[kept.index.sort_values()]
    return items.reset_index(drop=True)
