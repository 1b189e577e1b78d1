"""Does `paradox score` judge the paper's whole suite before sacremoses has tokenised it?

    python -m benchmarks.scoring

Each is one process, timed from start to end, on the same lines. Real translations of the suite take hours,
so these stand in: the English with each word spelt backwards, and a word changed in every fourth line.
"""

import re
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.measuring import measure, save
from paradox.io.files import read_lines, write_lines

SUITE = "paper"
ITEMS_PER_CELL = (125, "all")  # about a quarter, and the whole
PEER = """import sys
from sacremoses import MosesTokenizer
moses = MosesTokenizer("nl")
for line in open(sys.argv[1], encoding="utf-8"):
    moses.tokenize(line, return_str=True)"""


def stand_in(number: int, english: str) -> str:
    text = re.sub(r"[^\W\d]+", lambda word: "en" if word[0] == "and" else word[0][::-1], english)
    return text.replace(" eht ", " één ", 1) if number % 4 == 0 else text


def main() -> None:
    rows = []
    for size in ITEMS_PER_CELL:
        with tempfile.TemporaryDirectory() as scratch:
            suite, dutch = Path(scratch, "suite"), Path(scratch, "dutch.txt")
            measure("-m", "paradox", "export", "--suite", SUITE, "--size", size, "--out", suite)
            english = read_lines(suite / "source.txt")
            write_lines(dutch, (stand_in(*each) for each in enumerate(english)))
            peer, _ = measure("-c", PEER, dutch)
            for rules in ("paper", "audited"):
                out = Path(scratch, rules)  # a used folder would have its old files checked first
                ours, memory = measure("-m", "paradox", "score", suite, dutch, "--rules", rules, "--out", out)
                rows.append((rules, len(english), ours, peer, ours / peer, memory))
    columns = ["rules", "lines", "seconds", "peer's seconds", "ratio", "GB"]
    save("scoring", pd.DataFrame(rows, columns=columns))


if __name__ == "__main__":
    main()
