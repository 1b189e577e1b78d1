"""What do 100,000 of a user's own pairs or sentences cost to export and to score?

    python -m experiments.benchmarks.pairs

Each pair is a row of its own, with the rules in turn. The sentences are numbered copies of ours. Each gets
every edit that fits; the bars are a minute and 1 GB, and twelve times the cost of a tenth as many.
The translations and the peer are those of `scoring`.
"""

import tempfile
from pathlib import Path

import pandas as pd

from experiments.benchmarks import scoring
from experiments.benchmarks.machine import measure
from experiments.benchmarks.results import save
from paradox import suites
from paradox.suites import own, text
from paradox.text.files import read_lines, write_lines, write_table

PAIRS = 100_000


def table(pairs: int) -> pd.DataFrame:
    """Return that many rows without slots, made from the worked example."""
    made = suites.load(own.EXAMPLE, size=pairs // 16).items  # its rows can nearly all make so many
    rows = made.sample(pairs, random_state=1)[["source", "variant"]]
    rules = [own.RULES[row % len(own.RULES)] for row in range(pairs)]
    return rows.assign(condition=rules, rule=rules, words="en, esuaceb")


def sentences(count: int) -> list[str]:
    """Return that many different sentences: ours, each with a word of its own."""
    ours, letters = read_lines(text.EXAMPLE), str.maketrans("0123456789", "bdgklmnprs")
    return [f"{ours[n % len(ours)][:-1]} near {str(n).translate(letters)}ville." for n in range(count)]


def measured(given: str, count: int) -> pd.DataFrame:
    """Return a row for the export, and one for scoring, of that many `pairs` or `sentences`."""
    with tempfile.TemporaryDirectory() as scratch:
        file, suite, dutch = (Path(scratch, name) for name in ("mine.txt", "suite", "dutch.txt"))
        if given == "pairs":
            write_table(file, table(count))
        else:
            write_lines(file, sentences(count))
        options = ["--suite" if given == "pairs" else "--text", file, "--size", "all", "--out", suite]
        rows = [("export", *measure("-m", "paradox", "export", *options))]
        write_lines(dutch, (scoring.stand_in(*each) for each in enumerate(read_lines(suite / "source.txt"))))
        rows.append(("score", *measure("-m", "paradox", "score", suite, dutch, "--out", scratch)))
        peer, _ = measure("-c", scoring.PEER, dutch)
    found = pd.DataFrame(rows, columns=["command", "seconds", "GB"])
    found.insert(0, "input", f"{count:,} {given}")
    return found.assign(ratio=found["seconds"] / peer)


def main() -> None:
    runs = [("sentences", PAIRS // 10), ("sentences", PAIRS), ("pairs", PAIRS)]
    save("pairs", pd.concat(measured(*each) for each in runs))


if __name__ == "__main__":
    main()
