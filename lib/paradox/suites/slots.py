"""Slots in the user's own sentences, such as {person}, which their own words or the grammar's fill."""

import functools
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random

from paradox.errors import InputError, did_you_mean, is_text
from paradox.suites import grammar
from paradox.text.sentences import normalise, plain_characters

Slot = tuple[str, int]  # a word class, and the number of primes

Lists = dict[str, tuple[str, ...]]  # the words of each class
_ALIASES = {"person": "people_sg", "people": "people_pl"}
# Words that take "an": not "one", "euro" or "unicorn", but "hour" and "uncle".
_STARTS_WITH_A_VOWEL = re.compile(r"(?i)(?!one\b|once|eu|ewe|u[^aeiou][aeiou])[aeiou]|hour|hono|hones|heir")
_PRIMES = "'’‘′"  # a spreadsheet curls an apostrophe
# A doubled brace, or a slot with any article before it.
_SLOT = re.compile(
    rf"\{{\{{|\}}\}}|(?P<article>\b[Aa]n? )?\{{ *(?P<name>[^{{}}{_PRIMES}]*)(?P<primes>[{_PRIMES}]*) *\}}"
)


def word_lists(own: Mapping[str, Iterable[str]] | None = None) -> Lists:
    """Return the words for each slot: the grammar's classes, and the user's `own`."""
    lists = {name.lower(): tuple(words) for name, words in grammar.vocabulary().items()}
    if not isinstance(own, Mapping | None):
        raise InputError(f'slots must be a dict, such as {{"animal": ["dog", "cat"]}}; found {own!r}.')
    for name, given in (own or {}).items():
        words = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else []
        if not (isinstance(name, str) and re.fullmatch(r"\w+(?: \w+)*", name)):
            raise InputError(f"A slot's name must be of letters and digits; found {name!r}.")
        if not (words and all(map(is_text, words))):
            raise InputError(f"The slot {name} needs a list of words, each of them text; found {given!r}.")
        words = sorted(words) if isinstance(given, set | frozenset) else words  # so that a seed repeats
        lists[name.lower()] = tuple(dict.fromkeys(plain_characters(normalise(word)) for word in words))
    return lists


def slots_in(sentences: Sequence[str], lists: Lists) -> list[Slot]:
    """Return the distinct slots of a row's sentences, in the order of their first use."""
    slots: list[Slot] = []
    for sentence in sentences:
        if "{" not in sentence and "}" not in sentence:
            continue
        if re.search("[{}]", _SLOT.sub("", sentence)):
            raise InputError("a brace has no partner. Write a slot as {person}, and a brace as {{ or }}.")
        slots += [_slot(match, lists) for match in _SLOT.finditer(sentence) if match["name"] is not None]
    return list(dict.fromkeys(slots))


def fillings(slots: Sequence[Slot], lists: Lists) -> int:
    """Count the ways to fill the slots, where those of one class get different words."""
    ways = 1
    for word_class, wanted in Counter(word_class for word_class, _ in slots).items():
        words = len(lists[word_class])
        if wanted > words:
            raise InputError(f"it needs {wanted} different words for {{{word_class}}}, of {words}.")
        ways *= math.perm(words, wanted)
    return ways


def fill(
    sentences: Sequence[str], slots: Sequence[Slot], lists: Lists, size: int, seed: int
) -> Iterator[list[str]]:
    """Yield the sentences in `size` different fillings, or in all if there are fewer."""
    if not slots:
        yield [sentence.replace("{{", "{").replace("}}", "}") for sentence in sentences]
        return
    spelt = {name.lower(): name for name in grammar.vocabulary()}  # the seed has the grammar's own capitals
    named = [(spelt.get(word_class, word_class), primes) for word_class, primes in slots]
    random = Random(f"{seed} {named} {[_SLOT.sub('', sentence) for sentence in sentences]}")
    size = min(size, fillings(slots, lists))
    seen: set[tuple[str, ...]] = set()
    while len(seen) < size:
        words: dict[Slot, str] = {}
        for slot in slots:
            taken = [word for (word_class, _), word in words.items() if word_class == slot[0]]
            words[slot] = random.choice([word for word in lists[slot[0]] if word not in taken])
        if (filling := tuple(words.values())) not in seen:
            seen.add(filling)
            yield [_SLOT.sub(functools.partial(_filled, words, lists), sentence) for sentence in sentences]


def _slot(match: re.Match[str], lists: Lists) -> Slot:
    name = match["name"].strip().lower()
    if name not in lists and name not in _ALIASES:
        known = list(_ALIASES | lists)
        hint = did_you_mean(name, known) or f" The slots are {', '.join(known)}."
        raise InputError(
            f"there is no slot {{{match['name'][:40]}}}.{hint} Write a mere brace as {{{{ or }}}}."
        )
    return name if name in lists else _ALIASES[name], len(match["primes"])


def _filled(words: dict[Slot, str], lists: Lists, match: re.Match[str]) -> str:
    if match["name"] is None:
        return match[0][0]
    word = words[_slot(match, lists)]
    if match["name"][0].isupper() or (match.start() == 0 and not match["article"]):
        word = word[0].upper() + word[1:]
    if match["article"]:
        return f"{match['article'][0]}{'n' if _STARTS_WITH_A_VOWEL.match(word) else ''} {word}"
    return word
