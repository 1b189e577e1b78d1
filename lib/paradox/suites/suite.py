"""The one item format that all suites share, and its folder on disk."""

import dataclasses
import functools
import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from paradox import languages
from paradox.errors import InputError, is_text
from paradox.io import outputs
from paradox.io.files import read_json, read_table, write_json, write_lines, write_table
from paradox.languages import Language

# 2 added the controls, 3 the `OWN_COLUMNS`, 4 the `USAGE_COLUMNS`, and 5 the fields in `LATER`.
FORMAT = 5
FILES = ("source.txt", "suite.tsv", "language.json", "suite.json")
SOURCES = ["source", "variant", "third"]
OWN_COLUMNS = ["rule", "words"]  # which only the user's own pairs have
USAGE_COLUMNS = ["english_keywords", "keywords", "audited_keywords"]
LATER = ("source_language", "references", "unfit")


class Item(NamedTuple):
    """One verdict's worth of English. A field that does not apply is empty."""

    test: str
    condition: str
    data: str
    template: str
    word: str  # the British synonym, or the idiom
    line: int  # in the authors' files, or in the order of generation; from 1
    source: str
    variant: str = ""  # the sentence whose translation is compared with that of `source`
    third: str = ""  # the rest of a conjoined triple, which only decides whether the item counts
    reference: str = ""  # of a natural idiom sentence
    held_out: bool = True  # False where a desk model may have trained on it


Place = tuple[str, str, str, int]  # data, template, word, line


def replacement_items(place: Place, original: str, np: str, vp: str = "") -> list[Item]:
    """Make the items NP → NP′ and, if there is a `vp`, VP → VP′."""
    variants = {"np": np, "vp": vp}
    return [Item("systematicity", name, *place, original, text) for name, text in variants.items() if text]


def conjunction_items(place: Place, original: str, s1_prime: str, s3: str) -> list[Item]:
    """Make the items S1 → S1′ and S1 → S3 of one triple."""
    return [
        Item("systematicity", "s1_prime", *place, original, s1_prime, s3),
        Item("systematicity", "s3", *place, original, s3, s1_prime),
    ]


def synonym_items(place: Place, british: str, american: str, held_out: bool = True) -> list[Item]:
    """Make the two items of one pair: for the whole sentence, and for the synonym."""
    return [
        Item("substitutivity", condition, *place, british, american, held_out=held_out)
        for condition in ("sentence", "synonym")
    ]


def item_table(items: Iterable[Item]) -> pd.DataFrame:
    """Return one row per item."""
    return pd.DataFrame(list(items), columns=list(Item._fields))


def sentences(items: pd.DataFrame) -> list[str]:
    """Return what a system must translate: each distinct sentence once, in the order of the items."""
    return [sentence for sentence in dict.fromkeys(items[SOURCES].to_numpy().ravel()) if sentence]


