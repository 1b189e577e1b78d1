"""What do 100,000 of a user's own pairs cost to score?

    python -m experiments.benchmarks.pairs

Each is a row of its own, with the rules in turn. The translations and the peer are those of `scoring`.
"""

import tempfile
from pathlib import Path

import pandas as pd

from experiments.benchmarks import scoring, speed_page
from experiments.benchmarks.machine import machine, measure
from paradox import suites
from paradox.suites import own
from paradox.text.files import read_lines, write_lines, write_table

PAIRS = 100_000


def table(pairs: int) -> pd.DataFrame:
    """Return that many rows without slots, made from the worked example."""
    made = suites.load(own.EXAMPLE, size=pairs // 16).items  # its rows can nearly all make so many
    rows = made.sample(pairs, random_state=1)[["source", "variant"]]
    rules = [own.RULES[row % len(own.RULES)] for row in range(pairs)]
    return rows.assign(condition=rules, rule=rules, words="en, esuaceb")


def measured(pairs: int) -> pd.DataFrame:
    """Return a row for the export, and one for scoring by each set of rules."""
    with tempfile.TemporaryDirectory() as scratch:
        file, suite, dutch = (Path(scratch, name) for name in ("pairs.tsv", "suite", "dutch.txt"))
        write_table(file, table(pairs))
        rows = [("export", *measure("-m", "paradox", "export", "--suite", file, "--out", suite))]
        write_lines(dutch, (scoring.stand_in(*each) for each in enumerate(read_lines(suite / "source.txt"))))
        for rules in ("paper", "audited"):
            cost = measure("-m", "paradox", "score", suite, dutch, "--rules", rules, "--out", scratch)
            rows.append((f"score --rules {rules}", *cost))
        peer, _ = measure("-c", scoring.PEER, dutch)
    found = pd.DataFrame(rows, columns=["command", "seconds", "gigabytes"])
    return found.assign(ratio=found["seconds"] / peer, pairs=pairs)


def main() -> None:
    result = measured(PAIRS)
    speed_page.save("pairs", result, machine())
    print(result.to_string(index=False))


if __name__ == "__main__":
    main()
