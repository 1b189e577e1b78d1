"""Numbers in digits, in the notations of any language."""

import itertools
import re
from decimal import Decimal

# One that stands for an amount, a date or a rank, and is no part of a name such as A320 or F-35.
NUMBER = re.compile(
    r"(?<![A-Za-z0-9_.,:/#@=])(?<![A-Z]-)"
    r"(?:[0-9]{1,3}(?:[ \xa0\u202f][0-9]{3})+(?![0-9])|[0-9]+)(?:[.,][0-9]+)*"
)
_RUN = re.compile(r"\d+(?:[.,'’ \xa0\u202f\u2009٫٬]\d+){0,8}")  # \d is a digit of any script
_DECIMAL_MARKS = ".,٫"


def value(number: str) -> Decimal:
    """Read what `NUMBER` found. A mark is a decimal one unless three digits follow it."""
    *whole, last = re.findall("[0-9]+", number)
    if not whole or (len(last) == 3 and int(whole[0])):
        return Decimal("".join([*whole, last]))
    return Decimal(f"{''.join(whole)}.{last}")


def readings(text: str) -> set[Decimal]:
    """Return each value that some digits of `text` may stand for: in 1.250, 1, 250, 1250 and 1.25."""
    found = set()
    for run in _RUN.findall(text):
        groups, marks = re.findall(r"\d+", run), re.findall(r"\D", run)
        for first, last in itertools.combinations_with_replacement(range(len(groups)), 2):
            own = groups[first : last + 1]
            if len(own) == 1 or len(own[-1]) == 3:
                found.add(Decimal("".join(own)))
            if len(own) > 1 and marks[last - 1] in _DECIMAL_MARKS:
                found.add(Decimal(f"{''.join(own[:-1])}.{own[-1]}"))
    return found


def significant(number: Decimal) -> tuple[int, ...]:
    """Return its digits without the zeros at either end, which 25,000 shares with 2.5万."""
    return number.normalize().as_tuple().digits
