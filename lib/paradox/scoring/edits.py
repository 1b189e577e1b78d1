"""Edits of the user's own text: did the rest stay (`steady`), and did the change come through (`carried`)?

The rules know no word of the target language. Where they cannot tell, they leave the item out.
"""

import functools
from typing import Any

import regex
from anyascii import anyascii
from rapidfuzz.distance import Indel

from paradox.scoring import pairs
from paradox.scoring.base import CONSISTENT, Rule, Test, Verdict
from paradox.scoring.output import Output
from paradox.text import numbers
from paradox.text.words import LETTER, UNKNOWN, differing, is_empty, is_unspaced, length, tokens

EDITS = ("number", "name", "spelling", "negation", "neighbour")
ALIKE = 0.6  # of a name and a word in Latin letters, as a share of their letters
NEARLY_EQUAL = 0.85  # the same, of two translations
LONGEST_NAME, LONGEST_NUMBER = 6, 4  # characters of a script without spaces, and words
LOST, KEPT = 0.1, 0.4  # the share of a sentence's own runs of characters that are found beside its neighbour
_WORD = regex.compile(rf"(?V1){LETTER}+(?:[-'’:.,]{LETTER}+)*|\S\p{{M}}*")  # with any ending, as in 2015'te
_SCALE = regex.compile(r"(?i) ?(?:thousand|[mb]illion|trillion|m\b|bn\b|k\b)")
_CONVERTED = regex.compile(
    r"(?i)[ -]?(?:miles?|mph|f(?:ee|oo)?t|inch|yards?|pounds?|lbs?|stone|acres?|gallons?|ounce|oz|degrees|°)"
)
_AFTERNOON = regex.compile(r"(?i)(?::\d\d)? ?p\.?m\b")
_SAME = Verdict(False, "The translations are the same, so the change was lost.")
_UNCLEAR = Verdict(None, "It cannot be told which words answer to the change.")


def _texts(item: Any, output: Output) -> tuple[str, str]:
    return output.translations[item.source], output.translations[item.variant]


def _stretches(item: Any, output: Output) -> tuple[list[str], list[str]]:
    """Return each translation's words, from the first that differs to the last."""
    first, second = (_WORD.findall(text) for text in _texts(item, output))
    return differing(first, second)[1:3]


def _adds_nothing(own: list[str], other: list[str]) -> bool:
    """Whether the second stretch has no word that the first lacks, which could stand for the change."""
    return set(" ".join(other).casefold().split()) <= set(" ".join(own).casefold().split())


def number_carried(item: Any, output: Output) -> Verdict:
    """Judge whether the new number is there, in any usual notation, and the old one is not."""
    found = zip(*map(numbers.NUMBER.finditer, (item.source, item.variant)), strict=False)
    was, now = next(pair for pair in found if pair[0][0] != pair[1][0])
    old, new, after = numbers.value(was[0]), numbers.value(now[0]), item.variant[now.end() :]
    translation = output.translations[item.variant]
    # The sentence's other numbers say nothing of this one.
    written = numbers.readings(translation) - numbers.readings(f"{item.variant[: now.start()]} x {after}")
    forms = {new}
    if _AFTERNOON.match(after):
        forms.add(new + 12)
    if after.startswith(("s", "'s")):  # a decade
        forms.add(new % 100)
    own, other = _stretches(item, output)
    if not own and not other:
        return _SAME
    if forms & written:
        return Verdict(False, f"The old number, {was[0]}, is there too.") if old in written else CONSISTENT
    has_its_digits = numbers.significant(new) in map(numbers.significant, written)
    if has_its_digits and _SCALE.match(after):  # 1.5 billion is 1,500 million
        return CONSISTENT
    is_scaled = new >= 1000 and (has_its_digits or regex.search(r"\d[万萬億亿千만억천]", translation))
    if old not in written and (is_scaled or _CONVERTED.match(after) or UNKNOWN.search(translation)):
        return Verdict(None, "The number may be in another scale or unit.")
    if written or _adds_nothing(own, other):
        return Verdict(False, f"The number {now[0]} is not there.")
    return Verdict(None, "The number may be written in words.")


def number_steady(item: Any, output: Output) -> Verdict:
    """Judge whether the translations are equal apart from the number, and any short ending on it."""
    own, other = _stretches(item, output)
    have_digits = [any(regex.search(r"\d", word) for word in each) for each in (own, other)]
    if all(have_digits) and all(regex.search(r"\d", word) for word in own + other):
        letters = [regex.findall(r"\p{L}", "".join(each)) for each in (own, other)]
        if letters[0] == letters[1] or max(map(len, letters)) <= 3:
            return CONSISTENT
    if not all(have_digits) and max(len(own), len(other)) <= LONGEST_NUMBER:
        return _UNCLEAR  # the number may be written in words, or lost
    return _inconsistent(item, output)


def _inconsistent(item: Any, output: Output) -> Verdict:
    return Verdict(False, compared=(*_texts(item, output), 1))


def _names(item: Any) -> tuple[str, str]:
    _, old, new, _ = differing(tokens(item.source), tokens(item.variant))
    return old[0], new[0]


def _word_for(name: str, own: list[str], other: list[str]) -> str | None:
    """Return the word that only the first stretch has, and that is `name`, inflected or in other letters."""
    likeness = {}
    for word in own:
        if own.count(word) > other.count(word):
            parts = [anyascii(part).lower() for part in regex.split("['’-]", word) if not part[:1].islower()]
            likeness[word] = max((_likeness(name.lower(), part) for part in parts), default=0)
    return max((word for word in likeness if likeness[word] >= ALIKE), key=likeness.__getitem__, default=None)


