"""From what a system put out to the translation in it. Only what is certainly no part of that is removed."""

import functools
import html
import itertools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from paradox.io.encodings import DECODED_TWICE
from paradox.io.translations import join_subwords
from paradox.text.sentences import fingerprint, most_sentences, plain_characters

_THINKING = "(?:think|thinking|thought|reasoning|analysis|scratchpad|seed:think)"
_REASONING = re.compile(
    # A chat template may have opened the block itself. One that never closes has no answer after it.
    rf"(?s)^.*(?:[<◁]/{_THINKING}[>▷]|\[/THINK\]|<\|channel\|>final<\|message\|>)"
    rf"|^\s*(?:[<◁]{_THINKING}[>▷]|\[THINK\]).*"
)
_TAG = r"(?:[a-z]{3}_[A-Z][a-z]{3}|\[?[a-z]{2}_[A-Z]{2}\]?|__[a-z]{2,3}__|>>\w{2,8}<<|<2\w{2,8}>)"
_MARKS = {
    "terminal colours": re.compile(r"\x1b\[[0-9;]*m"),
    "special tokens": re.compile(
        r"</?(?:s|pad|eos|bos|sep|cls|PAD|EOS|BOS|translation|answer|end_of_turn|extra_id_\d+)>"
        r"|<[|｜][^\s<>]{1,40}[|｜]>|\[(?:CLS|SEP|PAD|EOS)\]"
    ),
    "language tags": re.compile(rf"^\s*{_TAG}|(?<!\w){_TAG}\s*$"),
}
_IN_EVERY_MARK = re.compile(r"[>\]▷_\x1b]")  # and in every tag of reasoning
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,8});")
_FIELD_MARK = re.compile(r"\t|\|\|\|")
_NUMBER = re.compile(r"(?:\w+=)?(?:[-+\d.,]+(?:e[-+]?\d+)?|-?inf|nan)?")  # an id, a score, or a link as 0-1
_LINE_NUMBER = re.compile(r"^\s*\[?(\d{1,9})[.):\]] ")

# The layout of a chat reply.
_CODE_BLOCK = re.compile(r"(?s)```(?:\w*\n)?(.*?)```")
_INTRODUCTION = re.compile(r"^(?:.*!\s*\n)?.*:\**[ \r]*\n\s*(?=\S)")  # a line that ends in a colon
# A last paragraph in brackets, or all from a paragraph that is labelled as a note.
_NOTES = re.compile(r"(?s)(?<=\S)[ \r]*\n\s*\n[*_]*(?:\([^()]*\)[*_.]*$|\(?(?:Note|Explanation)\**:.*)")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')

# What may be more than a translation, or less. It is scored whole.
_DOUBTS = {
    "has several lines or fields": re.compile(r"\S\s*?(?:[\n\t]|\|\|\|)\s*\S"),
    "has a label": re.compile(r"^[^:]{0,60}\b(?:[Tt]ranslation|Dutch|German|French)\b[^:]{0,60}:"),
    "holds code or markup": re.compile(
        r"""^\[?\{\s*["']|\\u[0-9a-f]{4}|｟|<(?!unk>)/?[a-z_]{1,20}>|\*\*|```"""
    ),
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
    """Take reasoning, a model's marks and entities from each output. A mark that its source has too stays."""
    texts, removed, doubts = list(outputs), Counter[str](), {}
    unusual = [place for place, text in enumerate(texts) if not _PLAIN.fullmatch(text)]

    def apply(kind: str, step: Callable[[str, str], str], places: Sequence[int] = unusual) -> None:
        for place in places:
            if (text := step(texts[place], sources[place])) != texts[place]:
                texts[place] = text.strip()
                removed[kind] += 1

    marked = [place for place in unusual if _IN_EVERY_MARK.search(texts[place])]
    apply("reasoning", _without_reasoning, marked)
    for kind, marks in _MARKS.items():
        apply(kind, functools.partial(_without, marks), marked)
    if column := _only_column_of_text(texts, sources):
        removed["fields"], texts = sum(map(bool, column)), column
    if _are_numbered(texts, sources):
        apply("line numbers", lambda text, _: _LINE_NUMBER.sub("", text), range(len(texts)))
    for place, text in enumerate(join_subwords(texts)):
        if text != texts[place] and not re.search("@@|##|[▁Ġ￭]", sources[place]):
            texts[place] = text
            removed["subword marks"] += 1
    apply("entities", lambda text, _: _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text))
    apply("look-alike characters", lambda text, _: plain_characters(text))
    for place in unusual:
        for doubt, pattern in _DOUBTS.items():
            if pattern.search(texts[place].strip()) and not pattern.search(sources[place]):
                doubts[place] = doubt
        texts[place] = texts[place].replace("\n", " ")
    return Unwrapped(texts, dict(+removed), doubts)


def _without_reasoning(text: str, source: str) -> str:
    return text if _REASONING.search(source) else _REASONING.sub("", text)


def _without(marks: re.Pattern[str], text: str, source: str) -> str:
    return marks.sub(lambda mark: mark[0] if mark[0].strip() in source else "", text)


def _only_column_of_text(texts: Sequence[str], sources: Sequence[str]) -> list[str]:
    """If all lines are a table whose other columns hold only numbers or the sources, return that column."""
    if not all(_FIELD_MARK.search(text) for text in texts if text) or any(map(_FIELD_MARK.search, sources)):
        return []

    def has_text(column: Sequence[str]) -> bool:
        cells = [(cell, source) for cell, source in zip(column, sources, strict=True) if cell.strip()]
        is_echo = all(fingerprint(cell) == fingerprint(source) for cell, source in cells)
        return not (is_echo or all(_NUMBER.fullmatch(word) for cell, _ in cells for word in cell.split()))

    columns = list(filter(has_text, itertools.zip_longest(*map(_FIELD_MARK.split, texts), fillvalue="")))
    return [cell.strip() for cell in columns[0]] if len(columns) == 1 else []


def _are_numbered(texts: Sequence[str], sources: Sequence[str]) -> bool:
    """Whether ten or more lines all start with a rising number, and no source with a digit."""
    numbers = []
    for text, source in zip(texts, sources, strict=False):
        if not (start := _LINE_NUMBER.match(text)) or source[:1].isdigit():
            return False
        numbers.append(int(start[1]))
    return len(numbers) >= 10 and numbers == sorted(set(numbers))


def from_chat(reply: str, source: str) -> str:
    """Return a chat model's reply without what its own layout sets apart from the translation.

    A remark that shares a paragraph with the translation may be part of it, and stays.
    """
    reply = _without_reasoning(reply, source).strip()
    if "`" not in source and len(blocks := _CODE_BLOCK.findall(reply)) == 1:
        reply = blocks[0].strip()
    # "Dear Ana," may rightly become a line that ends in a colon.
    if (start := _INTRODUCTION.match(reply)) and (
        not re.search(r"[^\w\s'’]\s|[-–—(]", source) or ("ranslat" in start[0] and "ranslat" not in source)
    ):
        reply = reply[start.end() :]
    if not re.search(r"[:(\[*]", source) and most_sentences(source) == 1:  # or a note may translate a part
        reply = _NOTES.sub("", reply)
    if "*" not in source and (bold := _BOLD.fullmatch(reply)):
        reply = bold[1]
    if not re.search(r"""["“”«»‘]|^'""", source) and (quoted := _QUOTED.fullmatch(reply)):
        reply = quoted[1]
    return reply.strip()
