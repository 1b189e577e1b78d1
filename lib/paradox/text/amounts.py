"""The amounts in a text, each read as its language writes it: value, sign, scale word and currency."""

import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal

import regex
from babel.numbers import NumberFormatError, get_group_symbol, parse_decimal

from paradox.text.locales import Conventions, conventions
from paradox.text.words import without_placeholders

# Digits of any script, with the marks between them. Only Babel says what such a run is worth.
_RUN = regex.compile(r"\d+(?:[.,٫]\d+|['’\p{Zs}٬،]\d{3}(?!\d))*")
_SPACING = regex.compile(r"['’\p{Zs}٬،]")  # which can only group thousands
_MINUS_SIGN = r"(?<![^\s(\[\p{Sc}\p{Lo}])(?<!\d[%°]?\s)[-−–]\p{Sc}?"  # and not the dash of a range
_MINUS_WORD = r"(?<!\b(?:au|du|al|ao|lo|pelo|ou?) )\b(?:min|minus|menos?|moins|минус) "  # not "at least"
_MINUS = regex.compile(rf"(?i)(?:{_MINUS_SIGN}|{_MINUS_WORD})$")
# These are one number, however badly grouped, and no list of two: 2012.500 and 2012 000.
_BADLY_GROUPED = regex.compile(r"\d{4,}(?:[.,]\d{3}|\D0\d\d)+")
_HALF_DAY = regex.compile(r"(?i)(?:[.:]\d\d)? ?([ap])\.?m\b")
_TO = regex.compile(r" ?(?:[-–]|\w{1,3} )\W{0,2}")  # between the two ends of a range
_LONGEST = 24  # characters of a number. Babel fails on one of 28 digits
_NEARBY = 30  # characters to each side, in which a scale word or a currency may stand


@dataclass(frozen=True)
class Amount:
    """A number in digits, with what belongs to it."""

    start: int
    text: str  # its digits and their marks
    values: frozenset[Decimal]  # all that it may mean, with its sign and scale: 3 pm is 3 or 15
    factor: int = 1  # of its sign and scale word
    currencies: frozenset[str] = frozenset()  # the codes that its symbol or name may stand for
    is_imperial: bool = False  # so that a translator may convert it

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def groups(self) -> list[int]:
        """Its digits, group by group: 10.30 and 10:30 share them."""
        return [int(group) for group in regex.findall(r"\d+", self.text)]

    def equals(self, other: "Amount") -> bool:
        """Whether both may have one value, and no currency tells them apart."""
        has_other_currency = self.currencies and other.currencies and not self.currencies & other.currencies
        return bool(self.values & other.values) and not has_other_currency


def amounts(text: str, language: str, source: str = "", source_language: str = "en") -> list[Amount]:
    """Return the amounts in `text`. A translation may keep the notation and the words of its `source`."""
    text, found = without_placeholders(text), []
    own, theirs = conventions(language), conventions(source_language)
    words = own.beside(theirs) if source else own
    for run in _RUN.finditer(text):
        if len(run[0]) > _LONGEST:  # as where a model runs on. It has no value, so it equals no other amount
            found.append(Amount(run.start(), run[0][:_LONGEST], frozenset()))
            continue
        is_time = bool(regex.fullmatch(r"\d\d?\.\d\d", run[0]) and _HALF_DAY.match(text, run.end()))
        value = None if is_time else number(run[0], own)
        if value is None and not is_time and run[0] in source:
            value = number(run[0], theirs)
        if value is not None:
            found.append(_amount(text, run, value, words))
        else:  # a date, a time or a list
            pieces = regex.finditer(r"\d+", text, pos=run.start(), endpos=run.end())
            found += [_amount(text, piece, Decimal(int(piece[0])), words) for piece in pieces]
    return _with_shared_scales(found, text, words)


def number(digits: str, language: Conventions) -> Decimal | None:
    """Read digits with the language's marks for thousands and decimals. None if they do not fit those."""
    plain = "".join(str(unicodedata.decimal(each, each)) for each in digits)
    if plain.isdecimal():
        return Decimal(plain)
    whole, mark, decimals = plain.partition("٫")
    for locale in language.locales:
        group = get_group_symbol(locale)
        try:
            value = parse_decimal(_SPACING.sub(group, whole), locale, strict=True)
        except NumberFormatError:
            if _BADLY_GROUPED.fullmatch(plain):
                return Decimal(regex.sub(r"\D", "", plain))
            continue
        return value + Decimal(f"0.{decimals}") if mark and decimals.isdecimal() else value
    return None


def _amount(text: str, digits: regex.Match[str], value: Decimal, words: Conventions) -> Amount:
    """Read what stands around some `digits` of the text, whose own `value` is known."""
    before, after = text[max(digits.start() - _NEARBY, 0) : digits.start()], text[digits.end() :][:_NEARBY]
    scale, is_one_letter, before_scale, after_scale = words.scale(before, after)
    currencies = words.currencies_beside(before_scale, after_scale)
    sign = -1 if _MINUS.search(before) else 1
    values = {sign * value * scale}
    if is_one_letter and not currencies:  # 5m may be metres
        values.add(sign * value)
    if (half_day := _HALF_DAY.match(after)) and not regex.search(r"\d[.:]$", before):
        values = set() if value > 12 else {value, value % 12 + (12 if half_day[1] in "pP" else 0)}
    if regex.match("'?s\\b", after) and value % 10 == 0:  # a decade, such as the 80s or the 1980s
        values |= {value % 100, 1900 + value % 100}
    if len(digits[0]) == 2 and (year := regex.search(r"\b(\d\d)\d\d[-–/]$", before)):  # as in 1971-87
        values.add(int(year[1]) * 100 + value)
    is_imperial = words.is_imperial(after_scale)
    return Amount(digits.start(), digits[0], frozenset(values), sign * scale, currencies, is_imperial)


def _with_shared_scales(found: list[Amount], text: str, words: Conventions) -> list[Amount]:
    """Read "3万5000" as one amount, and let the 2 in "2 to 3 million" be millions too."""
    joined: list[Amount] = []
    for amount in found:
        last = joined[-1] if joined else None
        between = text[last.end : amount.start] if last else ""
        if last and abs(last.factor) > abs(amount.factor) and between in words.scales:
            sums = frozenset(a + b for a in last.values for b in amount.values)
            joined[-1] = replace(amount, start=last.start, text=text[last.start : amount.end], values=sums)
            continue
        if last and last.factor == 1 and amount.factor > 1 and _TO.fullmatch(between):
            joined[-1] = replace(last, values=last.values | {each * amount.factor for each in last.values})
        joined.append(amount)
    return joined
