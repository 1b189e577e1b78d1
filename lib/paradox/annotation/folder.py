"""The folder of one sample: its pairs, who made them, and everyone's labels."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from filelock import FileLock

from paradox import languages
from paradox.annotation import analysis, labellers, sampling, sheets, taxonomy
from paradox.annotation.suggestions import suggest
from paradox.errors import InputError
from paradox.figures.labelling import labelling_page
from paradox.languages import Language
from paradox.text import outputs
from paradox.text.files import read_json, read_table, write_json, write_table, write_text
from paradox.text.sentences import unescape

FORMAT = 1
FILES = ("sample.json", "pairs.tsv", "key.tsv", "label.html", "sheet.csv", "sheet.xlsx")
ANALYSES = ("shares.tsv", "agreement.tsv")
LABELS = ["id", "labeller", "labels", "note"]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Labelled:
    """A sample, and its labels so far."""

    pairs: pd.DataFrame  # pairs.tsv joined with key.tsv
    labels: pd.DataFrame  # `LABELS`, a row for each pair and labeller


def create(out: Path, run: Path, counts: Mapping[str, int], seed: int) -> Path:
    """Draw the pairs from the folder of a `run`. Returns the labelling page."""
    if not (run / "items.tsv").is_file():
        raise InputError(
            f"{run} has no items.tsv. Give a folder that `paradox run` or `paradox score` wrote."
        )
    code = read_json(run / "run.json", 1).get("language", "")
    items = read_table(run / "items.tsv", sampling.NEEDED)
    pairs = sampling.sample(items, counts, seed)
    if pairs.empty:
        raise InputError(f"{run} has no inconsistent pair of the tests asked for. Run a larger --size.")
    for test, wanted in counts.items():
        if (found := (pairs["test"] == test).sum()) < wanted and (test in set(items["test"])):
            logger.warning("The run has only %d inconsistent %s pairs, of %d asked for.", found, test, wanted)
    language = languages.load(code) if code in languages.BUILT_IN else Language(code)
    return write(out, pairs, language, seed)


def write(out: Path, pairs: pd.DataFrame, language: Language, seed: int) -> Path:
    """Write the pairs, their key, the sheets and the labelling page, and return the page."""
    out = Path(out)
    name = hashlib.sha256(" ".join(pairs["id"]).encode()).hexdigest()[:16]
    if not (out / "sample.json").exists():
        outputs.claim(out, [*FILES, "labels.tsv", *ANALYSES])
    elif read_json(out / "sample.json", FORMAT).get("sample") != name:
        raise InputError(f"{out} holds another sample, which its labels need. Choose another --out.")
    shown = pairs[sampling.SHOWN].assign(**{text: pairs[text].map(unescape) for text in sampling.TEXTS})
    suggested = shown.assign(suggested=suggest(shown, language))
    allowed = {test: taxonomy.allowed(test) for test in sampling.TESTS}
    page = labelling_page(
        suggested, name, language.code, taxonomy.CATEGORIES, allowed, taxonomy.RULES, language.glosses
    )
    with outputs.writing(out, []) as staging:
        write_json(
            staging / "sample.json",
            {"format": FORMAT, "sample": name, "seed": seed, "language": language.code},
        )
        write_table(staging / "pairs.tsv", suggested)
        write_table(staging / "key.tsv", pairs[sampling.HIDDEN])
        write_text(staging / "label.html", page)
        sheets.write_sheets(shown, staging, language.glosses)
        for file in FILES:
            if (out / file).exists():  # of this same sample, and someone may be filling it in
                (staging / file).unlink()
    return out / "label.html"


def read(folder: Path) -> Labelled:
    """Read a folder that `write` made, with the labels that were collected."""
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(
            f"There is no folder {folder}, as seen from {Path.cwd()}. Give the path of a sample."
        )
    if not (folder / "sample.json").is_file():
        raise InputError(f"{folder} has no sample.json. Give a folder that `paradox annotate sample` wrote.")
    read_json(folder / "sample.json", FORMAT)
    pairs = read_table(folder / "pairs.tsv", sampling.SHOWN)
    stored = folder / "labels.tsv"
    labels = read_table(stored, LABELS) if stored.exists() else pd.DataFrame(columns=LABELS, dtype=object)
    return Labelled(pairs.merge(read_table(folder / "key.tsv", sampling.HIDDEN), on="id"), labels)


class Contradiction(InputError):
    """A labeller has given a pair other labels than before."""


def merged(known: Labelled, files: Sequence[Path], names: Sequence[str] = ()) -> Labelled:
    """Add the labels in `files`. One that contradicts the same labeller's earlier label is refused."""
    for path, name in zip(files, names or [""] * len(files), strict=True):
        known = _with_file(known, path, name, labellers.name_of_file(path, files))
    return known


