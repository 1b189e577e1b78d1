"""Edits of the user's own text: did the rest stay (`steady`), and did the change come through (`carried`)?

A rule passes an item only on evidence. Where it cannot tell, it leaves the item out.
"""

from typing import Any

import regex
from rapidfuzz.distance import Indel, Levenshtein

from paradox.scoring import names, numbers, pairs
from paradox.scoring.base import CONSISTENT, Output, Rule, Test, Verdict
from paradox.text.words import UNKNOWN, any_of, folded, is_empty, is_word, length, placeholders, tokens

SHORTEST_STEM = 3  # letters after a negative prefix
NO_LIST = Verdict(None, "This language has no list of negations. A word table can give one.")

NEARLY_EQUAL = 0.85  # of two translations, as a share of their letters
LONGEST_NUMBER = 4  # words
LOST, KEPT = 0.1, 0.4  # the share of a sentence's own runs of characters that are found beside its neighbour


def negation_carried(item: Any, output: Output) -> Verdict:
    """Judge whether the negative sentence's translation has more negations than the positive one's."""
    listed = output.language.all_negations()
    # The edit adds or removes a "not", so the longer sentence has it. "Won't" is longer than "will" too.
    sources = sorted((item.source, item.variant), key=len)
    positive, negative = (folded(output.translations[each], output.language.code) for each in sources)
    gain = _count_negations(negative, positive, listed) - _count_negations(positive, negative, listed)
    if gain > 0:
        return CONSISTENT
    if gain < 0:
        return Verdict(False, "The negation is in the wrong translation.")
    if _count_negations(negative, positive, listed):
        return Verdict(False, "Both translations are negative.")
    return Verdict(False, "Neither translation has a negation.")


def _count_negations(text: str, other: str, listed: list[str]) -> int:
    """Count the negations in `text`. A prefix counts before a word that the `other` has bare."""
    words = tuple(each for each in listed if not each.endswith("-"))
    count, own, bare = len(any_of(words).findall(text)) if words else 0, tokens(text), set(tokens(other))
    for prefix in (each[:-1] for each in listed if each.endswith("-")):
        stems = (word.removeprefix(prefix) for word in own if word.startswith(prefix) and word not in bare)
        count += sum(len(stem) >= SHORTEST_STEM and stem in bare for stem in stems)
    return count


def number_steady(item: Any, output: Output) -> Verdict:
    """Judge whether the translations are equal apart from the number, and any short ending on it."""
    own, other = pairs.stretches(item, output)
    have_digits = [any(regex.search(r"\d", word) for word in each) for each in (own, other)]
    if all(have_digits) and all(regex.search(r"\d", word) for word in own + other):
        letters = [regex.findall(r"\p{L}", "".join(each)) for each in (own, other)]
        if letters[0] == letters[1] or max(map(len, letters)) <= 3:
            return CONSISTENT
    if not all(have_digits) and max(len(own), len(other)) <= LONGEST_NUMBER:
        return names.UNCLEAR  # the number may be written in words, or lost
    return pairs.inconsistent(item, output)


def neighbour_carried(item: Any, output: Output) -> Verdict:
    """Judge whether both sentences of a line were translated, by looking for each one's own translation."""
    first, second, both = (output.translations[each] for each in (item.third, item.source, item.variant))
    if is_empty(both):
        return Verdict(False, "Both sentences are lost.")
    if both.startswith(first[:-1]) and both.endswith(second[1:]) and both not in (first, second):
        return CONSISTENT
    in_first, in_second, in_both = _runs(first), _runs(second), _runs(both)
    own = in_first - in_second, in_second - in_first
    if output.has_no_content(item.third) or not all(own):
        return Verdict(None, "The neighbour's own translation is no guide.")
    found = [len(each & in_both) / len(each) for each in own]
    shorter, longer = sorted([length(first), length(second)])
    is_short = length(both) < longer + shorter / 2
    is_one_alone = max(Indel.normalized_similarity(each, both) for each in (first, second)) > NEARLY_EQUAL
    if is_short and (min(found) < LOST or (is_one_alone and min(found) < KEPT)):
        lacking = "first" if found[0] < found[1] else "second"
        return Verdict(False, f"The {lacking} sentence is lost.")
    if min(found) >= KEPT and not is_short:
        return CONSISTENT
    return Verdict(None, "Part of a sentence may be lost, or worded anew.")


