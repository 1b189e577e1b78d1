"""What `paradox.study.evaluation` offered."""

from paradox.evaluation import Evaluation, annotate, combine, evaluate, run, score, testable
from paradox.evaluation.result import FORMAT, check_names
from paradox.evaluation.running import load_all

__all__ = [
    "FORMAT",
    "Evaluation",
    "annotate",
    "check_names",
    "combine",
    "evaluate",
    "load_all",
    "run",
    "score",
    "testable",
]
