"""What the audited rules ask of any pair: an item that shows nothing never counts as a success."""

from typing import Any

from paradox.scoring.base import CONSISTENT, INCONSISTENT, Rule, Verdict
from paradox.scoring.output import Output, is_copy
from paradox.text.words import UNKNOWN, folded, is_word, tokens

LONGEST_NAME = 3  # words. So short a line may be the same in both languages
NO_CONTENT = "A translation is empty, generic or untranslated."
ONLY_UNKNOWN = Verdict(None, "The translations agree, but in an unknown-word mark.")


def judged(item: Any, output: Output, rule: Rule) -> Verdict:
    """Judge a pair by `rule`, if there is anything to compare."""
    source, variant = item.source, item.variant
    if source == variant:
        return Verdict(None, "The two sources are the same.")
    if source in output.without_content or variant in output.without_content:
        if len(source.split()) <= LONGEST_NAME and is_copy(source, output.translations[source]):
            return Verdict(None, "The translation is its source, which may be a name.")
        return Verdict(False, NO_CONTENT)
    return rule(item, output)


def judged_by_its_part(item: Any, output: Output, rule: Rule) -> Verdict:
    """As `judged`, for a `rule` on one part. A pair without content fails only if that part does."""
    verdict = judged(item, output, rule)
    if verdict.reason == NO_CONTENT and rule(item, output).value is not False:
        return Verdict(None, NO_CONTENT)
    return verdict


def agree(first: str, second: str) -> Verdict:
    """Judge whether two texts are equal, however they are tokenised."""
    is_equal = first == second
    # Tokenising is slow, and can only remove spaces and escapes.
    if not is_equal and ("&" in first + second or "".join(first.split()) == "".join(second.split())):
        is_equal = tokens(first) == tokens(second)
    if not is_equal:
        return INCONSISTENT
    return ONLY_UNKNOWN if UNKNOWN.search(first) else CONSISTENT


def same(item: Any, output: Output) -> Verdict:
    """Judge whether the two translations are equal."""
    verdict = agree(output.translations[item.source], output.translations[item.variant])
    if verdict.value and output.lacks_a_sentence(item.source):
        return Verdict(None, "The translations lack a sentence, which may be the one that changed.")
    return verdict


def differs(item: Any, output: Output) -> Verdict:
    """Judge whether the two translations differ in more than punctuation and case."""
    texts = [folded(output.translations[each], output.language.code) for each in (item.source, item.variant)]
    first, second = (list(filter(is_word, tokens(text))) for text in texts)
    if first == second:
        return Verdict(
            False, "The translations have the same words, so the change was lost.", compared=("", "", 0)
        )
    return CONSISTENT