def _runs(text: str) -> set[str]:
    """Return the runs of five characters, or of two in a script whose characters say more."""
    text, size = text.casefold(), 2 if length(text) > 2 * len(text) else 5
    return {text[start : start + size] for start in range(len(text) - size + 1)}


def neighbour_steady(item: Any, output: Output) -> Verdict:
    """Judge whether the sentence's own translation ends that of the line with its neighbour."""
    alone, both = map(tokens, output.of_pair(item))
    if not (alone and both):
        return Verdict(False, compared=("", "", 0))
    if both[-len(alone) :] != alone:
        return Verdict(False, compared=(" ".join(alone), " ".join(_last_sentence(both, alone)), 0))
    if not neighbour_carried(item, output).value:
        return Verdict(None, "The sentence stayed, but its neighbour may not have been translated.")
    return CONSISTENT


def _last_sentence(line: list[str], alone: list[str]) -> list[str]:
    """Return the end of a `line` that is most like a sentence's translation `alone`, capitals aside."""
    wanted, lower = [each.casefold() for each in alone], [each.casefold() for each in line]

    def unlikeness(start: int) -> tuple[int, bool]:  # in a tie, prefer a start after punctuation
        return Levenshtein.distance(lower[start:], wanted), start > 0 and is_word(line[start - 1])

    return line[min(range(max(len(line) - 2 * len(alone), 0), len(line)), key=unlikeness) :]


def _intact(item: Any, output: Output) -> Verdict:
    """Judge what no edit may damage: the placeholders and tags, and the numbers that were not edited."""
    # Beside a neighbour, the translations of the two sentences alone only show what the system can do.
    alone = [item.source, item.third] if item.third else []
    edited = numbers.edited_amounts(item, output) if item.condition == "number" else None
    halves = [(item.variant, alone or [item.source], edited and edited[1])]
    if not alone:
        halves.append((item.source, [item.variant], edited and edited[0]))
    verdicts = []
    for sentence, others, amount in halves:
        if lacking := placeholders(sentence) - placeholders(output.translations[sentence]):
            return Verdict(False, f"The placeholder {min(lacking)} is damaged or missing.")
        verdicts.append(numbers.other_numbers(sentence, others, output, amount))
    return _worst(*verdicts)


def _worst(*verdicts: Verdict) -> Verdict:
    """Return the first verdict that fails, or else the first that cannot tell."""
    return min(verdicts, key=lambda verdict: [False, None, True].index(verdict.value))


def _carried(item: Any, output: Output) -> Verdict:
    def rule(item: Any, output: Output) -> Verdict:
        return _worst(_CARRIED[item.condition](item, output), _intact(item, output))

    if item.condition == "negation" and not output.language.all_negations():
        return NO_LIST
    return pairs.judged_by_its_part(item, output, rule)


def _steady(item: Any, output: Output) -> Verdict:
    verdict = pairs.judged_by_its_part(item, output, _STEADY[item.condition])
    if verdict.value and UNKNOWN.search(output.translations[item.source]):
        return pairs.ONLY_UNKNOWN
    return verdict


def _test(name: str, title: str, measure: str, edits: dict[str, Rule], rule: Rule) -> Test:
    # The paper has no such test, so both sets of rules are the same.
    return Test(name, title, measure, tuple(edits), rule, rule, cluster="template", cell=("template",))


_CARRIED: dict[str, Rule] = {
    "number": numbers.carried,
    "name": names.carried,
    "negation": negation_carried,
    "neighbour": neighbour_carried,
}
_STEADY: dict[str, Rule] = {
    "number": number_steady,
    "name": names.steady,
    "spelling": pairs.same,
    "neighbour": neighbour_steady,
}
CARRIED = _test(
    "carried",
    "What came through",
    "did the change reach the translation? Higher is better",
    _CARRIED,
    _carried,
)
STEADY = _test(
    "steady", "What stayed", "did the rest of the translation stay? Higher is better", _STEADY, _steady
)
