"""Does an idiom become less literal the more often a model has seen it? Train four runs, and record them.

    python -m experiments.doses runs/desk [ROTATION]...

Each run has as many pairs as the size `medium`, and shows each idiom 0, 12, 50 or 200 times, or as often as
the sources allow. The doses rotate, so that over the four runs each idiom gets each. `paradox.study.doses`
has the measure and the bar.
"""

import argparse
import functools
from pathlib import Path
from random import Random

import pandas as pd

from experiments import study
from experiments.shared import checking
from experiments.shared.store import save_runs
from paradox import languages, systems
from paradox.scoring.paper import literal_keyword
from paradox.sources import authors, parallel
from paradox.study import results
from paradox.study.doses import DOSES
from paradox.suites import generated
from paradox.text.files import read_table, write_table
from paradox.text.idioms import idioms_in
from paradox.text.sentences import detokenise
from paradox.training import corpus, desk, run
from paradox.training.data import make_once
from paradox.training.recipes import DESK
from paradox.training.subwords import write_split

SIZE = "medium"
ROTATIONS = (1, 2, 3, 4)  # each is also its run's seed


def dose_of(rotation: int) -> dict[str, int]:
    """Deal the doses out over the idioms in alphabetical order, one place further in each rotation."""
    idioms = sorted(languages.load("nl").idioms)
    return {idiom: DOSES[(place + rotation) % len(DOSES)] for place, idiom in enumerate(idioms)}


def figurative_pairs(plain: pd.DataFrame) -> pd.DataFrame:
    """Find the sources' pairs with one idiom, their `word`, which the translator gave without a keyword.

    They pass the desk corpus's filters, which learn their dictionary from the `plain` pairs.
    """
    files, keywords = authors.release(), languages.load("nl").idioms
    raw = pd.concat([corpus.collect(files), corpus.collect_further()], ignore_index=True)
    raw = raw[idioms_in(raw["english"].map(detokenise), list(keywords)).map(len) == 1]
    reserved = corpus.reserved_sentences(files) + parallel.magpie_sentences()
    pairs = corpus.sift(
        pd.concat([raw, plain.assign(machine="")]), reserved, *corpus.tested_words(files)
    ).pairs
    pairs = pairs[pairs["idioms"].map(len) == 1]
    pairs = pairs.assign(word=pairs["idioms"].str[0])
    figurative = [literal_keyword(row.dutch, keywords[row.word]) is None for row in pairs.itertuples()]
    return pairs.loc[figurative, ["english", "dutch", "origin", "word"]]


def training_pairs(plain: pd.DataFrame, figurative: pd.DataFrame, rotation: int, total: int) -> pd.DataFrame:
    """Take each idiom's first pairs up to its dose, and fill up to `total` with pairs that have no idiom."""
    sighting = figurative.groupby("word").cumcount()
    dosed = figurative[sighting < figurative["word"].map(dose_of(rotation))]
    return pd.concat([plain.head(total - len(dosed)), dosed.drop(columns="word")], ignore_index=True)


def _write(out: Path, rotation: int, folder: Path) -> None:
    full = desk.read_corpus(out / "data")
    total = int(len(full.train) * desk.SHARES[SIZE])
    plain = full.train[idioms_in(full.train["english"], list(dose_of(rotation))).map(len) == 0].head(total)
    if not (out / "figurative.tsv").exists():
        write_table(out / "figurative.tsv", figurative_pairs(plain))
    train = training_pairs(plain, read_table(out / "figurative.tsv"), rotation, total)
    write_split(
        corpus.Corpus(train, full.valid, full.steps), (out / "data/subwords.model").read_bytes(), folder
    )


def data_of(out: Path, rotation: int) -> Path:
    """Return the data folder of one run, which is prepared if need be."""
    make_once(out / f"data-doses-{rotation}", functools.partial(_write, out, rotation))
    return out / f"data-doses-{rotation}"


def record_examples(model: Path, rotation: int) -> None:
    """Record what a run's model makes of a sentence of our own for each idiom."""
    idioms = generated.idioms(languages.load("nl"))
    table = pd.DataFrame({"word": idioms["idiom"], "source": idioms["quotation"] + "."})
    table["translation"] = systems.load(f"ct2:{model}").translate(list(table["source"]))
    save_runs("doses-examples", table.assign(group=SIZE, seed=rotation), {})


def record(out: Path, rotation: int) -> None:
    """Record one run, and how often its training text has each idiom."""
    study.record_runs("doses", [(out / f"doses-{rotation}", SIZE)], ["idioms"])
    doses = pd.Series(dose_of(rotation), name="dose").rename_axis("word")
    english = read_table(data_of(out, rotation) / "train.tsv")["english"]
    seen = idioms_in(english, list(doses.index)).explode().value_counts().reindex(doses.index, fill_value=0)
    table = doses.reset_index().assign(sightings=seen.array, group=SIZE, seed=rotation)
    save_runs("doses-idioms", table, {})
    record_examples(out / f"doses-{rotation}/model", rotation)


def check(name: str, random: Random) -> str:
    if name in ("doses-curves", "doses-idioms"):
        raise checking.Unavailable("its checkpoints and its training text were not kept")
    if name != "doses-examples":
        return study.check(name, random)
    (_, seed), weights = random.choice(list(study.kept_runs("doses").items()))
    rows = results.recorded(name).groupby("seed").get_group(seed)
    return checking.expect_translations(checking.kept_model(weights), rows["source"], rows["translation"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("rotations", nargs="*", type=int, help="from 1 to 4; all by default")
    options = parser.parse_args()
    desk.prepare(options.out, DESK, [], None)
    for rotation in options.rotations or ROTATIONS:
        run.train(data_of(options.out, rotation), DESK, rotation, options.out / f"doses-{rotation}")
        record(options.out, rotation)
