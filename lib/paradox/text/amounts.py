"""The amounts in a text, each read as its language writes it: value, sign, scale word and currency.

How a language writes them comes from Unicode's CLDR, through Babel.
"""

import functools
import itertools
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

import regex
from babel import Locale, localedata
from babel.numbers import (
    NumberFormatError,
    format_decimal,
    get_currency_name,
    get_currency_symbol,
    get_group_symbol,
    get_territory_currencies,
    parse_decimal,
)
from babel.units import format_unit

from paradox.text.words import is_unspaced, without_placeholders

# A currency's name counts only for these and for the language's own, since others are common words.
MAIN_CURRENCIES = ("USD", "EUR", "GBP", "JPY", "CNY", "CHF", "INR", "RUB", "AUD", "CAD", "MXN")
IMPERIAL_UNITS = (
    "length-mile length-yard length-foot length-inch mass-stone mass-pound mass-ounce area-acre volume-pint "
    "area-square-mile area-square-foot volume-gallon speed-mile-per-hour temperature-fahrenheit angle-degree"
)
# A translator may change the unit: 90 minutes are 1.5 hours. These are the units' sizes, in seconds, months,
# metres, grams or litres. Only sizes are compared, so nothing checks that both units measure the same thing.
UNIT_SIZES = {
    "duration-second": "1",
    "duration-minute": "60",
    "duration-hour": "3600",
    "duration-day": "86400",
    "duration-week": "604800",
    "duration-month": "1",
    "duration-year": "12",
    "length-millimeter": "0.001",
    "length-centimeter": "0.01",
    "length-meter": "1",
    "length-kilometer": "1000",
    "mass-gram": "1",
    "mass-kilogram": "1000",
    "volume-milliliter": "0.001",
    "volume-liter": "1",
}
_ENGLISH_UNITS = {"hundred": "100", "dozen": "12", **dict.fromkeys(("cent", "cents", "pence", "p"), "0.01")}
_NOT_UNITS = ("", "in", "st")  # after a number, "in" and "st" seldom mean inches and stones
_COUNTS = (1, 2, 5, 1.5)  # which between them take each plural form of most languages
_PARTS_OF_MYRIADS = {"百": 100, "千": 1000, "백": 100}  # as in 5百万, which CLDR would write 500万
_ALSO_IN_ENGLISH = {"mn": 10**6, "mln": 10**6, "bln": 10**9}  # which CLDR does not list
_INFLECTS_FROM = 5  # letters. A shorter word must stand alone, or Spanish "mil" would be found in "millas"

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


