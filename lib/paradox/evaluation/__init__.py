"""The toolkit's core: from a suite and a system to rates, comparisons and a report."""

from paradox.evaluation.files import score
from paradox.evaluation.judging import compare, judge, summarise, testable
from paradox.evaluation.result import Evaluation, annotate, combine
from paradox.evaluation.running import evaluate, run

__all__ = [
    "Evaluation",
    "annotate",
    "combine",
    "compare",
    "evaluate",
    "judge",
    "run",
    "score",
    "summarise",
    "testable",
]
