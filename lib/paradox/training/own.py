"""A user's own parallel files, in place of a recipe's corpus."""

import hashlib
import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from paradox.errors import InputError, Values
from paradox.io.streams import Parallel, Side
from paradox.text.sentences import draw, normalise, plain_characters
from paradox.training.corpus import SEED, VALIDATION_PAIRS, Corpus

LEFT_OUT = "Left out %d pairs that are empty on a side, or over %d %s."
FEWEST = 20  # pairs
LONGEST = 1000  # characters, for the desk recipe: no more subwords than that fit a model

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class OwnFiles:
    """Text to train on, any text to validate on, and the code of the target language."""

    train: Parallel
    valid: Parallel | None = None
    language: str = "nl"

    def __post_init__(self) -> None:
        if not re.fullmatch("[a-z]{2,3}", str(self.language)) or self.language == "en":
            raise InputError(f"Give the target language as a code such as de; found {self.language!r}.")
        if (pairs := self.train.survey[0]) < FEWEST:
            raise InputError(f"{self.train.source} has {pairs} lines. Give at least {FEWEST}.")

    @classmethod
    def of(cls, files: object, valid_files: object, language: str) -> "OwnFiles":
        """Take two paths to train on, and two to validate on or None."""
        valid = None if valid_files is None else _parallel("valid_files", valid_files)
        return cls(_parallel("files", files), valid, language)

    @property
    def held_back(self) -> int:
        """Without validation files, this many pairs from the start serve."""
        return 0 if self.valid else min(VALIDATION_PAIRS, self.train.survey[0] // 10)

    def identity(self) -> str:
        """Return a hash of the text and the language."""
        surveys = [self.train.survey, self.valid and self.valid.survey, self.language]
        return hashlib.sha256(repr(surveys).encode()).hexdigest()

    def validation(self) -> list[tuple[str, str]]:
        """Return the validation pairs, for the paper's recipe."""
        return self.valid.whole() if self.valid else list(self.train.pairs(0, self.held_back))

    def corpus(self) -> Corpus:
        """Read and shuffle all pairs, for the desk recipe. The column `dutch` holds any target language."""
        everything = sorted(self.train.whole(), key=lambda pair: draw(SEED, *map(normalise, pair)))
        valid = _table(self.valid.whole() if self.valid else everything[: self.held_back])
        train = _table(everything[self.held_back :])
        if dropped := len(everything) - self.held_back - len(train):
            logger.warning(LEFT_OUT, dropped, LONGEST, "characters")
        if train.empty or valid.empty:
            raise InputError(
                f"{self.train.source} leaves no pairs to train or validate on. Give one sentence per line."
            )
        steps = pd.DataFrame({"step": ["collected", "kept"], "pairs": [len(everything), len(train)]})
        return Corpus(train, valid, steps)


def _is_two_paths(value: object) -> bool:
    return isinstance(value, list | tuple) and [isinstance(each, str | Path) for each in value] == [
        True,
        True,
    ]


TWO_PATHS = Values("two paths, of the English and its translation", _is_two_paths)


def _parallel(name: str, paths: Any) -> Parallel:
    TWO_PATHS.check(**{name: paths})
    return Parallel(*(Side(Path(path).expanduser()) for path in paths))


def _table(pairs: list[tuple[str, str]]) -> pd.DataFrame:
    rows = [tuple(plain_characters(normalise(side)) for side in pair) for pair in pairs]
    kept = [row for row in rows if all(0 < len(side) <= LONGEST for side in row)]
    return pd.DataFrame(kept, columns=["english", "dutch"]).assign(origin="own")
