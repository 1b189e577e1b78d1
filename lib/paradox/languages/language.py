"""A target language, and its JSON file."""

import dataclasses
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paradox.errors import TEXT, InputError, Values, is_text
from paradox.io.files import read_json, read_table, write_json

FORMAT = 5  # 2 added `english`, and 3 the `note`. 4 may have no word lists, and 5 added `negations`

PUNCTUATION = ".,;:!?\"'“”‘’()"


@dataclass(frozen=True)
class Language:
    """The word lists by which translations into one language are judged."""

    code: str  # selects Moses' list of abbreviations
    conjunction: str = ""  # without which only the user's own text and pairs can be judged
    articles: dict[str, str] = field(default_factory=dict)  # replacements that level grammatical gender
    # For each British word, the translations of the pair, in order of preference.
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    # For each idiom, the keywords that betray a literal translation.
    idioms: dict[str, list[str]] = field(default_factory=dict)
    glosses: dict[str, str] = field(default_factory=dict)  # word: English, for the book's examples
    # If given, suites hold just these words. Each has the cells of a word table that make its sentences.
    english: dict[str, dict[str, str]] = field(default_factory=dict)
    note: str = ""  # on how far the lists can be trusted, shown with every result
    negations: list[str] = field(default_factory=list)  # the user's, beside those that we ship

    def all_negations(self) -> list[str]:
        """Return the words that negate a sentence. One that ends in a hyphen is a prefix."""
        return [*_shipped_negations().get(self.code, []), *self.negations]

    def all_glosses(self) -> dict[str, str]:
        """Return the English to show under each word. Dutch also has everyday words, which no rule reads."""
        return _everyday_dutch() | self.glosses if self.code == "nl" else self.glosses

    def normalised(self, text: str) -> str:
        """Give the articles one gender. This passes over a "het" that comes first."""
        for article, into in self.articles.items():
            text = text.replace(article, into)
        return text

    def write(self, path: Path) -> None:
        """Write the JSON file."""
        write_json(path, {"format": FORMAT, **dataclasses.asdict(self)})


@functools.cache
def _shipped_negations() -> dict[str, list[str]]:
    table = read_table(Path(__file__).with_name("negations.tsv"))
    return dict(zip(table["language"], table["negations"].str.split(", "), strict=True))


@functools.cache
def _everyday_dutch() -> dict[str, str]:
    return dict(read_table(Path(__file__).with_name("everyday-dutch.tsv")).to_numpy())


def gloss(word: str, glosses: Mapping[str, str]) -> str | None:
    """Return a word's English, or None. A number, or bare punctuation, is its own gloss."""
    bare = word.strip(PUNCTUATION).lower()
    return glosses.get(bare) if bare and not bare.isdigit() else bare or word


def read_language(path: Path) -> Language:
    """Read and check a JSON file."""
    content: dict[str, Any] = read_json(path, FORMAT)
    del content["format"]
    if list(content) == ["code"] and is_text(content["code"]):
        return Language(content["code"])
    content = {"glosses": {}, "english": {}, "note": "", "negations": []} | content
    if odd := sorted(set(content) ^ set(_SHAPES)):
        raise InputError(
            f"{path}: {odd[0]!r} is missing or unknown. The keys are format, {', '.join(_SHAPES)}."
        )
    for name, values in _SHAPES.items():
        values.check(**{f"{path}: {name!r}": content[name]})
    return Language(**content)


def _object_of(values: Values) -> Values:
    def allows(value: object) -> bool:
        return isinstance(value, dict) and all(map(values.allows, value.values()))

    return Values(f"an object in which each value is {values.expected}", allows)


_WORDS = Values("a list of words", lambda value: isinstance(value, list) and all(map(is_text, value)))
_SOME_WORDS = Values("a list of one or more words", lambda value: value and _WORDS.allows(value))
_SHAPES = {
    "code": TEXT,
    "conjunction": Values("text", lambda value: value == "" or is_text(value)),
    "articles": _object_of(TEXT),
    "synonyms": _object_of(_SOME_WORDS),
    "idioms": _object_of(_SOME_WORDS),
    "glosses": _object_of(TEXT),
    "english": _object_of(_object_of(TEXT)),
    "negations": _WORDS,
    "note": Values("text", lambda value: isinstance(value, str)),
}