def _likeness(name: str, word: str) -> float:
    return max(Indel.normalized_similarity(name, each) for each in (word, word[: len(name)]))


def _is_one_name(stretch: list[str]) -> bool:
    """Whether a stretch could be a name, and nothing else."""
    if stretch and all(map(is_unspaced, stretch)):
        return len(stretch) <= LONGEST_NAME or bool(regex.fullmatch(r"[\p{Katakana}ー]+", "".join(stretch)))
    return len(stretch) == 1 and stretch[0][0].isalpha() and not stretch[0][0].islower()


def name_carried(item: Any, output: Output) -> Verdict:
    """Judge whether the translations differ in the words of the name."""
    (old, new), (own, other) = _names(item), _stretches(item, output)
    if not own and not other:
        return _SAME
    if old in tokens(output.translations[item.variant]):
        return Verdict(False, f"The old name, {old}, is there.")
    if UNKNOWN.search(" ".join(other)):
        return _UNCLEAR
    if _word_for(new, other, own) or (_is_one_name(own) and _is_one_name(other)):
        return CONSISTENT
    if all(word in own or word[0].islower() or not word[0].isalpha() for word in other):
        return Verdict(False, f"The name {new} is not there.")
    return _UNCLEAR


def name_steady(item: Any, output: Output) -> Verdict:
    """Judge whether they are equal apart from those words."""
    (old, new), (own, other) = _names(item), _stretches(item, output)
    has_both = _word_for(old, own, other) and _word_for(new, other, own)
    if (has_both and len(own) == len(other) == 1) or (_is_one_name(own) and _is_one_name(other)):
        shares_a_character = len(own) > 2 and len(set(own) & set(other)) > 1  # so two places may differ
        return _UNCLEAR if shares_a_character else CONSISTENT
    if not has_both and max(len(own), len(other)) <= 2:
        return _UNCLEAR
    return _inconsistent(item, output)


def neighbour_carried(item: Any, output: Output) -> Verdict:
    """Judge whether both sentences were translated, by what each one's translation shares with the line's."""
    texts = [output.translations[each] for each in (item.third, item.source, item.variant)]
    if is_empty(texts[2]):
        return Verdict(False, "Both sentences are lost.")
    if texts[2].startswith(texts[0][:-1]) and texts[2].endswith(texts[1][1:]) and texts[2] not in texts[:2]:
        return CONSISTENT
    first, second, both = map(_runs, texts)
    own = first - second, second - first
    if item.third in output.without_content or not all(own):
        return Verdict(None, "The neighbour's own translation is no guide.")
    found = [len(each & both) / len(each) for each in own]
    is_short = length(texts[2]) < max(map(length, texts[:2])) + min(map(length, texts[:2])) / 2
    is_one_alone = max(Indel.normalized_similarity(each, texts[2]) for each in texts[:2]) > NEARLY_EQUAL
    if is_short and (min(found) < LOST or (is_one_alone and min(found) < KEPT)):
        lacking = "first" if found[0] < found[1] else "second"
        return Verdict(False, f"The {lacking} sentence is lost.", compared=("", texts[2], 0))
    if min(found) >= KEPT and not is_short:
        return CONSISTENT
    return Verdict(None, "Part of a sentence may be lost, or worded anew.")


def _runs(text: str) -> set[str]:
    """Return the runs of five characters, or of two in a script whose characters say more."""
    text, size = text.casefold(), 2 if length(text) > 2 * len(text) else 5
    return {text[start : start + size] for start in range(len(text) - size + 1)}


def neighbour_steady(item: Any, output: Output) -> Verdict:
    """Judge whether the sentence's own translation ends that of the line with its neighbour."""
    alone, both = map(tokens, _texts(item, output))
    if not (alone and both):
        return Verdict(False, compared=("", "", 0))
    if both[-len(alone) :] != alone:
        # The sentence begins where the line's translation best goes on as its own does.
        ends = (both[start:] for start in range(max(len(both) - 2 * len(alone), 0), len(both)))
        end = max(ends, key=lambda each: Indel.normalized_similarity(each, alone))
        return Verdict(False, compared=(" ".join(alone), " ".join(end), 0))
    if not neighbour_carried(item, output).value:
        return Verdict(None, "The sentence stayed, but its neighbour may not have been translated.")
    return CONSISTENT


def _judged(rules: dict[str, Rule], item: Any, output: Output) -> Verdict:
    verdict = pairs.judged_by_its_part(item, output, rules[item.condition])
    if verdict.value and rules is _STEADY and UNKNOWN.search(output.translations[item.source]):
        return pairs.ONLY_UNKNOWN
    return verdict


def _test(name: str, title: str, measure: str, rules: dict[str, Rule]) -> Test:
    rule = functools.partial(_judged, rules)  # the paper has no such test, so both sets of rules are the same
    return Test(name, title, measure, tuple(rules), rule, rule, cluster="template", cell=("template",))


_CARRIED: dict[str, Rule] = {
    "number": number_carried,
    "name": name_carried,
    "negation": pairs.differs,
    "neighbour": neighbour_carried,
}
_STEADY: dict[str, Rule] = {
    "number": number_steady,
    "name": name_steady,
    "spelling": pairs.same,
    "neighbour": neighbour_steady,
}
CARRIED = _test(
    "carried", "What came through", "did the change reach the translation? Higher is better", _CARRIED
)
STEADY = _test("steady", "What stayed", "did the rest of the translation stay? Higher is better", _STEADY)
