"""A file of translations as tools leave it: plain, in subwords, or as the log of fairseq-generate."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from paradox.errors import InputError
from paradox.io.encodings import DECODED_TWICE
from paradox.io.files import read_lines
from paradox.text.sentences import fingerprint, normalise, unescape

_LOG_LINE = re.compile(r"([SHD])-(\d{1,9})(?:\t|$)")
_JOINER = re.compile(r"(?<=\S)@@(?: |$)| ?￭ ?|(?<=\S) ##(?=\w)")  # of BPE, OpenNMT and WordPiece
_TAG = re.compile(r"\[?[a-z]{2,3}_[A-Z][A-Za-z]{1,3}\]?|__[a-z]{2,3}__|</s>")  # that a logged source gained

logger = logging.getLogger(__name__)


def read_translations(path: Path, english: Sequence[str], source: object, optional: int = 0) -> list[str]:
    """Read a line for each of `english`, which the file `source` holds. The last `optional` may be absent."""
    lines = read_lines(path, encoding="")
    if any(_LOG_LINE.match(line) for line in lines[:2000]):
        lines = _from_log(lines, english, path, source)
    if len(lines) not in (len(english), len(english) - optional):
        if len(lines) < len(english) or any(line.strip() for line in lines[len(english) :]):
            raise InputError(
                f"{path} has {len(lines)} lines, but {source} has {len(english)}. "
                "Give one translation a line, in the same order, with an empty line for a missing one."
            )
        lines = lines[: len(english)]
    if len(lines) < len(english):
        logger.warning(
            "%s has %d lines and %s has %d, so it is taken to lack just the controls at the end.",
            *(path, len(lines), source, len(english)),
        )
    accented = [(number, line) for number, line in enumerate(lines, 1) if not line.isascii()]
    garbled = [number for number, line in accented if DECODED_TWICE.search(line)]
    if len(garbled) > len(accented) / 2:
        raise InputError(
            f"{path}, line {garbled[0]}: its accents are garbled, as when UTF-8 is opened as Windows-1252 "
            "and saved again. Give the file as the system wrote it."
        )
    return lines


def join_subwords(lines: Sequence[str]) -> list[str]:
    """Remove the marks of subwords. Those of SentencePiece and GPT-2 count only if most lines have them."""
    for mark, fewest in (("▁", 1), (" Ġ", 2)):  # each stands for a space, but Ġ is also a Maltese letter
        marked = [line for line in lines if mark in line and line.count(mark) >= fewest]
        if marked and len(marked) > sum(map(bool, lines)) / 2:
            return [line.replace(" ", "").replace(mark[-1], " ").strip() for line in lines]
    return [_JOINER.sub("", line) if "@@" in line or "￭" in line or "##" in line else line for line in lines]


def _from_log(lines: list[str], english: Sequence[str], path: Path, source: object) -> list[str]:
    """Put the translations in a fairseq log in order. It numbers S(ource), H(ypothesis) and D(etokenised)."""
    found: dict[str, dict[int, str]] = {"S": {}, "H": {}, "D": {}}
    for number, line in enumerate(lines, 1):
        if match := _LOG_LINE.match(line):
            kind, index, text = match[1], int(match[2]), line[match.end() :]
            if index >= len(english) or (kind == "S" and index in found["S"]):
                past = f"is past the {len(english)} lines of {source}"
                fault = "comes twice" if index < len(english) else past
                raise InputError(f"{path}, line {number}: {kind}-{index} {fault}. Give one log of that file.")
            # Of several hypotheses, the first is the best. Its score stands before it.
            found[kind].setdefault(index, text if kind == "S" else text.partition("\t")[2])
    best = found["H"] | found["D"]
    unspaced = all(" " not in text for text in found["D"].values()) and len(found["D"]) > 2
    if unspaced and all("▁" not in text for text in found["H"].values()):
        best = found["D"] | found["H"]  # subwords were joined twice, which took the spaces out of D
    if missing := [index for index in range(len(english)) if index not in best]:
        raise InputError(
            f"{path} is a fairseq log of {len(best)} sentences, but {source} has {len(english)}. It lacks "
            f"H-{', H-'.join(map(str, missing[:5]))}{' and more' if missing[5:] else ''}. "
            "Translate them all, without --skip-invalid-size-inputs-valid-test."
        )
    others = [index for index, text in found["S"].items() if not _same_source(text, english[index])]
    if len(others) > len(found["S"]) / 10:  # a few may have been normalised beyond recognition
        raise InputError(
            f"{path}: S-{min(others)} is not line {min(others) + 1} of {source}, and {len(others) - 1} more "
            "differ. It is the log of another export. Score it against that one."
        )
    return [best[index] for index in range(len(english))]


def _same_source(logged: str, sentence: str) -> bool:
    """Whether a logged source can be `sentence`, where <unk> stands for any text."""
    rest = fingerprint(sentence)
    for part in map(fingerprint, _TAG.sub("", unescape(normalise(logged))).split("<unk>")):
        if part not in rest:
            return False
        rest = rest[rest.index(part) + len(part) :]
    return True
