"""The user's own pairs. Each item names its `rule`, and may have `words` for it."""

import functools
from typing import Any

import numpy as np
import pandas as pd

from paradox.errors import InputError
from paradox.scoring import keywords, nouns, pairs, paper, systematicity
from paradox.scoring.base import Output, Test, Verdict
from paradox.text import sentences
from paradox.text.words import UNKNOWN, any_of


def by_paper(item: Any, output: Output) -> Verdict:
    if item.rule not in ("same", "one_word", "keyword", "second_clause"):  # the paper has nothing like them
        return audited(item, output)
    if item.rule == "same":
        return paper.same(item, output)
    if item.rule == "one_word":
        return paper.one_word(item, output)
    listed = _tokenised(item.words, output.language.code)
    if item.rule == "keyword":
        return paper.keyword(output.moses(item.source), listed)
    first, second = (paper.second_clause(output.moses(each), listed) for each in (item.source, item.variant))
    return paper.same_clause(first, second)


def audited(item: Any, output: Output) -> Verdict:
    if is_function(item.rule):
        return _by_function(item, output)
    if item.rule == "keyword":
        return _keyword(item, output)
    if item.rule == "contains":
        return _contains(item, output)
    rules = {"same": pairs.same, "one_word": nouns.only_the_word_differs, "second_clause": _second_clause}
    rules |= {"differs": pairs.differs, "opening": _same_opening}
    return pairs.judged(item, output, rules[item.rule])


def is_function(rule: str) -> bool:
    """Whether an item's `rule` names a function of the user's, as `same_words()` does."""
    return "()" in rule


def _by_function(item: Any, output: Output) -> Verdict:
    """Ask the user's function. A stored result no longer has it, so its items keep their verdicts."""
    if item.rule not in output.functions:
        value = None if pd.isna(item.verdict) else bool(item.verdict)
    else:
        where = f"Row {item.template} ({item.source!r}): the rule {item.rule}"
        try:
            found = output.functions[item.rule](*output.of_pair(item))
        except Exception as error:
            raise InputError(f"{where} raised {type(error).__name__}: {error}") from error
        if not isinstance(found, bool | np.bool_ | None):
            raise InputError(f"{where} returned {found!r}. It must return True, False or None.")
        value = None if found is None else bool(found)
    return Verdict(value, "" if value else f"The rule {item.rule} returned {value}.")


def _contains(item: Any, output: Output) -> Verdict:
    if output.has_no_content(item.source):
        return Verdict(False, pairs.NO_CONTENT)
    found = _listed_word(item, output)
    return Verdict(True, found) if found else Verdict(False, f"It has none of: {item.words}.")


def _second_clause(item: Any, output: Output) -> Verdict:
    return systematicity.same_second_clause(item, output, item.words.split(", "))


def _keyword(item: Any, output: Output) -> Verdict:
    if nothing := keywords.nothing_shown(item.source, output):
        return nothing
    if found := _listed_word(item, output):
        return Verdict(True, found, "literal")
    if UNKNOWN.search(output.translations[item.source]) or output.lacks_a_sentence(item.source):
        return keywords.DROPPED
    return keywords.OTHER


def _listed_word(item: Any, output: Output) -> str | None:
    """Return the first word of the translation that is one of the item's `words`, or None."""
    translation = output.translations[item.source]
    return keywords.find_keyword(translation, item.words.split(", "), output.language.code)


@functools.lru_cache(1024)
def _tokenised(words: str, language: str) -> list[str]:
    return [sentences.tokenise(word, language) for word in words.split(", ")]


def _same_opening(item: Any, output: Output) -> Verdict:
    """Judge what precedes the first of the item's `words` or, without any, all but the last sentence."""
    texts = output.of_pair(item)
    if item.words:
        boundaries = [any_of(tuple(item.words.split(", "))).search(text) for text in texts]
        ends = [boundary.start() if boundary else 0 for boundary in boundaries]
    else:
        ends = [_before_the_last(text, len(sentences.breaks(item.source))) for text in texts]
    if not any(ends):
        return Verdict(None, "Neither translation shows where its opening ends.")
    first, second = (text[: end or max(ends)].strip() for text, end in zip(texts, ends, strict=True))
    verdict = pairs.agree(first, second)
    if verdict.value is False:
        return Verdict(False, f"The opening: “{first}” against “{second}”", compared=(first, second, 0))
    return verdict


def _before_the_last(text: str, breaks: int) -> int:
    """Return where the last sentence starts if the text has so many breaks, and else 0."""
    found = sentences.breaks(text)
    return found[-1] if found and len(found) == breaks else 0


TEST = Test(
    name="own",
    title="Your own pairs",
    measure="higher is better, and for the rule keyword lower",
    conditions=(),
    paper=by_paper,
    audited=audited,
    cluster="word",  # which holds the table's `cluster`
    cell=("template", "word"),  # a row of the table
    lower_is_better=lambda items: items["rule"] == "keyword",
)
