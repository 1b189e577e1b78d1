"""What a test declares, and what its rules read and return."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from paradox.languages import Language
from paradox.scoring.output import Output


class Verdict(NamedTuple):
    """What a rule makes of one item."""

    value: bool | None  # consistent or, for an idiom, literal. None leaves the item out
    reason: str = ""  # why it fails or is left out; for a keyword, the words that were found
    outcome: str = ""  # of an idiom, under the audited rules
    # Of a failing pair, if not its whole translations: two texts, and how many words were meant to differ.
    compared: tuple[str, str, int] | None = None


CONSISTENT, INCONSISTENT = Verdict(True), Verdict(False)
Rule = Callable[[Any, Output], Verdict]  # of a row of the items, as `itertuples` gives it


def other_clause(first: str, second: str) -> Verdict:
    """Return the verdict on two second clauses that differ."""
    return Verdict(False, f"The second clause: “{first}” against “{second}”", compared=(first, second, 0))


class Difference(NamedTuple):
    """A rate that is one condition less another, paired by cluster."""

    name: str
    more: str
    less: str


class Control(NamedTuple):
    """A rate that counts a condition again, for just the words whose control sentence the system passes."""

    name: str
    condition: str
    is_passed: Callable[[str, str, Language], bool]  # by the word, and the control's translation


def _never(items: pd.DataFrame) -> pd.Series:
    return pd.Series(False, items.index)


@dataclass(frozen=True)
class Test:
    """All that scoring, statistics, the gate and the report know of one test."""

    name: str
    title: str
    measure: str  # what its rates are, and which way is better, for a reader
    conditions: tuple[str, ...]  # none, where the user names them
    paper: Rule
    audited: Rule
    cluster: str  # the column whose values are the independent sample
    cell: tuple[str, ...]  # items that share these columns are pooled, and cells weigh the same
    lower_is_better: Callable[[pd.DataFrame], pd.Series] = _never  # for each of some items
    difference: Difference | None = None
    control: Control | None = None
    is_the_papers: bool = False

    def rule(self, rules: str) -> Rule:
        """Return the rule of that set."""
        by_name: Mapping[str, Rule] = {"paper": self.paper, "audited": self.audited}
        return by_name[rules]

    def limits(self, condition: str) -> tuple[int, int]:
        """Return the lowest and the highest that a rate can be."""
        return (-1, 1) if self.difference and condition == self.difference.name else (0, 1)
