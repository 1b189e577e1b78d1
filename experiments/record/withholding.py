"""Train without the sentences of half the idioms, and again without those of the other half.

    python -m experiments.record.withholding runs/desk

The folder is the `--out` of `paradox train --recipe desk`. Both halves have the medium size, and keep every
pair of the other ten idioms. So they hold those four times as densely as desk-medium's set does.
"""

import argparse
import functools
import shutil
from pathlib import Path

import pandas as pd

from experiments.record.store import save
from experiments.record.study import record_runs
from paradox import languages, systems
from paradox.suites import generated
from paradox.text.files import read_lines, read_table, write_lines, write_table
from paradox.text.idioms import idioms_in
from paradox.training import desk, run
from paradox.training.data import make_once
from paradox.training.recipes import DESK

SIZE, HALVES, SEED = "medium", ("a", "b"), 1


def withheld(half: str) -> list[str]:
    """Every other idiom, in alphabetical order."""
    return sorted(languages.load("nl").idioms)[HALVES.index(half) :: 2]


def choose(idioms: pd.Series, half: str, share: float) -> list[int]:
    """The pairs to train on, given the `idioms` of each. There are `share` times as many as have no idiom."""
    without = set(withheld(half))
    plain = [row for row, found in idioms.items() if not found]
    exposing = [row for row, found in idioms.items() if found and not without.intersection(found)]
    return sorted(exposing + plain[: int(share * len(plain)) - len(exposing)])


def folder_of(out: Path, half: str) -> Path:
    return out / f"withheld-{half}-{SIZE}"


def data_of(out: Path, half: str) -> Path:
    data = out / f"data-withheld-{half}-{SIZE}"
    make_once(data, functools.partial(_write, out / "data", half))
    return data


def _write(full: Path, half: str, folder: Path) -> None:
    shutil.copytree(full, folder, dirs_exist_ok=True)
    pairs = read_table(full / "train.tsv").reset_index(drop=True)
    rows = choose(idioms_in(pairs["english"], list(languages.load("nl").idioms)), half, desk.SHARES[SIZE])
    write_table(folder / "train.tsv", pairs.loc[rows])
    for path in full.glob("train.en-*"):
        lines = read_lines(path)
        write_lines(folder / path.name, (lines[row] for row in rows))


def idioms_met(out: Path, half: str) -> pd.DataFrame:
    """Count a run's training pairs with each idiom, and translate our own sentence for it."""
    idioms = generated.idioms(languages.load("nl"))
    words, sources = list(idioms["idiom"]), list(idioms["quotation"] + ".")
    english = read_table(data_of(out, half) / "train.tsv")["english"]
    return pd.DataFrame(
        {
            "word": words,
            "exposure": ["withheld" if word in withheld(half) else "seen" for word in words],
            "pairs": idioms_in(english, words).explode().value_counts().reindex(words, fill_value=0).array,
            "source": sources,
            "translation": systems.load(f"ct2:{folder_of(out, half) / 'model'}").translate(sources),
        }
    )


def record(out: Path) -> None:
    record_runs("withholding", [(folder_of(out, half), f"{SIZE} {half}") for half in HALVES], ["idioms"])
    halves = [(idiom, half) for half in HALVES for idiom in withheld(half)]
    save("withholding-halves", pd.DataFrame(halves, columns=["word", "half"]), {})
    save("withholding-idioms", pd.concat(idioms_met(out, half) for half in HALVES), {})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out
    desk.prepare(out, DESK, [], None)
    for half in HALVES:
        run.train(data_of(out, half), DESK, SEED, folder_of(out, half))
    record(out)