@dataclass(frozen=True, eq=False)
class Conventions:
    """The marks and the words of one language. The words are in lower case."""

    locales: tuple[Locale, ...]  # the language's usual one first, and then those of its other countries
    scales: dict[str, int]  # the words that follow a number, such as "million"
    leading_scales: dict[str, int]  # those that precede it, as in Swahili
    currencies: dict[str, frozenset[str]]  # from a symbol, code or name to the codes that it may mean
    units: dict[str, Decimal | None]  # from a unit's word to its size, or to None for an imperial unit
    knows_scales: bool

    @functools.cache  # noqa: B019  (there is one for each language, and it lasts)
    def beside(self, other: "Conventions") -> "Conventions":
        """Add the words of an `other` language. A shared scale word keeps our meaning, as "Billion" must."""
        currencies = other.currencies | {
            word: codes | other.currencies.get(word, frozenset()) for word, codes in self.currencies.items()
        }
        return replace(self, scales=other.scales | self.scales, currencies=currencies)

    def scale(self, before: str, after: str) -> tuple[int, bool, str, str]:
        """Read the scale words around a number.

        Returns their product, whether they are a single letter, and the text before and after them.
        """
        product, read = 1, ""
        if found := self._leading_scale.search(before):
            product, before = self.leading_scales[found[1].lower()], before[: found.start()]
        # A second one multiplies the first, as in "5 thousand million" and "5千万".
        while (found := self._scale.match(after)) and (size := self.scales[found[1].lower()]) > product:
            product, read, after = product * size, read + found[1], after[found.end() :]
        return product, bool(regex.fullmatch(r"\p{Cased}", read)), before, after

    def currencies_beside(self, before: str, after: str) -> frozenset[str]:
        """Return the codes of the currency that stands just `before` a number, or just `after` it."""
        found = self._currency_before.search(before) or self._currency_after.match(after)
        return self.currencies[found[1].lower()] if found else frozenset()

    def currencies_in(self, text: str) -> set[str]:
        """Return the codes of all currencies that a text may mention."""
        return {code for found in self._currency.finditer(text) for code in self.currencies[found[1].lower()]}

    def unit_size(self, after: str) -> Decimal | None:
        """Return the size of the unit that stands just `after` a number. Without a unit, that is 1."""
        found = self._unit.match(after)
        return self.units[found[1].lower()] if found else Decimal(1)

    @functools.cached_property
    def _unit(self) -> regex.Pattern[str]:
        return regex.compile(rf"(?i)[ -]?{_any_of(self.units)}")

    @functools.cached_property
    def _scale(self) -> regex.Pattern[str]:
        return regex.compile(rf"(?i)[\s-]?{_any_of(self.scales)}\.?")

    @functools.cached_property
    def _leading_scale(self) -> regex.Pattern[str]:
        return regex.compile(rf"(?i)\b{_any_of(self.leading_scales)} ?$")

    @functools.cached_property
    def _currency(self) -> regex.Pattern[str]:
        return regex.compile(rf"(?i)(?:(?<!\p{{Cased}})|(?=\p{{Sc}})){_any_of(self.currencies)}")

    @functools.cached_property
    def _currency_before(self) -> regex.Pattern[str]:
        # A name may stand before another number, as in "5 euros 20 times". A symbol or a code does not.
        signs = [key for key, codes in self.currencies.items() if not key.isalpha() or key.upper() in codes]
        return regex.compile(rf"(?i)(?<!\d ?)(?:\b|(?=\p{{Sc}})){_any_of(signs)}\s?[-−]?$")

    @functools.cached_property
    def _currency_after(self) -> regex.Pattern[str]:
        between = r"(?:\p{Cased}{1,2}(?:[ '’-]|(?=\p{Sc})))??"  # as in "millones de euros" and "US-Dollar"
        return regex.compile(rf"(?i)(?:,[-–])?[\s-]?{between}{_any_of(self.currencies)}(?! ?\d)")


def _any_of(words: Iterable[str]) -> str:
    """Return a pattern with one group, for the longest of these words. A long one may have an ending."""
    choices = []
    for word in sorted(words, key=len, reverse=True):
        must_end = word[-1].isalpha() and len(word.split()[-1]) < _INFLECTS_FROM and not is_unspaced(word[-1])
        choices.append(regex.escape(word) + (r"(?!\p{L})" if must_end else ""))
    return rf"({'|'.join(choices) or '(?!)'})(?:(?<=\p{{Cased}})\p{{Cased}}*)?"


@functools.cache
def conventions(language: str) -> Conventions:
    """Look a language up by its ISO 639 code. One that CLDR lacks gets the marks of English, and no words."""
    names = sorted(name for name in localedata.locale_identifiers() if name.partition("_")[0] == language)
    locales = [Locale.parse(name) for name in names] or [Locale.parse("root")]
    by_marks: dict[str, Locale] = {}
    for locale in locales:
        by_marks.setdefault(format_decimal(1234567.5, locale=locale), locale)
    scales, leading_scales = _scales(locales)
    return Conventions(
        tuple(by_marks.values()),
        scales,
        leading_scales,
        _currencies(locales),
        _units(locales[0]),
        knows_scales=any(len(word) > 1 or not word.isascii() for word in scales | leading_scales),
    )


