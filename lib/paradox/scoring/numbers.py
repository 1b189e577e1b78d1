"""Did a sentence's amounts come through? One counts only with its value, sign, scale word and currency."""

import functools
from dataclasses import dataclass
from typing import Any

import regex
from babel.dates import get_month_names

from paradox.scoring.base import CONSISTENT, Output, Verdict
from paradox.scoring.pairs import stretches
from paradox.text.amounts import Amount, amounts, conventions
from paradox.text.words import UNKNOWN, any_of

IN_WORDS_BELOW = 10  # translators commonly write smaller numbers out
# A translator may put digits for any of these, or for a month.
_NUMBER_WORD = regex.compile(
    r"(?i)\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six"
    r"|seven|eigh|nine)t(?:y|ie)|hundred|thousand|a [mb]illion|dozen|half|quarter|first|second|third|fifth"
    r"|eighth|ninth|twelfth|decade|fortnight|noon|midnight)(?:th|s)?\b"
)
_UNCLEAR = Verdict(None, "A number may be in another notation, scale or unit.")


@dataclass(frozen=True)
class Comparison:
    """The amounts of a sentence, compared with those of its translation."""

    stated: list[Amount]  # all those of the sentence, in order
    found: list[tuple[Amount, Amount]]  # each with its equal in the translation
    missing: list[Amount]  # of the sentence
    extra: list[Amount]  # of the translation
    wrong: list[Amount]  # those of the extra ones that no other notation or unit explains

    def has(self, amount: Amount) -> bool:
        """Whether the translation has this amount, as often as the sentence does."""
        return any(amount.equals(own) for own, _ in self.found) and not any(map(amount.equals, self.missing))


@functools.lru_cache(64)
def compared(source: str, translation: str, source_language: str, language: str) -> Comparison:
    """Pair the amounts of a sentence with those of its translation."""
    stated, extra = amounts(source, source_language), amounts(translation, language, source, source_language)
    found, missing = [], []
    for amount in stated:
        if equal := next(filter(amount.equals, extra), None):
            found.append((amount, equal))
            extra.remove(equal)
        else:
            missing.append(amount)
    knows_scales = conventions(language).knows_scales and conventions(source_language).knows_scales
    wrong = [each for each in extra if not _is_explained(each, missing, knows_scales)]
    return Comparison(stated, found, missing, extra, wrong)


def _is_explained(written: Amount, missing: list[Amount], knows_scales: bool) -> bool:
    """Whether an amount of the translation may stand for `missing` ones, in a way that we cannot read."""
    if any(each.converts_to(written) for each in missing):
        return True
    if not knows_scales:
        return any(_digits(written) == _digits(each) for each in missing)
    for amount in missing:
        if written.groups == amount.groups:  # as where Dutch keeps the English 1,500, which there means 1.5
            is_altered = written.factor != amount.factor or bool(written.values & amount.values)
            # A word for a unit may look like a scale word, as Czech "mil" does.
            return amount.is_imperial or (len(amount.groups) > 1 and not is_altered)
    is_regrouped = set(written.groups) <= {group for each in missing for group in each.groups}  # 10:30, 10.30
    return is_regrouped or any(each.is_imperial for each in missing)


def _digits(amount: Amount) -> str:
    return "".join(map(str, amount.groups)).strip("0")


def _of(sentence: str, output: Output) -> Comparison:
    return compared(sentence, output.translations[sentence], output.source_language, output.language.code)


def edited_amounts(item: Any, output: Output) -> tuple[Amount, Amount] | None:
    """Return the old amount and the new one. An old suite may differ in digits that are no amount."""
    pairs = zip(_of(item.source, output).stated, _of(item.variant, output).stated, strict=False)
    return next(((old, new) for old, new in pairs if old.text != new.text), None)


def carried(item: Any, output: Output) -> Verdict:
    """Judge whether the new amount is there once, and the old one is not."""
    if not (edited := edited_amounts(item, output)):
        return Verdict(None, "The digits that changed are no amount.")
    (old, new), before, after = edited, _of(item.source, output), _of(item.variant, output)
    translation = output.translations[item.variant]
    # What the first translation added too, such as the number of a month, does not stand for the new amount.
    added = [each for each in after.wrong if not any(map(each.equals, before.wrong))]
    if any(map(old.equals, added)):
        return Verdict(False, f"The old number, {old.text}, is there.")
    if written := next((equal for own, equal in after.found if own == new), None):
        if any(new.equals(each) or new.groups == each.groups for each in added):
            is_a_habit = any(map(old.equals, before.extra))
            return Verdict(None if is_a_habit else False, f"The number {new.text} is there twice.")
        if new.factor != written.factor and len(new.values) > 1 and written.factor == 1:
            return Verdict(None, "The letter after the number may be a scale or a unit.")
        words = conventions(output.language.code).beside(conventions(output.source_language))
        if new.currencies and not new.currencies & words.currencies_in(translation):
            return Verdict(None, "The currency was not found.")
        return CONSISTENT
    if added and not UNKNOWN.search(translation):
        return Verdict(False, f"The amount {new.text} has become another: {_shown(added[0], translation)}")
    if len(after.extra) > len(after.wrong):
        return _UNCLEAR
    own, other = ({word.casefold() for word in each} for each in stretches(item, output))
    if other <= own:  # so that no word can stand for it
        return Verdict(False, f"The number {new.text} is not there.")
    return Verdict(None, "The number may be written in words.")


def other_numbers(sentence: str, others: list[str], output: Output, edited: Amount | None = None) -> Verdict:
    """Judge all amounts of a sentence except the `edited` one. `others` are the item's other sentences."""
    own, verdict = _of(sentence, output), CONSISTENT
    for amount in (each for each in own.missing if each != edited):
        has_its_digits = [each for each in own.wrong if each.groups == amount.groups]
        can_tell = edited not in own.missing and not _has_number_words(sentence, output.source_language)
        if wrong := has_its_digits or (own.wrong if can_tell else []):
            shown = _shown(wrong[0], output.translations[sentence])
            return Verdict(False, f"The amount {amount.text} has become another: {shown}")
        if not own.extra and any(_of(other, output).has(amount) for other in others):
            return Verdict(False, f"The number {amount.text} is gone from one translation.")
        if own.extra or max(map(abs, amount.values), default=0) >= IN_WORDS_BELOW:
            verdict = Verdict(None, f"The number {amount.text} was not found, and may be in words.")
    return verdict


def _has_number_words(sentence: str, language: str) -> bool:
    if language != "en":
        return True  # for all we know
    months = tuple(get_month_names(locale="en").values())
    return bool(_NUMBER_WORD.search(sentence) or any_of(months).search(sentence))


def _shown(amount: Amount, text: str) -> str:
    """Quote an amount with the word to each side, which may be its sign, scale or currency."""
    start = text[: amount.start].rstrip().rfind(" ") + 1
    after = regex.match(r"\S* ?\S*", text[amount.end :])[0]
    return f"“{text[start : amount.end]}{after}”."
