"""The public text that the project reads: the paper's suite, parallel corpora, and published output."""

import csv
import io
import zipfile
from collections.abc import Mapping

from paradox.errors import InputError
from paradox.io.download import catalogue, fetch, fetch_file
from paradox.io.files import split_lines
from paradox.text.sentences import draw, fingerprint, standardise

HELD_OUT_SHARE = 0.2


def release() -> dict[str, bytes]:
    """Fetch the suite's files, by their path in the authors' layout."""
    return fetch(catalogue()["paper-suite"])


def aligned(files: Mapping[str, bytes], *names: str) -> list[tuple[str, ...]]:
    """Return the lines of sibling files, side by side."""
    if missing := [name for name in names if name not in files]:
        raise InputError(f"{missing[0]} is missing. These files belong together: {', '.join(names)}.")
    columns = [split_lines(files[name], name) for name in names]
    if len({len(column) for column in columns}) > 1:
        counts = ", ".join(f"{name} has {len(lines)}" for name, lines in zip(names, columns, strict=True))
        raise InputError(f"Sibling files must have equally many lines, but {counts}.")
    return list(zip(*columns, strict=True))


def held_out(sentence: str) -> bool:
    """Whether a natural idiom sentence, or the British half of a synonym pair, is kept for testing.

    The shipped models were trained under this rule: changing it would test them on their training data.
    """
    return draw("held out", fingerprint(sentence)) < HELD_OUT_SHARE


def test_set(name: str, language: str = "nl") -> list[tuple[str, ...]]:
    """Return the pairs of the sources `NAME-en` and `NAME-LANGUAGE`, where a name is `flores` or `ntrex`."""
    names = (f"{name}-en", f"{name}-{language}")
    return aligned({each: fetch_file(each) for each in names}, *names)


def tatoeba() -> list[tuple[str, ...]]:
    """Return (English, Dutch) of the manythings.org export."""
    with zipfile.ZipFile(io.BytesIO(fetch_file("tatoeba"))) as archive:
        return [tuple(line.split("\t")[:2]) for line in split_lines(archive.read("nld.txt"), "nld.txt")]


def mt_idioms(release: str = "mt-idioms") -> list[tuple[str, ...]]:
    """Return (English, Dutch, OPUS-MT's Dutch) of Dankers, Lucas and Titov (2022)."""
    files = fetch(catalogue()[release])
    stems = sorted(name.removesuffix(".en") for name in files if name.endswith(".en"))
    return [row for stem in stems for row in aligned(files, f"{stem}.en", f"{stem}.nl", f"{stem}_pred.txt")]


def magpie_sentences() -> list[str]:
    """The English sentences of MAGPIE (Haagsma, Bos and Nissim 2020), which is a test set."""
    files = fetch(catalogue()["magpie"])
    return [line.partition("\t")[0] for name in sorted(files) for line in split_lines(files[name], name)]


def europarl() -> list[tuple[str, ...]]:
    """Return (English, Dutch) of the European Parliament's debates."""
    return [pair for year in range(2005, 2009) for pair in test_set(f"europarl-{year}")]


def chat() -> list[tuple[str, ...]]:
    """Return (English, Dutch) of support chats, whichever of the two was written first."""
    pairs: list[tuple[str, ...]] = []
    for part in ("train", "valid"):
        for language, _, source, reference, *_ in _csv_rows(f"chat-{part}")[1:]:
            pairs.append((source, reference) if language == "en" else (reference, source))
    return pairs


def biographies() -> list[tuple[str, ...]]:
    """Return (English, Dutch) from Wikipedia. An English line starts with untranslated context."""
    pairs = test_set("biographies-dev") + test_set("biographies-test")
    return [(english.partition("<sep>")[2], dutch) for english, dutch in pairs]


def sick() -> list[tuple[str, ...]]:
    """Return (English, Dutch) of captions, machine-translated and then corrected."""
    return test_set("sick")


def asset() -> list[tuple[str, ...]]:
    """Return (English, machine-translated Dutch) of Wikipedia sentences, each in eleven wordings."""
    names = [f"asset-{part}-{wording}" for part in ("valid", "test") for wording in ("orig", *range(10))]
    return [pair for name in names for pair in test_set(name)]


def stsb() -> list[tuple[str, ...]]:
    """Return (English, machine-translated Dutch) of both sentences in each item of STS-B."""
    pairs: list[tuple[str, ...]] = []
    for part in ("train", "dev", "test"):
        for english, dutch in zip(_csv_rows(f"stsb-{part}"), _csv_rows(f"stsb-{part}-nl"), strict=True):
            pairs += [(english[0], dutch[0]), (english[1], dutch[1])]
    return pairs


def _csv_rows(name: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(fetch_file(name).decode())))


def published_systems(language: str) -> list[str]:
    """Return the systems whose output in that language is published."""
    start = "winomt-" if language == "nl" else f"wmt24-{language}-output-"
    return [name.removeprefix(start) for name in catalogue() if name.startswith(start)]


def published_lines(system: str, language: str) -> list[tuple[str, str]]:
    """Return each English line with the system's translation. Some lines come twice."""
    if language == "nl":
        pairs = [line.partition(" ||| ")[::2] for line in text_lines(f"winomt-{system}")]
    else:
        files = f"wmt24-{language}-sources", f"wmt24-{language}-output-{system}"
        pairs = list(zip(*map(text_lines, files), strict=True))
    return [(standardise(english), translation) for english, translation in pairs]


def text_lines(name: str) -> list[str]:
    """Return the lines of a source that is one text file."""
    return split_lines(fetch_file(name), name)
