"""Record the toy model's learning curve, which the chapter on training shows where fairseq is missing.

python -m experiments.record.toy
"""

import tempfile
from pathlib import Path

from experiments.record.store import save
from experiments.record.study import card
from paradox.training import run
from paradox.training.toy import TOY, toy_corpus

SEED = 1


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run.prepare(lambda: toy_corpus(SEED), TOY, Path(scratch, "data"))
        folder = run.train(Path(scratch, "data"), TOY, SEED, Path(scratch, "run"), progress=False)
        save("toy-curve", folder.curve(), card(folder.model))


if __name__ == "__main__":
    main()
