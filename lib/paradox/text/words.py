"""Words, case and length in any script, by Unicode's properties."""

import functools
import itertools
import re
from collections import Counter

import regex
from rapidfuzz.distance import Postfix, Prefix

from paradox.text.sentences import normalise, unescape

# These scripts have no spaces, so each of their characters stands alone.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
# Of a word between spaces. `regex` counts marks and joiners in, and is twice as fast with a-z in front.
LETTER = rf"[a-z[\w--[{_UNSPACED}]]]"
_TOKEN = regex.compile(rf"(?V1){LETTER}+|\S\p{{M}}*")
_LATIN_TOKEN = re.compile(r"\w+|\S")  # the same for Latin-1, and three times as fast
_WIDE = regex.compile(r"[\p{East_Asian_Width=Wide}\p{East_Asian_Width=Fullwidth}]")
_DOTLESS_I = ("tr", "az", "crh", "gag")  # where the capital of ı is I, and that of i is İ
_ANY_LETTER = re.compile(r"[^\W_]")
# What fairseq, BERT, SentencePiece, OpenNMT and Nematus write for a word that they lack.
UNKNOWN = re.compile(r"[<\[｟] ?(?i:unk(?:nown)?) ?[>\]｠]|\bUNK\b|@@UNKNOWN@@|[⁇\ufffd]")

_PLACEHOLDER = re.compile(
    r"\$?\{\{? ?[\w.:!]* ?\}?\}"  # {days}, {{ name }} and ${user}
    r"|(?<!\d)%(?:\d+\$|\(\w+\))?[-+#]?\d*(?:\.\d+)?l{0,2}[sdif@](?![a-z])"  # of printf
    r"|(?<!\d)%\d\b"  # of Qt
    r"|(</?[A-Za-z][\w:-]*)(?: [^<>]*)?/?>"  # a tag, whose attributes may be translated
)


def tokens(text: str) -> list[str]:
    """Cut into words and single marks. Text that Moses has tokenised gives the same."""
    if text.isascii() or (text.isprintable() and max(text) <= "ÿ"):
        return _LATIN_TOKEN.findall(unescape(text))
    return _TOKEN.findall(normalise(unescape(text)))


def is_word(token: str) -> bool:
    """Whether a token is no punctuation."""
    return token[0].isalnum()


def is_unspaced(token: str) -> bool:
    """Whether it is a character of a script without spaces."""
    return not token.isascii() and bool(regex.match(f"[{_UNSPACED}]", token))


def is_empty(text: str) -> bool:
    """Whether it has no letter or digit."""
    return not (text[:1].isalnum() or _ANY_LETTER.search(text))


def lowered(text: str, language: str) -> str:
    """Put text in lower case, as the language does."""
    if language in _DOTLESS_I:
        text = text.replace("I", "ı").replace("İ", "i")
    return text.lower()


def folded(text: str, language: str) -> str:
    """Remove case, and with it the difference between ß and ss."""
    return lowered(text, language).casefold()


def length(text: str) -> int:
    """Count characters. A wide one, as in Chinese, says about as much as three letters."""
    if text.isascii() or max(text) <= "ÿ":
        return len(text)
    return len(text) + 2 * len(_WIDE.findall(text))


def differing(first: list[str], second: list[str]) -> tuple[list[str], list[str], list[str], list[str]]:
    """Return the start that two lists share, what then follows in each, and the end that they share."""
    start = Prefix.similarity(first, second)
    end = Postfix.similarity(first[start:], second[start:])
    first_end, second_end = len(first) - end, len(second) - end
    return first[:start], first[start:first_end], second[start:second_end], first[first_end:]


def unshared(first: str, second: str) -> tuple[str, str]:
    """Return both texts without the whole words that they share at their start and at their end."""
    start = first.rfind(" ", 0, Prefix.similarity(first, second)) + 1
    first, second = first[start:], second[start:]
    shared_end = first[len(first) - Postfix.similarity(first, second) :]
    end = len(shared_end.partition(" ")[2])
    return first[: len(first) - end], second[: len(second) - end]


def phrase_pattern(phrase: str, before: str = "", after: str = "") -> str:
    """Return a pattern for `regex` that finds whole words, with any spacing around their punctuation.

    `before` and `after` are patterns for what the first and last word may have attached.
    """
    parts = tokens(phrase)
    body = regex.escape(parts[0])
    for last, this in itertools.pairwise(parts):
        is_gap = is_word(last) and is_word(this) and not (is_unspaced(last) or is_unspaced(this))
        body += (r"[\s-]+" if is_gap else r"\s*") + regex.escape(this)
    start = "" if is_unspaced(parts[0]) else f"(?<!{LETTER}){before}"
    runs_on = is_unspaced(parts[-1]) or not is_word(parts[-1])  # as "parce qu'" does into "il"
    end = "" if runs_on else f"{after}(?!{LETTER})"
    return start + body + end


@functools.lru_cache(1024)
def any_of(phrases: tuple[str, ...]) -> regex.Pattern[str]:
    """Return a pattern that finds the longest of these phrases, in any case."""
    longest_first = sorted(phrases, key=len, reverse=True)
    return regex.compile("(?iV1)" + "|".join(map(phrase_pattern, longest_first)))


def placeholders(text: str) -> Counter[str]:
    """Count each placeholder and tag."""
    return Counter(f"{found[1]}>" if found[1] else found[0] for found in _PLACEHOLDER.finditer(text))


def without_placeholders(text: str) -> str:
    """Put as many underscores in the place of each, so that the rest of the text stays where it is."""
    return _PLACEHOLDER.sub(lambda found: "_" * len(found[0]), text)
