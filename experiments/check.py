"""Compute a sample of each record again, list those that cannot be, and fail on a mismatch.

    python -m experiments.check [--seed N] [RECORD]...

It downloads nothing. Outside text is read from PARADOX_MIRROR, or else from what was downloaded before.
It starts from an empty cache, where a record would otherwise be compared with the translations that made it.
"""

import argparse
import logging
import multiprocessing
import os
import re
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from random import Random
from unittest import mock

from experiments import recompute, recompute_findings
from experiments.recompute import Mismatch, Unavailable
from experiments.record import store
from paradox import InputError
from paradox.scoring import rules
from paradox.sources.download import cache_folder
from paradox.study import results
from paradox.systems.model import RUN_ON

# By a pattern of names: how to compute a record again, or why that cannot be done.
CHECKS: dict[str, Callable[[str, Random], str] | str] = {
    "corpus-.*|study-exposure": recompute.corpus_counts,
    "(systematicity|substitutivity|idioms)-.*": recompute.test_counts,
    "(study|doses)-final": recompute.final_counts,
    "(study|doses)-controls": recompute.controls,
    "(study|doses)-runs": recompute.run_cards,
    "study-curves": recompute.curves,
    "study-examples": recompute.examples,
    "doses-examples": recompute.final_examples,
    "quality.*|study-quality": recompute.bleu,
    "audit": recompute.audited_verdicts,
    "inside-(fits|slopes).*": recompute.encoder_fits,
    "inside-idioms": recompute.idiom_course,
    "tpdn-digits": recompute.digit_fits,
    "tre-game": recompute.game_errors,
    "tre-compounds": recompute.compound_errors,
    "german-translations": recompute.german,
    "t5-translations": recompute.t5_translations,
    "usage-counts": recompute_findings.usage_counts,
    "usage-exposure": recompute_findings.usage_exposure,
    "flips-items": recompute_findings.flip_margins,
    "flips-search": recompute_findings.flip_searches,
    "remedies-counts": recompute_findings.remedy_counts,
    "remedies-quality": recompute_findings.remedy_bleu,
    "joined-counts": recompute_findings.joined_counts,
    "joined-quality": recompute_findings.joined_bleu,
    "curve.*|toy-curve|study-losses": "it is the log of a training",
    "checkpoints-.*|inside-idioms-large|doses-curves": "its checkpoints were not kept",
    "doses-idioms": "it describes training text that was not kept",
    "tpdn-sentences|tre-concepts": "its networks were not kept",
    "suite-.*": "its parse trees were not kept",
}
FROM_THE_CORPUS = (recompute.corpus_counts, recompute_findings.usage_exposure)


def way_of(name: str) -> Callable[[str, Random], str] | str | None:
    return next((way for pattern, way in CHECKS.items() if re.fullmatch(pattern, name)), None)


def check(name: str, seed: int) -> tuple[str, str]:
    """Return `agrees`, `MISMATCH` or `not recomputed`, and the details."""
    signed, way = results.signature(name), way_of(name)
    if way is None:
        return "MISMATCH", "no check knows this record"
    if not signed.get("commit") or signed.get("rules_version") not in range(1, rules.VERSION + 1):
        return "MISMATCH", "it names no commit, or no version of the rules"
    if signed.get("table_sha256") != store.table_hash(name):
        return "MISMATCH", "the table was changed after it was recorded"
    if isinstance(way, str):
        return "not recomputed", way
    try:
        return "agrees", way(name, Random(f"{seed} {name}"))
    except Mismatch as error:
        return "MISMATCH", str(error)
    except (Unavailable, ModuleNotFoundError) as error:
        return "not recomputed", str(error)
    except InputError as error:
        if not str(error).startswith("The mirror has no"):
            raise
        return "not recomputed", "it needs outside text: set PARADOX_MIRROR, or build the full profile once"


def main(names: list[str], seed: int = 1) -> int:
    """Check the records, print a line for each, and return the exit status."""
    logging.getLogger(RUN_ON).disabled = True  # early checkpoints do
    outcomes = []
    # Cleaning the corpus takes minutes, so another process does that while the models translate.
    with (
        tempfile.TemporaryDirectory() as empty,
        mock.patch.dict(os.environ, PARADOX_CACHE=empty),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        slow = {name: pool.submit(check, name, seed) for name in names if way_of(name) in FROM_THE_CORPUS}
        for name in sorted(names, key=lambda name: name in slow):
            outcome, details = slow[name].result() if name in slow else check(name, seed)
            print(f"{outcome:15} {name:31} {details}", flush=True)
            outcomes.append(outcome)
    agree, differ, others = map(outcomes.count, ("agrees", "MISMATCH", "not recomputed"))
    print(f"\nOf {len(names)} records: {agree} agree, {differ} with a mismatch, and {others} not recomputed.")
    return 1 if differ else 0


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
