"""Small changes to a sentence that leave it sound. Each returns the variant, or None where it does not fit.

None needs a parser, so each keeps to the places where the words around it leave no doubt. The names are
Faker's (MIT licence), and the two spellings of a word breame's (Apache 2.0).
"""

import functools
import re
from collections.abc import Callable
from pathlib import Path
from random import Random

from paradox.io.files import read_json
from paradox.text.amounts import amounts

Edit = Callable[[str, Random], str | None]

_LISTS = read_json(Path(__file__).with_name("edits.json"), 1)
_WORDS = {name: set(words.split()) for name, words in _LISTS.items() if name != "format"}
CEILINGS = (12, 23, 28, 31, 59, 100)  # which a month, an hour, a day, a minute or a share must stay under
# What precedes digits that are no amount: those of A320, F-35, an address, or a World War.
_BEFORE_A_CODE = re.compile(r"(?:[A-Za-z_.,:/#@=]|[A-Z]-|(?:/|www\.)\S*|War )$")
COMMON_NAMES = 30  # of each kind, from which a new one is drawn


def _replaced(sentence: str, found: re.Match[str], new: str, group: int = 0) -> str:
    return sentence[: found.start(group)] + new + sentence[found.end(group) :]


def number(sentence: str, chance: Random, language: str = "en") -> str | None:
    """Put a number of the same form, which the sentence lacks, in the place of one that it has once."""
    found = amounts(sentence, language)
    for own in chance.sample(found, len(found)):
        before, after = sentence[: own.start], sentence[own.end :]
        others = {digits for each in found if each is not own for digits in (each.groups[0], *each.values)}
        is_code = _BEFORE_A_CODE.search(before) or re.match(r"/|[.,]\d", after)
        if is_code or not re.fullmatch(r"[0-9]\W?(?:[0-9]\W?)*", own.text) or others & own.values:
            continue
        for new in _nearby(own.text, after.startswith(("s", "'s")), chance):
            if re.search(r"\b[Aa]n? \W?$", before) and _takes_an(new) != _takes_an(own.text):
                continue
            variant = before + new + re.sub(r"^(st|nd|rd|th)\b", _ordinal_ending(new), after)
            changed = [each for each in amounts(variant, language) if each.start == own.start]
            if changed and changed[0].text == new and not changed[0].values & (others | own.values):
                return variant
    return None


def _nearby(old: str, is_decade: bool, chance: Random) -> list[str]:
    """Return numbers with the same digits and marks, first those with which nouns agree as with `old`."""
    is_year = re.fullmatch("1[5-9]..|20..", old) and not is_decade
    head = old if is_year or old == "10" else re.sub("[0., \xa0\u202f]*$", "", old)  # to stay round
    digits = re.sub(r"\D", "", head)
    if not digits or old == "1":  # no other number takes a singular
        return []
    ceiling = next((each for each in CEILINGS if _size(old) <= each), float("inf"))
    found = []
    steps = [-10, -3, -2, -1] if is_year else [-10, -3, -2, -1, 1, 2, 3, 10]  # the past stays past
    for step in chance.sample(steps, len(steps)):
        new = str(int(digits) + step).zfill(len(digits))
        has_the_form = new.isdigit() and len(new) == len(digits) and (new[0] == "0") == (old[0] == "0")
        if has_the_form and new[-1] != "0":
            rest = iter(new)
            found.append("".join(next(rest) if each.isdigit() else each for each in head) + old[len(head) :])
    found = [new for new in found if new != ("10" if is_decade else "1")]
    found = [new for new in found if (_size(new) <= ceiling or old == "100")]
    return sorted(found, key=lambda new: _plural_class(new) != _plural_class(old))


def _size(digits: str) -> int:
    """Return a number's whole part, taking a mark before three digits as that of thousands."""
    return int(re.split(r"\D", re.sub(r"\D(?=\d{3})", "", digits))[0])


def _plural_class(digits: str) -> str:
    """Many languages have one form of a noun after 21, another after 22 to 24, and a third after the rest."""
    if digits[-2:-1] == "1" or digits[-1] not in "1234":
        return "many"
    return "one" if digits[-1] == "1" else "few"


def _takes_an(digits: str) -> bool:
    return bool(re.match(r"8|1[18](\d\d)?(?!\d)", digits))


