"""Compute a sample of each record again, list those that cannot be, and fail on a mismatch.

    python -m experiments.check [--seed N] [RECORD]...

Each record names its experiment, whose `check` does the work. This downloads nothing: outside text is read
from PARADOX_MIRROR, or else from what was downloaded before. It starts from an empty cache, where a record
would otherwise be compared with the translations that made it.
"""

import argparse
import importlib
import logging
import os
import sys
import tempfile
from random import Random
from unittest import mock

from experiments.shared import store
from experiments.shared.checking import Mismatch, Unavailable
from paradox import InputError
from paradox.scoring import rules
from paradox.sources.download import cache_folder
from paradox.study import results
from paradox.systems.model import RUN_ON


def check(name: str, seed: int) -> tuple[str, str]:
    """Return `agrees`, `MISMATCH` or `not recomputed`, and the details."""
    signed = results.signature(name)
    is_signed = signed.get("commit") and (store.EXPERIMENTS / f"{signed.get('experiment')}.py").is_file()
    if not is_signed or signed.get("rules_version") not in range(1, rules.VERSION + 1):
        return "MISMATCH", "it names no commit, experiment or version of the rules"
    if signed.get("table_sha256") != store.table_hash(name):
        return "MISMATCH", "the table was changed after it was recorded"
    try:
        experiment = importlib.import_module(f"experiments.{signed['experiment']}")
        return "agrees", experiment.check(name, Random(f"{seed} {name}"))
    except Mismatch as error:
        return "MISMATCH", str(error)
    except (Unavailable, ModuleNotFoundError) as error:
        return "not recomputed", str(error)
    except InputError as error:
        if not str(error).startswith("The mirror has no"):
            raise
        return "not recomputed", "it needs outside text: set PARADOX_MIRROR, or build the full profile once"


def main(names: list[str], seed: int = 1) -> int:
    """Check the records, and print a line for each. It fails on a mismatch, or if none was computed."""
    logging.getLogger(RUN_ON).disabled = True  # early checkpoints do
    outcomes = []
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, PARADOX_CACHE=empty):
        for name in names:
            outcome, details = check(name, seed)
            print(f"{outcome:15} {name:31} {details}", flush=True)
            outcomes.append(outcome)
    agree, differ, others = map(outcomes.count, ("agrees", "MISMATCH", "not recomputed"))
    print(f"\nOf {len(names)} records: {agree} agree, {differ} with a mismatch, and {others} not recomputed.")
    return 1 if differ or not agree else 0


if __name__ == "__main__":
    known = sorted(path.stem for path in results.RECORDED.glob("*.tsv"))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("records", nargs="*", help="all by default")
    parser.add_argument("--seed", type=int, default=1, help="of the samples")
    options = parser.parse_args()
    if unknown := set(options.records) - set(known):
        parser.error(f"there is no record {min(unknown)}")
    # The cache has a mirror's layout, and with a mirror nothing is downloaded.
    os.environ["PARADOX_MIRROR"] = os.environ.get("PARADOX_MIRROR") or str(cache_folder() / "sources")
    os.environ["HF_HUB_OFFLINE"] = "1"
    sys.exit(main(options.records or known, options.seed))
