"""Read a result folder, of any release, and judge its translations again."""

import dataclasses
from pathlib import Path

import pandas as pd

from paradox import languages
from paradox.errors import InputError
from paradox.io.files import read_json, read_table
from paradox.languages import Language
from paradox.results.judging import WORD_LISTS, clean, evaluation_of, with_verdicts
from paradox.results.result import FORMAT, Evaluation, combine
from paradox.scoring import rates, rules
from paradox.suites.suite import OWN_COLUMNS, USAGE_COLUMNS, Item, Suite

_SIGNED = {"version", "suite", "suite_hash", "size", "seed", "language", "rules", "systems"}


def read(folder: Path) -> Evaluation:
    """Read what `Evaluation.write` wrote. It has a `language` only if run.json has the word lists."""
    if not (folder / "run.json").is_file():
        raise InputError(f"{folder} has no run.json. Give a folder that `paradox run` or `score` wrote.")
    signature = read_json(folder / "run.json", FORMAT)
    if lacking := _SIGNED - set(signature):
        raise InputError(f"{folder / 'run.json'} lacks {min(lacking)!r}. Make that result again.")
    items = read_table(
        folder / "items.tsv", ["system", *Item._fields, *rules.TRANSLATIONS.values(), "verdict"]
    )
    summary = read_table(folder / "summary.tsv", rates.SUMMARY)[rates.SUMMARY]
    try:
        for column in {"verdict", "known", "line"} & set(items):
            items[column] = pd.to_numeric(items[column]).astype("Int64")
        for column in {"margin", "variant_margin"} & set(items):
            items[column] = pd.to_numeric(items[column])
        for column in ("value", "low", "high", "n", "excluded"):
            summary[column] = pd.to_numeric(summary[column])
        counts = pd.concat(rates.tally(own) for _, own in items.groupby("system", sort=False))
        language = None
        if lists := signature.get("word_lists"):
            known = {key: lists[key] for key in WORD_LISTS if key in lists}
            language = Language(signature["language"], **known)
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"A file in {folder} has been edited ({error}). Make that result again.") from None
    counted = counts.groupby(rates.RATE)[["n", "excluded"]].sum()
    listed = summary.set_index(rates.RATE)[["n", "excluded"]]
    has_same_systems = set(summary["system"]) == set(items["system"])
    if not has_same_systems or not listed.reindex(counted.index).eq(counted).all(axis=None):
        raise InputError(f"In {folder}, items.tsv and summary.tsv do not agree. Make that result again.")
    items["held_out"] = items["held_out"] == "True"
    return Evaluation(summary, items, counts, signature, language)


def built_in_language(result: Evaluation) -> Language | None:
    """Return the built-in language, if the suite's hash shows that the result was judged by its lists."""
    if result.signature["language"] not in languages.BUILT_IN:
        return None
    language = languages.load(result.signature["language"])
    first = result.items[result.items["system"] == result.items["system"].iloc[0]]
    is_same = _suite(result, first, language).signature()["suite_hash"] == result.signature["suite_hash"]
    return language if is_same else None


def judged_again(result: Evaluation, language: Language, chosen_rules: str) -> Evaluation:
    """Judge the stored translations by today's rules. Those of the controls are not stored."""
    done = []
    for about in result.signature["systems"]:
        own = result.items[result.items["system"] == about["name"]]
        suite, cleaned = _suite(result, own, language), clean(rules.translations_of(own))
        items = suite.items.assign(verdict=own["verdict"].array)  # which stands where the rule was a function
        judged = with_verdicts(items, suite, cleaned, chosen_rules, about["name"])
        done.append(evaluation_of(judged, suite, chosen_rules, about))
    return dataclasses.replace(combine(done), signature=result.signature | {"rules": chosen_rules})


def _suite(result: Evaluation, items: pd.DataFrame, language: Language) -> Suite:
    columns = [name for name in (*Item._fields, *OWN_COLUMNS, *USAGE_COLUMNS) if name in items]
    name, size, seed = (result.signature[key] for key in ("suite", "size", "seed"))
    source = result.signature.get("source_language", "en")
    return Suite(name, size, seed, language, items[columns].reset_index(drop=True), source_language=source)
