"""One sample: how its pairs are drawn, and the folder that holds them with everyone's labels."""

import hashlib
import itertools
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
from filelock import FileLock

from paradox import languages
from paradox.annotation import analysis, sheets, taxonomy
from paradox.annotation.labellers import LABELS, Labelled
from paradox.errors import InputError
from paradox.io import outputs
from paradox.io.files import read_json, read_table, write_json, write_table, write_text
from paradox.io.pages import render
from paradox.languages import Language
from paradox.text.sentences import draw, unescape

# The conditions that are read. Of the user's own pairs and text, all are.
TESTS = {"systematicity": ("s1_prime", "s3"), "substitutivity": ("sentence",), "own": (), "steady": ()}
TEXTS = ["source", "translation", "variant", "variant_translation"]
SHOWN = ["id", "test", "word", *TEXTS]
HIDDEN = ["id", "system", "group", "seed", "condition", "data", "template", "line"]
NEEDED = ["system", "test", "condition", "data", "template", "word", "line", *TEXTS, "verdict"]
FOR_RULES = ["third", "rule", "words"]  # which say what part of a pair is judged

FORMAT = 1
FILES = ("sample.json", "pairs.tsv", "key.tsv", "label.html", "sheet.csv", "sheet.xlsx")
ANALYSES = ("shares.tsv", "agreement.tsv")
SEEN, SEEN_FORMAT = "collected.json", 2

logger = logging.getLogger(__name__)


def sample(items: pd.DataFrame, counts: Mapping[str, int], seed: int) -> pd.DataFrame:
    """Draw equally many from each training size (or system), kind of data and condition, shuffled.

    Seeds are pooled, and only a run's last checkpoint counts. What one stratum lacks, the others make up.
    """
    items = items.reindex(columns=[*NEEDED, "group", "seed", "step", *FOR_RULES], fill_value="")
    items = items.assign(group=items["group"].where(items["group"] != "", items["system"]))
    steps = pd.to_numeric(items["step"], errors="coerce").fillna(0)
    last = steps == steps.groupby([items["group"], items["seed"]]).transform("max")
    items = items[last & (items["verdict"].astype(str) == "0") & (items["variant"] != "")]
    differ = (items["translation"] != items["variant_translation"]) & (items["rule"] != "differs")
    items = items[differ | (items["data"] != "own")]
    keys = items[["system", "condition", "data", "template", "word", "line", *TEXTS]].astype(str)
    ids = ["pair-" + hashlib.sha256("\t".join(row).encode()).hexdigest()[:10] for row in keys.to_numpy()]
    items = items.assign(id=ids, order=[draw(seed, each) for each in ids]).sort_values("order")
    chosen: list[int] = []
    for test, conditions in TESTS.items():
        own = items[items["test"] == test]
        own = own[own["condition"].isin(conditions or own["condition"])]
        strata = own.groupby(["group", "data", "condition"]).groups
        in_turn = itertools.chain.from_iterable(itertools.zip_longest(*strata.values()))
        rows = [row for row in in_turn if row is not None][: counts.get(test, 0)]
        chosen += sorted(rows, key=lambda row: draw(seed, "place", items.at[row, "id"]))
    return items.loc[chosen, list(dict.fromkeys([*SHOWN, *HIDDEN, *FOR_RULES]))].reset_index(drop=True)


def create(out: Path, run: Path, counts: Mapping[str, int], seed: int) -> Path:
    """Draw the pairs from the folder of a `run`. Returns the labelling page."""
    if not (run / "items.tsv").is_file():
        raise InputError(f"{run} has no items.tsv. Give a folder that `paradox run` or `score` wrote.")
    items = read_table(run / "items.tsv", NEEDED)
    pairs = sample(items, counts, seed)
    if pairs.empty:
        raise InputError(f"{run} has no inconsistent pair of the tests asked for. Run a larger --size.")
    for test, wanted in counts.items():
        if (found := (pairs["test"] == test).sum()) < wanted and (test in set(items["test"])):
            logger.warning("The run has only %d inconsistent %s pairs, of %d asked for.", found, test, wanted)
    return write(out, pairs, _language(run / "run.json", 1), seed)