def _with_file(known: Labelled, path: Path, name: str, unsigned: str, replace: bool = False) -> Labelled:
    """Add one file, under `name` or else the name in it. If it has none, its labeller is `unsigned`."""
    tests = dict(zip(known.pairs["id"], known.pairs["test"], strict=True))
    sheet = sheets.read_sheet(path)
    if not (sheet["labels"] != "").any():
        raise InputError(f"{path} has no labels. Write them in the column labels, and save the file.")
    signed = [each for each in sheet["labeller"].unique() if each]
    own_name = signed[0] if len(signed) == 1 else unsigned
    if not (name or signed) and unsigned.lower() == "sheet":
        logger.warning(
            "%s has no name in its column labeller, and counts as “sheet”. Give it a --name.", path
        )
    rows = {(row["id"], row["labeller"]): row for row in known.labels[LABELS].to_dict("records")}
    people, given_now = list(known.labels["labeller"].unique()), {}
    for line, given in sheet[(sheet["labels"] != "") | (sheet["note"] != "")].iterrows():
        place, pair = f"{path}, row {line}", given["id"].lower()
        if pair not in tests:
            raise InputError(
                f"{place}: this sample has no pair {given['id']!r}. Is it another sample's file?"
            )
        labeller = labellers.known_as(name or given["labeller"] or own_name, people)
        people += [] if labeller in people else [labeller]
        labels = ";".join(taxonomy.parse(given["labels"], tests[pair], place))
        row = rows.setdefault((pair, labeller), {"id": pair, "labeller": labeller, "labels": "", "note": ""})
        if labels and row["labels"] not in ("", labels) and not replace:
            raise Contradiction(
                f"{place}: {labeller} has labelled this pair {row['labels']} before, and now {labels}. This "
                "file was not imported. Take the newer with --replace, or keep both with another --name."
            )
        row["labels"] = labels or row["labels"]
        if labels:
            given_now[pair] = labels
        if given["note"] not in row["note"]:
            row["note"] = " | ".join(filter(None, [row["note"], given["note"]]))
    table, earlier = pd.DataFrame(list(rows.values()), columns=LABELS), labellers.known_as(own_name, people)
    if (
        name
        and earlier != labellers.known_as(name, people)
        and labellers.answers(table, earlier) == given_now
    ):
        logger.warning("%s was imported before as %s, who is now called %s.", path, earlier, name)
        table = labellers.removed(table, earlier)
    return Labelled(known.pairs, table)


def collect(
    folder: Path,
    files: Sequence[Path],
    names: Sequence[str] = (),
    *,
    replace: bool = False,
    remove: Sequence[str] = (),
    rename: Sequence[Sequence[str]] = (),
) -> Labelled:
    """Add the labels in `files` to the folder, and write the tables that follow. A bad file stops them all.

    One that only contradicts its labeller is refused after the others are in or, with `replace`, counts if
    it is the newer. Before that, the labellers in `remove` go, and each (old, new) in `rename` is renamed.
    """
    read(folder)
    with FileLock(folder / ".labels.lock"):
        done, refusals = read(folder), []
        for name in remove:
            done = Labelled(done.pairs, labellers.removed(done.labels, name))
        for old, new in rename:
            done = Labelled(done.pairs, labellers.renamed(done.labels, old, new))
        handed_in = list(zip(files, names or [""] * len(files), strict=True))
        if replace:
            handed_in.sort(key=lambda each: each[0].stat().st_mtime if each[0].exists() else 0)
        for path, name in handed_in:
            try:
                done = _with_file(done, path, name, labellers.name_of_file(path, files), replace)
            except Contradiction as refusal:
                refusals.append(str(refusal))
        labellers.warn_of_doubles(done.labels)
        with outputs.writing(folder, ANALYSES) as staging:
            write_table(staging / "shares.tsv", analysis.shares(done.pairs, done.labels, ["test", "group"]))
            write_table(staging / "agreement.tsv", analysis.agreement(done.labels))
            write_table(folder / "labels.tsv", done.labels)  # which people edit, and which was read whole
    if refusals:
        others = len(files) - len(refusals)
        raise InputError(
            "\n".join(refusals) + (f"\nThe other {others} of {len(files)} are in." if others else "")
        )
    return done
