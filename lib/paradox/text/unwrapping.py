"""From what a system put out to the translation in it. Files, commands, servers and models all come here."""

import html
import itertools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from paradox.text.characters import plain_characters
from paradox.text.encodings import DECODED_TWICE
from paradox.text.sentences import fingerprint
from paradox.text.translations import join_subwords

_THINKING = "(?:think|thinking|thought|reasoning|analysis|scratchpad)"
_REASONING = re.compile(
    # A chat template may have opened the block itself. One that never closes has no answer after it.
    rf"(?is)^.*(?:[<\[◁]/{_THINKING}[>\]▷]|<\|channel\|>final<\|message\|>)|[<\[◁]{_THINKING}[>\]▷].*"
)
_SPECIAL_TOKEN = re.compile(
    r"</?(?:s|pad|eos|bos|sep|cls|PAD|EOS|BOS|translation|answer|end_of_turn|extra_id_\d+)>"
    r"|<[|｜][^\s<>]{1,40}[|｜]>|\[(?:CLS|SEP|PAD|EOS)\]"
)
_TAG = r"(?:[a-z]{3}_[A-Z][a-z]{3}|\[?[a-z]{2}_[A-Z]{2}\]?|__[a-z]{2,3}__|>>\w{2,8}<<|<2\w{2,8}>)"
_LANGUAGE_TAG = re.compile(rf"^\s*{_TAG}|{_TAG}\s*$")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_FIELD_MARK = re.compile(r"\t|\|\|\|")
_NUMBER = re.compile(r"(?:\w+=)?(?:[-+\d.,]+(?:e[-+]?\d+)?|-?inf|nan)?")  # an id, a score, or a link as 0-1
_LINE_NUMBER = re.compile(r"\s*\[?(\d{1,9})[.):\]]? +")
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,8});")
_TRANSLATION = r"(?:translat|vertaling|übersetzung|traduction)"
_LANGUAGE = r"(?:dutch|german|french|nederlands|deutsch|français)"
_PREFACE = re.compile(
    rf"(?i)^[^\w{{]{{0,4}}(?:(?:sure|certainly|of course|okay)[,.!]\s+)?"
    rf"[^:\n.{{]{{0,60}}(?:{_TRANSLATION}[^:\n]{{0,60}}|{_LANGUAGE}\**):[*\s]*"
)
_POSTSCRIPT = re.compile(
    r"(?s)(?<=\S)\s+[(\[*_]*(?:(?:(?:Translator's n|N)ote|N\.?B\.?|Explanation|Literal(?:ly| translation)"
    r"|Alternative(?:ly)?|Opmerking|Let op|Toelichting|Anmerkung|Hinweis)\**:|Let me know |I hope th).*"
)
_MARKUP = re.compile(r"(?s)(?:```\w*\n|```|\*\*)(.*?)(?:```|\*\*)")
_QUOTED = re.compile(r'["“„«](.*)["”“»]')
_WRAPPED_SHARE = 0.2  # of the lines. Rarer quotation marks are the translator's own, and count

# What may be more than a translation, or less, and cannot be mended.
_DOUBTS = {
    "has several lines or fields": re.compile(r"\S\s*?(?:[\n\t]|\|\|\|)\s*\S"),
    "holds code or markup": re.compile(r"""^\s*\[?\{\s*["']|\\u[0-9a-f]{4}|｟|<(?!unk>)/?[a-z_]{1,20}>"""),
    "has garbled accents": re.compile(f"{DECODED_TWICE.pattern}|\ufffd"),
}
_PLAIN = re.compile(r"[0-9A-Za-zÀ-ÂÄ-ÖØ-öø-ÿ ,.'\"?!;()%$-]*")  # most lines are, and skip all steps


@dataclass(frozen=True)
class Unwrapped:
    """The translations, and what was around them."""

    translations: list[str]
    removed: dict[str, int]  # for each kind of thing, from how many lines
    doubts: dict[int, str]  # by a line's place: what is left in it that may not belong


