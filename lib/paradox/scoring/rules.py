"""The list of tests, and the two sets of rules by which their items are judged."""

from collections.abc import Callable, Mapping

import pandas as pd

from paradox.errors import RULE_SETS
from paradox.languages import Language
from paradox.scoring import edits, idioms, own, substitutivity, systematicity
from paradox.scoring.base import Output, Verdict
from paradox.scoring.pairs import difference

_LISTED = (
    systematicity.TEST,
    substitutivity.TEST,
    idioms.TEST,
    own.TEST,
    idioms.USAGE,
    edits.CARRIED,
    edits.STEADY,
)
TESTS = {test.name: test for test in _LISTED}
RULES = ("paper", "audited")
VERSION = 6  # raise it with any change that alters a verdict. Each result and record names it
TRANSLATIONS = {"source": "translation", "variant": "variant_translation", "third": "third_translation"}


def judge(
    items: pd.DataFrame,
    translations: Mapping[str, str],
    language: Language,
    rules: str,
    controls: Mapping[str, str] | None = None,
    source_language: str = "en",
    functions: Mapping[str, Callable[[str, str], object]] | None = None,
) -> pd.DataFrame:
    """Return `items` with their translations, and each one's `verdict reason outcome difference`.

    `controls` has a sentence for some words. Under the audited rules, `known` says whether the system
    passed that of an item's word. It is missing where the control was not translated.
    """
    found = verdicts(items, translations, language, rules, source_language, functions)
    judged = items.copy(deep=False)
    for source, column in TRANSLATIONS.items():
        judged[column] = [translations[sentence] if sentence else "" for sentence in items[source].tolist()]
    judged["verdict"], judged["reason"], judged["outcome"] = found["value"], found["reason"], found["outcome"]
    judged["difference"] = _differences(judged, found["compared"])
    for name, own_items in items.groupby("test", sort=False)["word"]:
        if rules == "audited" and controls and (control := TESTS[name].control):
            known = {
                word: int(control.is_passed(word, translations[sentence], language))
                for word, sentence in controls.items()
                if sentence in translations
            }
            judged["known"] = own_items.map(known).astype("Int64")
    return judged


def _differences(judged: pd.DataFrame, compared: pd.Series) -> list[str]:
    """Say how each failing pair differs. An edit that was not carried has only a reason."""
    is_pair = (judged["variant"] != "") & (judged["test"] != edits.CARRIED.name)
    is_failing = is_pair & judged["verdict"].eq(0).fillna(False)
    columns = is_failing, compared, judged["translation"], judged["variant_translation"]
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return [difference(*(parts or (first, second))) if fails else "" for fails, parts, first, second in rows]


def verdicts(
    items: pd.DataFrame,
    translations: Mapping[str, str],
    language: Language,
    rules: str,
    source_language: str = "en",
    functions: Mapping[str, Callable[[str, str], object]] | None = None,
) -> pd.DataFrame:
    """Return the fields of each item's `Verdict`, with 1, 0 or nothing as its `value`."""
    RULE_SETS.check(rules=rules)
    output = Output(translations, language, source_language, functions)
    rule_of = {name: test.paper if rules == "paper" else test.audited for name, test in TESTS.items()}
    rows = [rule_of[item.test](item, output) for item in items.itertuples()]
    found = pd.DataFrame(rows, items.index, Verdict._fields, dtype=object)
    return found.assign(value=found["value"].astype("boolean").astype("Int64"))


def translations_of(judged: pd.DataFrame) -> dict[str, str]:
    """Return the translation of each sentence of one system's judged items."""
    found: dict[str, str] = {}
    for source, column in TRANSLATIONS.items():
        found.update(zip(judged[source].tolist(), judged[column].tolist(), strict=True))
    found.pop("", None)
    return found


def lower_is_better(items: pd.DataFrame) -> pd.Series:
    """Whether each item should avoid a keyword, so that a verdict of 0 is the better one."""
    found, items = pd.Series(False, items.index), items.filter(["test", "condition", "rule"])
    for name in items["test"].unique():
        is_own = (items["test"] == name).to_numpy()
        found[is_own] = TESTS[name].lower_is_better(items[is_own]).to_numpy()
    return found


def failed(judged: pd.DataFrame) -> pd.Series:
    """Whether each item is inconsistent or, for an idiom, literal. One that was left out is neither."""
    return judged["verdict"].eq(lower_is_better(judged).astype(int)).fillna(False).astype(bool)