def _ordinal_ending(digits: str) -> str:
    return "th" if digits[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th")


@functools.cache
def _names() -> tuple[dict[str, str], dict[str, list[str]], set[str]]:
    """Return the kind of each first name, the commonest names of each kind, and those unsure alone."""
    from faker.providers.person import en_GB, en_US

    american, british = en_US.Provider, en_GB.Provider
    men = {*american.first_names_male, *british.first_names_male}
    women = {*american.first_names_female, *british.first_names_female}
    kinds = dict.fromkeys(men - women, "man") | dict.fromkeys(women - men, "woman")
    kinds = {name: kind for name, kind in kinds.items() if name not in _WORDS["surnames_that_come_first"]}
    shares = {"man": american.first_names_male, "woman": american.first_names_female}
    common = {}
    for kind, share in (shares | {"surname": american.last_names}).items():
        plain = [each for each in share if each not in _WORDS["not_always_names"]]
        # A surname such as Brown might be translated, and one in -s takes another genitive.
        plain = [each for each in plain if kinds.get(each) == kind or each.endswith(("son", "ez"))]
        by_share = sorted(plain, key=lambda each: -share[each])
        common[kind] = [each for each in by_share if not each.endswith("s")][:COMMON_NAMES]
    return kinds, common, {*_WORDS["not_always_names"], *american.last_names}


def name(sentence: str, chance: Random) -> str | None:
    """Change a first name for another of its gender, or the surname that follows a title."""
    kinds, common, unsure = _names()
    for own in re.finditer(r"(?<![\w'@#/.-])[A-Z][a-z]+(?='s\b|[^\w'@-]|$)", sentence):
        before = "".join(re.findall(r"(\w+)\.? $", sentence[: own.start()]))
        following = re.match(r"(?: [A-Z][\w'-]*)*", sentence[own.end() :])
        after = following[0].split() if following else []
        if before in _WORDS["titles"] and not after:
            kind = "surname"
        elif own[0] in kinds and (after or own[0] not in unsure):
            kind = kinds[own[0]]
        else:
            continue
        is_thing = before.lower() in ("the", "a", "an") or before in _WORDS["before_places"]
        is_thing |= before.lower() == "in" and not after
        if is_thing or _WORDS["not_surnames"].intersection(after) or sentence.count(own[0]) > 1:
            continue
        # French and Italian shorten a word before a vowel.
        others = [each for each in common[kind] if (each[0] in "AEIOUH") == (own[0][0] in "AEIOUH")]
        if others := [each for each in others if each[:2] != own[0][:2] and each not in sentence]:
            return _replaced(sentence, own, chance.choice(others))
    return None


@functools.cache
def _spellings() -> dict[str, str]:
    """Return the other side's spelling of each word that has one meaning."""
    from breame.spelling import BRITISH_ENGLISH_SPELLINGS as american

    # A rare British form, such as "connexion", is no spelling of the American word.
    usual = re.compile("our|is[aei]|yse|[bt]re|ence|ll|grey|ae|sceptic|plough|aluminium")
    british = {other: word for word, other in american.items() if usual.search(word)}
    return {word: other for word, other in (british | american).items() if word not in _WORDS["two_meanings"]}


_NEGATED = "do|does|did|is|are|was|were|has|have|had|would|could|should"
_ADVERBS = r"(?: (?:not|never|just|already|also|always|now|still|\w+ly))*"
_PARTICIPLE = rf"(?:\w+e[dn]|{'|'.join(sorted(_WORDS['participles']))})\b"
_PRONOUN = r"(?:I|you|he|she|it|we|they|there)\b"
_NO_QUESTION = rf"(?! {_PRONOUN})(?![^.!]*\?)"
_NO_POSSESSIVE = "(?<! on )(?<! of )(?<! in )(?<! to )"  # as in "on it's way"
_SUBJECT = r"(?:\bI|\b[Ww]e|\b[Tt]hey|\b[Ss]?[Hh]e|\bIt|\bYou)"
_CONTRACTIONS = [  # a pattern, and what takes the place of its group
    (rf"\b(?i:{_NEGATED}|need|must)(n't){_NO_QUESTION}", " not"),
    (rf"\b[Cc]an('t){_NO_QUESTION}", "not"),
    (rf"\b[Ww](on't){_NO_QUESTION}", "ill not"),
    (r"\bI('m)\b", " am"),
    (r"[a-zI]('re)\b", " are"),
    (r"[a-zI]('ve)\b", " have"),
    (r"[a-zI]('ll)\b", " will"),
    (rf"\b(?i:it|that|s?he|there|who|what)('s){_ADVERBS} (?:been|got|had)\b", " has"),
    (
        rf"{_NO_POSSESSIVE}\b(?i:it|that|s?he|there|here|what)('s) "
        rf"(?!{_PRONOUN})(?!(?:\w+ ){{0,2}}{_PARTICIPLE})",
        " is",
    ),
    (r"\b(?i:it|that|s?he|there|here)('s) (?:an?|the|no|\w+ing)\b", " is"),
    (rf"\b(?i:I|you|s?he|we|they)('d){_ADVERBS} (?:been|better|had)\b", " had"),
    (rf"\b(?i:I|you|s?he|it|we|they)('d){_ADVERBS} (?:be|have|like|love|rather|say)\b", " would"),
    (rf"\b(?:{_NEGATED.replace('has|have|had|', '')})( not) (?!only|just|to\b)", "n't"),
    (rf"\b(?:has|have|had)( not){_ADVERBS} {_PARTICIPLE}", "n't"),
    (r"\b[Cc]an(not)\b", "'t"),
    (r"\bw(ill not) (?!only|just)", "on't"),
    (r"\bI( am) (?!and|or|to\b)\w", "'m"),
    (rf"{_SUBJECT}( are) (?:an?|the|very|all|\w+ing)\b", "'re"),
    (rf"(?:{_SUBJECT}|That|There)( is) (?:an?|the|very|no|\w+ing)\b", "'s"),
    (rf"{_SUBJECT}( have){_ADVERBS} {_PARTICIPLE}", "'ve"),
    (rf"{_SUBJECT}( will) (?:be|have|get|go|see|do|make|take)\b", "'ll"),
]


def spelling(sentence: str, chance: Random) -> str | None:
    """Write a contraction out or make one, or spell a word as the other side of the Atlantic does."""
    variants = [
        _replaced(sentence, found, new, 1)
        for pattern, new in _CONTRACTIONS
        if (found := re.search(pattern, sentence))
    ]
    for found in re.finditer(r"(?<![\w/.@#])[a-z]{4,}(?![\w/@]|\.\w)", sentence):
        other = _spellings().get(found[0], "")
        if other and (other[0] in "aeiou") == (found[0][0] in "aeiou"):
            variants.append(_replaced(sentence, found, other))
    return chance.choice(variants) if variants else None


_IS_NEGATIVE = re.compile(r"(?i)n't\b|\b(?:not|cannot|no|never|no(?:r|ne|thing|body|where)|neither|hardly)\b")
# These stand only in a negative sentence, or only in a positive one.
_NEEDS_NOT = re.compile(
    r"(?i)\b(?:any\w*|ever|yet|either|n?or|at all|until|even|much|but|long|necessarily)\b"
)
_SHUNS_NOT = re.compile(
    r"(?i)\b(?:already|also|still|too|some\w*|rather|barely|scarcely|rarely|unless|until|whether|how|both)\b"
)
_NOT = re.compile(
    rf"\b(?:{_NEGATED}|am|will|can|must|may|might|\w+'(?:s|m|re|ve))( not|n't|(?<=can)not|(?<=can)'t)"
    r" (?!only|just|(?:an?|one) (?:single|bit)|sure|want|mind|care|\w+ly\b)(?=[a-z])"
)
_BEFORE_NOT = "and|or|to|that|in|now|just|only|then|very|even|indeed|almost|by|about|far|later|first|among"
_AUXILIARY = re.compile(
    r"\b(?!(?i:an?|the|his|her|its|my|our|your|their|of|at|free|good|political"
    r"|so|as|than|wh\w+|here|there|d|ll|to|may|might) )"
    rf"\w+ (is|are|was|were|will|would|could|should|must|(?:has|have|had)(?= {_PARTICIPLE}))"
    rf" (?!{_PRONOUN}|(?:{_BEFORE_NOT}|\w+ly)\b)(?=[a-z])"
)


def negation(sentence: str, chance: Random) -> str | None:
    """Take the only *not* away, or add one after the first auxiliary of a statement that has none."""
    negatives = len(_IS_NEGATIVE.findall(sentence))
    if "?" in sentence or negatives > 1:
        return None
    if not negatives:
        found = None if _SHUNS_NOT.search(sentence) else _AUXILIARY.search(sentence)
        return found and _replaced(sentence, found, f"{found[1]} not", 1)
    if _NEEDS_NOT.search(sentence):
        return None
    if found := re.search(r"\bw(on't) (?=[a-z])", sentence):
        return _replaced(sentence, found, "ill", 1)
    return (found := _NOT.search(sentence)) and _replaced(sentence, found, "", 1)
