"""Record findings, or check a sample of each record against what its function gives now.

A check downloads nothing: it reads outside text from PARADOX_MIRROR, or else from earlier downloads. It
starts from an empty cache, since a record would otherwise be compared with the translations that made it.
"""

import argparse
import hashlib
import logging
import os
import subprocess
import sys
import tempfile
from random import Random
from unittest import mock

import numpy as np
import pandas as pd

from paradox import InputError, ToolError, findings
from paradox.io.download import cache_folder
from paradox.io.files import read_lines, read_table, write_json, write_table
from paradox.io.tables import with_numbers
from paradox.scoring import rates, rules
from paradox.systems.model import RUN_ON

MOST_DIFFERING = 0.02  # of the verdicts or rows. Processors round differently, which can tip a beam search
AGREES, MISMATCH, SKIPPED = "agrees", "MISMATCH", "not recomputed"


def record(name: str) -> None:
    """Compute a table, and write it as the record, signed with the commit and the rules that made it."""
    table, settings = findings.compute(name)
    write_table(findings.RECORDS / f"{name}.tsv", table)
    made = {"commit": commit(), "rules_version": rules.VERSION, "table_sha256": table_hash(name)}
    write_json(findings.RECORDS / f"{name}.json", settings | made | {"format": findings.FORMAT})


def commit() -> str:
    """Name the commit that is checked out, with `+changes` if its code has been edited since."""

    def git(*arguments: str) -> str:
        return subprocess.run(
            ["git", *arguments], cwd=findings.RECORDS, capture_output=True, text=True
        ).stdout.strip()

    name = git("rev-parse", "--short", "HEAD") or "unknown"
    return f"{name}+changes" if git("status", "--porcelain", "--", ":/*.py") else name


def table_hash(name: str) -> str:
    """Hash the lines of a record's table."""
    return hashlib.sha256("\n".join(read_lines(findings.RECORDS / f"{name}.tsv")).encode()).hexdigest()


def check(name: str, seed: int = 1) -> tuple[str, str]:
    """Compute a sample of one table. Returns the outcome, and its details."""
    if findings.signature(name).get("table_sha256") != table_hash(name):
        return MISMATCH, "the table was changed after it was recorded"
    how, random = findings.method(name), Random(f"{seed} {name}")
    if how.sample is None:
        return SKIPPED, f"it takes the whole experiment, of about {how.minutes} minutes"
    chosen = {parameter: [random.choice(values)] for parameter, values in how.sample.items()}
    try:
        now, _ = findings.compute(name, **chosen)
    except (InputError, ToolError) as error:
        if not any(cause in str(error) for cause in ("The mirror has no", "Hugging Face", "`hf` extra")):
            raise
        return SKIPPED, "it needs a download: set PARADOX_MIRROR, or build the full profile once"
    share = share_differing(read_table(findings.RECORDS / f"{name}.tsv"), now, how.tolerance)
    return (
        AGREES if share <= MOST_DIFFERING else MISMATCH,
        f"{share:.1%} differ in {len(now)} rows of {chosen}",
    )


def share_differing(recorded: pd.DataFrame, now: pd.DataFrame, tolerance: float) -> float:
    """Return the share of the verdicts in `now`, or else of its rows, that the record does not have.

    Both tables hold text. Counts and fractions are compared as numbers, and all other columns name a row.
    """
    counts = [name for name in rates.COUNTS if name in now] if "hits" in now else []
    fractions = with_numbers(recorded[list(now)].copy()).select_dtypes(float).columns
    numbers = [*counts, *fractions.difference(counts)]
    keys = [name for name in now if name not in numbers]
    was, new = (
        table.set_index([*keys, table.groupby(keys).cumcount()])[numbers].apply(pd.to_numeric).astype(float)
        for table in (recorded, now)
    )
    is_lacking, was = ~new.index.isin(was.index), was.reindex(new.index)
    if counts:
        changed = (new[counts] - was[counts].fillna(0)).abs().max(axis=1)
        return float(changed.sum() / max(new["n"].sum(), 1)) if len(new) else 1
    is_equal = np.isclose(new, was, rtol=0, atol=tolerance, equal_nan=True).all(axis=1)
    return float(np.mean(is_lacking | ~is_equal)) if len(new) else 1


def check_all(names: list[str], seed: int = 1) -> int:
    """Check the tables, and print a line for each. It fails on a mismatch, or if none was computed."""
    logging.getLogger(RUN_ON).disabled = True  # the small models do
    # The cache has a mirror's layout, and with a mirror nothing is downloaded.
    offline = {"PARADOX_MIRROR": os.environ.get("PARADOX_MIRROR") or str(cache_folder() / "sources")}
    outcomes = []
    with (
        tempfile.TemporaryDirectory() as empty,
        mock.patch.dict(os.environ, offline, PARADOX_CACHE=empty, HF_HUB_OFFLINE="1"),
    ):
        for name in names:
            outcome, details = check(name, seed)
            print(f"{outcome:15} {name:25} {details}", flush=True)
            outcomes.append(outcome)
    agree, differ, others = map(outcomes.count, (AGREES, MISMATCH, SKIPPED))
    print(f"\nOf {len(names)} records: {agree} agree, {differ} with a mismatch, and {others} not recomputed.")
    return 1 if differ or not agree else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m paradox.findings", description=__doc__)
    parser.add_argument("action", choices=["record", "check"])
    parser.add_argument("names", nargs="*", help="findings or tables. A check takes all by default")
    parser.add_argument("--seed", type=int, default=1, help="of a check's samples")
    options = parser.parse_args()
    if options.action == "check":
        sys.exit(check_all(findings.tables_of(options.names or True), options.seed))
    for given in options.names:
        for table_name in [given] if "-" in given else findings.tables_of(given):
            record(table_name)