def _language(path: Path, newest_format: int) -> Language:
    """Return the language that a run.json or a sample.json names, with its word lists if we ship them."""
    code = read_json(path, newest_format).get("language", "")
    return languages.load(code) if code in languages.BUILT_IN else Language(code)


def write(out: Path, pairs: pd.DataFrame, language: Language, seed: int) -> Path:
    """Write the pairs, their key, the sheets and the labelling page, and return the page."""
    out = Path(out)
    name = hashlib.sha256(" ".join(pairs["id"]).encode()).hexdigest()[:16]
    if not (out / "sample.json").exists():
        outputs.claim(out, [*FILES, "labels.tsv", SEEN, *ANALYSES])
    elif read_json(out / "sample.json", FORMAT).get("sample") != name:
        raise InputError(f"{out} holds another sample, which its labels need. Choose another --out.")
    pairs = pairs.assign(**{text: pairs[text].map(unescape) for text in TEXTS})
    tasks = [taxonomy.TASKS[taxonomy.kind(pair)].format(word=pair.word) for pair in pairs.itertuples()]
    pairs = pairs.assign(task=tasks, suggested=taxonomy.suggest(pairs, language))
    data = {
        "sample": name,
        "pairs": pairs[[*SHOWN, "task", "suggested"]].to_dict("records"),
        "allowed": {test: taxonomy.allowed(test) for test in TESTS},
        "glosses": language.all_glosses(),
    }
    page = render("label", data=data, language=language.code, guide=taxonomy)
    with outputs.writing(out, []) as staging:
        about = {"format": FORMAT, "sample": name, "seed": seed, "language": language.code}
        write_json(staging / "sample.json", about)
        write_table(staging / "pairs.tsv", pairs[[*SHOWN, "suggested"]])
        write_table(staging / "key.tsv", pairs[HIDDEN])
        write_text(staging / "label.html", page)
        sheets.write_sheets(pairs[["id", "test", "task", *TEXTS]], staging, language.all_glosses())
        for file in FILES:
            if (out / file).exists():  # of this same sample, and someone may be filling it in
                (staging / file).unlink()
    return out / "label.html"


def read(folder: Path) -> Labelled:
    """Read a folder that `write` made, with the labels that were collected."""
    folder = Path(folder)
    if not (folder / "sample.json").is_file():
        found = f"{folder} has no sample.json" if folder.is_dir() else f"There is no folder {folder}"
        raise InputError(f"{found}, as seen from {Path.cwd()}. Give one that `annotate sample` wrote.")
    glosses = _language(folder / "sample.json", FORMAT).all_glosses()
    pairs = read_table(folder / "pairs.tsv", SHOWN).merge(read_table(folder / "key.tsv", HIDDEN), on="id")
    stored = folder / "labels.tsv"
    labels = read_table(stored, LABELS) if stored.exists() else pd.DataFrame(columns=LABELS, dtype=object)
    seen = read_json(folder / SEEN, SEEN_FORMAT).get("files", {}) if (folder / SEEN).exists() else {}
    return Labelled(pairs, labels, seen, glosses)


def collect(
    folder: Path,
    files: Sequence[Path],
    names: Sequence[str] = (),
    *,
    replace: bool = False,
    remove: Sequence[str] = (),
    rename: Sequence[Sequence[str]] = (),
) -> Labelled:
    """Remove and rename labellers, add the labels in `files`, and write the tables. See its `refusals`."""
    read(folder)  # before a lock is left in a folder that is no sample
    with FileLock(folder / ".labels.lock"):
        done = read(folder)
        for old, new in [*((name, "") for name in remove), *rename]:
            done.rename(old, new)
        done.add(files, names, replace)
        with outputs.writing(folder, ANALYSES) as staging:
            write_table(staging / "shares.tsv", analysis.shares(done.pairs, done.labels, ["test", "group"]))
            write_table(staging / "agreement.tsv", analysis.agreement(done.labels))
            write_table(folder / "labels.tsv", done.labels)  # which people edit, and which was read whole
            write_json(folder / SEEN, {"format": SEEN_FORMAT, "files": done.seen})
    return done
