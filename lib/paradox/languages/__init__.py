"""All that is particular to a target language, as data."""

import dataclasses
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paradox.errors import InputError
from paradox.text.files import read_json, write_json

FORMAT = 1
_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Language:
    code: str  # selects Moses' list of abbreviations
    conjunction: str
    articles: dict[str, str]  # replacements in tokenised text that level grammatical gender
    synonyms: dict[str, list[str]]  # British word: the translations of the pair, in order of preference
    idioms: dict[str, list[str]]  # idiom: the keywords that betray a literal translation
    glosses: dict[str, str] = field(default_factory=dict)  # word: English, for the book's examples

    def write(self, path: Path) -> None:
        write_json(path, {"format": FORMAT, **dataclasses.asdict(self)})


def load(language: str | Path) -> Language:
    """A built-in language by its code, or a JSON file in the same form."""
    built_in = {path.stem: path for path in _FOLDER.glob("*.json")}
    path = built_in.get(str(language), Path(language))
    if not path.is_file():
        raise InputError(
            f"Unknown language {str(language)!r}. Give {', '.join(built_in)} or a language file."
        )
    content: dict[str, Any] = {"glosses": {}} | read_json(path, FORMAT)
    del content["format"]
    names = [each.name for each in dataclasses.fields(Language)]
    if odd := sorted(set(content) ^ set(names)):
        raise InputError(
            f"{path}: {odd[0]!r} is missing or unknown. The keys are format, {', '.join(names)}."
        )
    for name, (valid, expected) in _SHAPES.items():
        if not valid(content[name]):
            raise InputError(f"{path}: {name!r} must be {expected}.")
    return Language(**content)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _maps_to_text(value: object) -> bool:
    return isinstance(value, dict) and all(map(_is_text, value.values()))


def _maps_to_lists(value: object) -> bool:
    return isinstance(value, dict) and all(
        isinstance(words, list) and words and all(map(_is_text, words)) for words in value.values()
    )


_SHAPES = {
    "code": (_is_text, "text"),
    "conjunction": (_is_text, "text"),
    "articles": (_maps_to_text, "an object from text to text"),
    "synonyms": (_maps_to_lists, "an object from words to lists of words, none empty"),
    "idioms": (_maps_to_lists, "an object from idioms to lists of words, none empty"),
    "glosses": (_maps_to_text, "an object from text to text"),
}