def _units(locale: Locale) -> dict[str, Decimal | None]:
    """Map each word for a unit to its size. An imperial unit has none, since translators round it."""
    is_english = locale.language == "en"
    spellings = ["en_US", "en_GB"] if is_english else [str(locale)]
    units = [*UNIT_SIZES, *IMPERIAL_UNITS.split()]
    sizes = {
        _without_number(format_unit(count, unit, length, locale=spelling)): UNIT_SIZES.get(unit)
        for spelling, unit, count in itertools.product(spellings, units, _COUNTS)
        for length in ("long", "short")
    }
    sizes |= _ENGLISH_UNITS if is_english else {}
    return {word: Decimal(size) if size else None for word, size in sizes.items() if word not in _NOT_UNITS}


def _without_number(text: str) -> str:
    return " ".join(regex.sub(r"[\d.,']|\p{Cf}", "", text).lower().split())


def _scales(locales: list[Locale]) -> tuple[dict[str, int], dict[str, int]]:
    """Read the words that follow and that precede a number, from such patterns as "00 million" for 10⁷."""
    following: dict[str, int] = {}
    leading: dict[str, int] = {}
    by_plural = [forms for locale in locales for forms in locale.compact_decimal_formats.values()]
    for size, form in (each for forms in by_plural for by_size in forms.values() for each in by_size.items()):
        if parts := regex.match("([^0;]*)(0+)([^;]*)", form.pattern):
            for words, word in ((leading, _without_number(parts[1])), (following, _without_number(parts[3]))):
                if word not in ("", "g", "l", "t"):  # these letters are far more often units
                    words.setdefault(word, int(size) // 10 ** (len(parts[2]) - 1))
    if 10_000 in following.values():  # a language that counts in myriads
        following |= _PARTS_OF_MYRIADS
    if locales[0].language == "en":
        following |= _ALSO_IN_ENGLISH
    return following, leading


def _currencies(locales: list[Locale]) -> dict[str, frozenset[str]]:
    """Return the codes that each symbol, code and name may stand for."""
    locale, found = locales[0], defaultdict(set)
    local = [
        code for each in locales[1:4] if each.territory for code in get_territory_currencies(each.territory)
    ]
    # Of "US dollar", we want the word that other currencies have too, whatever its ending.
    uses = Counter(word[:4] for name in locale.currencies.values() for word in _words(name))
    for code in (*MAIN_CURRENCIES, *local):
        for count in (None, *_COUNTS):
            words = _words(get_currency_name(code, count, locale))
            found[max(words, key=lambda word: (uses[word[:4]], -len(word)))].add(code)
        found[code.lower()].add(code)
    for code in map(str, locale.currencies):
        symbols = get_currency_symbol(code, locale) + get_currency_symbol(code, "en")
        for symbol in regex.findall(r"\p{Sc}", symbols):
            found[symbol].add(code)
    return {word: frozenset(codes) for word, codes in found.items()}


def _words(name: str) -> list[str]:
    return regex.findall(r"\w+", name.lower())


@dataclass(frozen=True)
class Amount:
    """A number in digits, with what belongs to it."""

    start: int
    text: str  # its digits and their marks
    values: frozenset[Decimal]  # all that it may mean, with its sign and scale: 3 pm is 3 or 15
    factor: int = 1  # of its sign and scale word
    currencies: frozenset[str] = frozenset()  # the codes that its symbol or name may stand for
    unit_size: Decimal | None = Decimal(1)  # such as 60 for minutes, or None for an imperial unit

    @property
    def is_imperial(self) -> bool:
        return self.unit_size is None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def groups(self) -> list[int]:
        """Its digits, group by group: 10.30 and 10:30 share them."""
        return [int(group) for group in regex.findall(r"\d+", self.text)]

    def converts_to(self, other: "Amount") -> bool:
        """Whether `other` is the same quantity in a different unit, as 1.5 hours is for 90 minutes."""
        size, other_size = self.unit_size, other.unit_size
        if size is None or other_size is None or size == other_size:
            return False
        return any(own * size == theirs * other_size for own in self.values for theirs in other.values)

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
    unit_size = words.unit_size(after_scale)
    return Amount(digits.start(), digits[0], frozenset(values), sign * scale, currencies, unit_size)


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
