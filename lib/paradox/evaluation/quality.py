"""Ordinary translation quality, by sacreBLEU on plain text."""

from collections.abc import Sequence

from sacrebleu.metrics import BLEU, CHRF

from paradox.systems.system import System

TOLERANCE = 0.2  # BLEU, between processors that round differently


def quality(system: System, pairs: Sequence[Sequence[str]]) -> tuple[dict[str, float], dict[str, str]]:
    """Return `bleu` and `chrf` on (source, reference) pairs, and sacreBLEU's signature for each."""
    english, references = zip(*pairs, strict=True)
    translations = system.translate(english)
    metrics = {"bleu": BLEU(), "chrf": CHRF()}
    scores = {name: metric.corpus_score(translations, [references]).score for name, metric in metrics.items()}
    return scores, {name: str(metric.get_signature()) for name, metric in metrics.items()}