@dataclass(frozen=True)
class Suite:
    """Test items, from `load_suite`.

    Attributes:
        items: One row per item, with its English `source` and `variant`, as in suite.tsv.
        language: The target language's word lists.
        controls: For each idiom, a sentence that means its keyword literally.
        source_language: The code of the sentences' language.
        references: The user's own sentences, each with a translation by which to measure quality.
        unfit: For each edit that fits none of the user's sentences, the reason.
        functions: The rules that are functions, by the name that they have in the column `rule`.
    """

    name: str
    size: int | str
    seed: int
    language: Language
    items: pd.DataFrame
    controls: dict[str, str] = field(default_factory=dict)
    source_language: str = "en"
    references: list[tuple[str, str]] = field(default_factory=list)
    unfit: dict[str, str] = field(default_factory=dict)
    functions: dict[str, Callable[[str, str], object]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for test, known in (("substitutivity", self.language.synonyms), ("idioms", self.language.idioms)):
            if missing := sorted(set(self.items.loc[self.items["test"] == test, "word"]) - set(known)):
                raise InputError(
                    f"The language {self.language.code!r} has no translations for {missing[0]!r}, "
                    f"which the suite {self.name} uses. Add them to the language file or word table."
                )

    def where(self, query: str) -> "Suite":
        """Keep the items that match a pandas query, such as `data == 'natural'`."""
        return dataclasses.replace(self, items=self.items.query(query, level=1))

    def lines(self) -> list[str]:
        """Return all to translate: the items' sentences, those with references, and the controls."""
        return list(self._lines)

    @functools.cached_property
    def item_sentences(self) -> list[str]:
        """The items' distinct sentences, with which `lines` begins."""
        return sentences(self.items)

    @functools.cached_property
    def _lines(self) -> list[str]:
        further = dict.fromkeys([*dict(self.references), *self.controls.values()])
        repeated = further.keys() & self.item_sentences
        return [*self.item_sentences, *(each for each in further if each not in repeated)]

    @functools.cached_property
    def _hash(self) -> str:
        lists = [getattr(self.language, key) for key in ("conjunction", "articles", "synonyms", "idioms")]
        lists += self.language.negations
        digest = hashlib.sha256(repr(lists).encode())
        for item in zip(*(column.astype(str).tolist() for _, column in self.items.items()), strict=True):
            digest.update(("\t".join(item) + "\n").encode())
        return digest.hexdigest()[:16]

    def signature(self) -> dict[str, Any]:
        """Return what identifies these items and word lists, for run.json."""
        return {
            "suite": self.name,
            "suite_hash": self._hash,
            "size": self.size,
            "seed": self.seed,
            "language": self.language.code,
        } | ({} if self.source_language == "en" else {"source_language": self.source_language})

    def write(self, folder: Path, more: Mapping[str, Iterable[str]] | None = None) -> None:
        """Export the suite to `folder`, as `paradox export` does.

        `more` has the lines of any other files to write with it, by their names.
        """
        folder, more = Path(folder), more or {}
        if self.functions:
            raise InputError(
                "A file cannot hold a function as its rule. Give this suite to `paradox.evaluate`."
            )
        later = {key: getattr(self, key) for key in LATER}
        signature = {"format": FORMAT, **self.signature(), "controls": self.controls, **later}
        outputs.claim(folder, [*FILES, *more])
        manifest = folder / "suite.json"
        earlier = read_json(manifest, FORMAT) if manifest.exists() else signature
        has_other_lines = dict(earlier.get("references", ())).keys() != dict(self.references).keys()
        if earlier.get("suite_hash") != signature["suite_hash"] or has_other_lines:
            raise InputError(
                f"{folder} holds another suite, without which its translations cannot be scored. "
                "Choose another --out, or delete that folder."
            )
        with outputs.writing(folder, [*FILES, *more]) as staging:
            write_lines(staging / "source.txt", self.lines())
            write_table(staging / "suite.tsv", self.items)
            self.language.write(staging / "language.json")
            write_json(staging / "suite.json", signature)
            for name, lines in more.items():
                write_lines(staging / name, lines)


def holds_own_pairs(path: Path) -> bool:
    """Whether `path` is a table of the user's own pairs, or an export of one."""
    is_export = (path / "suite.json").is_file()
    return OWN_COLUMNS[0] in read(path).items if is_export else path.is_file()


def read(folder: Path) -> Suite:
    """Read a folder that `Suite.write` made."""
    manifest = folder / "suite.json"
    if not manifest.is_file():
        raise InputError(f"{folder} has no suite.json. Give a folder that `paradox export` wrote.")
    signature = read_json(manifest, FORMAT)
    items = read_table(folder / "suite.tsv", Item._fields)
    items = items[[name for name in (*Item._fields, *OWN_COLUMNS, *USAGE_COLUMNS) if name in items]]
    items["held_out"] = items["held_out"] == "True"
    items["line"] = pd.to_numeric(items["line"], errors="coerce")
    language = languages.load(folder / "language.json")
    named = signature.get("suite", ""), signature.get("size", ""), signature.get("seed", 0)
    controls = signature.get("controls", {})
    if not (isinstance(controls, dict) and all(map(is_text, controls.values()))):
        raise InputError(f"{manifest}: controls must give a sentence for each idiom. Export the suite again.")
    later = {key: signature[key] for key in LATER if key in signature}
    suite = Suite(*named, language, items, controls, **later)
    if suite.signature()["suite_hash"] != signature.get("suite_hash"):
        raise InputError(f"The suite in {folder} has changed since it was written. Export it again.")
    return suite