def unwrap(outputs: Sequence[str], sources: Sequence[str]) -> Unwrapped:
    """Take from each output all that is not the translation of its source."""
    texts, removed, doubts = list(outputs), Counter[str](), {}

    def apply(kind: str, step: Callable[[str, str], str], places: Sequence[int]) -> None:
        for place in places:
            if (text := step(texts[place], sources[place])) != texts[place]:
                texts[place] = text.strip()
                removed[kind] += 1

    unusual = [place for place, text in enumerate(texts) if not _PLAIN.fullmatch(text)]
    apply("terminal colours", lambda text, _: _COLOUR.sub("", text), unusual)
    apply("reasoning", _without_reasoning, unusual)
    apply("fields", _without_fields, unusual)
    apply("special tokens", _without_special_tokens, unusual)
    apply("language tags", _without_tags, unusual)
    if _are_numbered(texts):
        apply("line numbers", _without_number, range(len(texts)))
    joined = join_subwords(texts)
    removed["subword marks"], texts = sum(map(str.__ne__, texts, joined)), joined
    apply("entities", _without_entities, unusual)
    apply("remarks", _without_remarks, unusual)
    quoted = [place for place, text in enumerate(texts) if text.startswith(('"', "“", "„", "«"))]
    if len(quoted) > _WRAPPED_SHARE * len(texts):
        apply("quotation marks", _without_quotes, quoted)
    apply("look-alike characters", lambda text, _: plain_characters(text), unusual)
    for place in unusual:
        for doubt, pattern in _DOUBTS.items():
            if pattern.search(texts[place].strip()) and not pattern.search(sources[place]):
                doubts[place] = doubt
        texts[place] = texts[place].replace("\n", " ")
    return Unwrapped(texts, dict(+removed), doubts)


def _without_reasoning(text: str, _: str) -> str:
    return _REASONING.sub("", text) if ">" in text or "]" in text or "▷" in text else text


def _without_fields(text: str, source: str) -> str:
    """Drop the fields that are numbers, and then one that repeats the source."""
    fields = _FIELD_MARK.split(text)
    if len(fields) == 1 or "|||" in source:
        return text
    kept = [field for field in fields if not all(map(_NUMBER.fullmatch, field.split()))]
    kept = [field for field in kept if fingerprint(field) != fingerprint(source)] or kept[:1]
    return "\t".join(kept) if len(kept) < len(fields) else text


def _without_special_tokens(text: str, source: str) -> str:
    return _SPECIAL_TOKEN.sub(lambda token: token[0] if token[0] in source else "", text)


def _without_tags(text: str, source: str) -> str:
    if "_" not in text and "<" not in text:
        return text
    return _LANGUAGE_TAG.sub(lambda tag: tag[0] if tag[0].strip() in source else "", text)


def _are_numbered(texts: Sequence[str]) -> bool:
    """Whether most lines start with a number that is one more than the line before has."""
    starts = [_LINE_NUMBER.match(text) for text in texts[:200]]
    numbers = [int(start[1]) if start else -1 for start in starts]
    return sum(this == last + 1 > 1 for last, this in itertools.pairwise(numbers)) > len(numbers) / 2


def _without_number(text: str, _: str) -> str:
    return text[number.end() :] if (number := _LINE_NUMBER.match(text)) else text


def _without_entities(text: str, _: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)


def _without_remarks(text: str, source: str) -> str:
    """Drop a chat model's preface, postscript and Markdown, unless the source may have asked for them."""
    bare = text
    if ":" not in source:
        if ":" in text and not re.search(f"{_TRANSLATION}|{_LANGUAGE}", source.lower()):
            bare = _PREFACE.sub("", bare, 1)
        bare = _POSTSCRIPT.sub("", bare)
    if "**" not in source and "`" not in source:
        bare = _MARKUP.sub(r"\1", bare)
    return text if bare == text else _without_quotes(bare.strip(), source)


def _without_quotes(text: str, source: str) -> str:
    quoted = _QUOTED.fullmatch(text.strip())
    return quoted[1] if quoted and not source.startswith(('"', "“", "'", "‘")) else text
