"""Record the toy model's learning curve, which the chapter on training shows where fairseq is missing.

python -m experiments.toy
"""

import tempfile
from pathlib import Path
from random import Random

from experiments.shared import checking
from experiments.shared.store import save
from experiments.study import card
from paradox.training import run
from paradox.training.toy import TOY, toy_corpus

SEED = 1


def record() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run.prepare(lambda: toy_corpus(SEED), TOY, Path(scratch, "data"))
        folder = run.train(Path(scratch, "data"), TOY, SEED, Path(scratch, "run"), progress=False)
        save("toy-curve", folder.curve(), card(folder.model))


def check(name: str, random: Random) -> str:
    raise checking.Unavailable("it is the log of a training")


if __name__ == "__main__":
    record()
