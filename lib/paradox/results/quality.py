"""Ordinary translation quality, by sacreBLEU on plain text."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from paradox.errors import InputError
from paradox.io import datasets
from paradox.io.download import catalogue
from paradox.io.unwrapping import unwrap
from paradox.names import QUALITY
from paradox.scoring.comparison import SIGNIFICANT, sign_flip_p
from paradox.scoring.edits import CARRIED
from paradox.suites import text as own_text
from paradox.suites.suite import Suite
from paradox.systems.system import System
from paradox.text.sentences import draw, normalise, plain_characters

TOLERANCE = 0.2  # BLEU, between processors that round differently
UNPAIRED_TOLERANCE = 0.1  # chrF, where a result has no score for each sentence
LEAST_IN_COMMON, COMPARED = 60, 500  # chrF++ of new translations against old ones, on so many sentences
EVERY = 5  # one in so many sentences of FLORES is in the sample, which thus covers most of its articles


def quality(system: System, pairs: Sequence[Sequence[str]]) -> tuple[dict[str, float], dict[str, str]]:
    """Return `bleu` and `chrf` on (source, reference) pairs, and sacreBLEU's signature for each."""
    from sacrebleu.metrics import BLEU, CHRF  # imported here, since scoring a file does not need it

    english, references = zip(*pairs, strict=True)
    translations = system.translate(english)
    metrics = {"bleu": BLEU(), "chrf": CHRF()}
    scores = {name: metric.corpus_score(translations, [references]).score for name, metric in metrics.items()}
    return scores, {name: str(metric.get_signature()) for name, metric in metrics.items()}


def flores_sample(suite: Suite) -> list[tuple[str, ...]]:
    """Return the fixed sample of FLORES devtest, as (English, reference). It is downloaded once."""
    codes = [name.removeprefix("flores-") for name in catalogue() if name.startswith("flores-")]
    codes.remove("en")
    if (language := suite.language.code) not in codes or suite.source_language != "en":
        raise InputError(
            f"Quality is measured from English into {', '.join(codes)}, and not from {suite.source_language} "
            f"into {language}. Leave it out, or give your own references."
        )
    return datasets.test_set("flores", language)[::EVERY]


def with_edits(suite: Suite, sample: Sequence[Sequence[str]]) -> Suite:
    """Add the items of `carried` on the sentences of chrF. A gain in chrF can hide a lost "not"."""
    if suite.references and (suite.items["test"] == CARRIED.name).any():
        return suite
    edits = [each for each in CARRIED.conditions if each != "negation" or suite.language.all_negations()]
    sources = [plain_characters(normalise(source)) for source, _ in sample]
    items, _ = own_text.items(sources, edits, own_text.SIZE, suite.seed, suite.source_language)
    added = items[items["test"] == CARRIED.name].assign(data=QUALITY)
    added = added.reindex(columns=suite.items.columns, fill_value="")
    return dataclasses.replace(suite, items=pd.concat([suite.items, added], ignore_index=True))


def sample_quality(
    sample: Sequence[Sequence[str]], outputs: Sequence[str], is_own: bool = False
) -> dict[str, Any]:
    """Return the `chrf` of a system's outputs for `flores_sample`, or for the user's own references."""
    from sacrebleu.metrics import CHRF

    english, references = zip(*sample, strict=True)
    metric, translations = CHRF(), unwrap(outputs, english).translations
    by_sentence = [
        metric.sentence_score(text, [own]).score for text, own in zip(translations, references, strict=True)
    ]
    own = f"your own references, {draw(*english, *references):.8f}"
    return {
        "chrf": metric.corpus_score(translations, [references]).score,
        "by_sentence": " ".join(f"{score:.2f}" for score in by_sentence),
        "sentence_ids": " ".join(f"{draw(*pair):.9f}"[2:] for pair in sample),
        "test_set": own.replace("0.", "#") if is_own else f"FLORES-101 devtest, every {EVERY}th sentence",
        "sentences": len(sample),
        "signature": str(metric.get_signature()),
    }


def compared(
    old: tuple[Mapping[str, Any], Mapping[str, str]], new: tuple[Mapping[str, Any], Mapping[str, str]]
) -> tuple[bool, str]:
    """Say whether the new system may translate worse than the old, and why.

    Each is its `sample_quality`, which may be empty, and its translations of the suite.
    """
    (was, old_translations), (now, new_translations) = old, new
    before, after = _on_shared_sentences(was, now)
    if not (len(before) or (was and now and was["test_set"] == now["test_set"])):
        shared = in_common(old_translations, new_translations)
        finding = f"its translations have a chrF++ of {shared:.0f} against the old ones"
        if shared < LEAST_IN_COMMON:
            remedy = "Give both --quality, or the same references."
            return True, f"{finding}, too little for consistency to vouch for them. {remedy}"
        return False, f"{finding}. Only --quality on both would show a small loss in quality."
    change = f"chrF went from {was['chrf']:.1f} to {now['chrf']:.1f}"
    if not len(before):
        is_lower = was["chrf"] - now["chrf"] > UNPAIRED_TOLERANCE
        return is_lower, f"{change}. A new baseline would allow a paired test."
    p = sign_flip_p(after - before)
    return bool(p < SIGNIFICANT and after.mean() < before.mean()), f"{change} (paired p = {p:.2g})."


def _on_shared_sentences(was: Mapping[str, Any], now: Mapping[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    """Return two systems' chrF for each sentence that both have, with the same reference."""
    old, new = (np.array(each.get("by_sentence", "").split(), float) for each in (was, now))
    if len(old) and len(new) and was["test_set"] == now["test_set"]:
        return old, new
    old_ids, new_ids = (each.get("sentence_ids", "").split() for each in (was, now))
    _, in_old, in_new = np.intersect1d(old_ids, new_ids, return_indices=True)
    return old[in_old], new[in_new]


def in_common(old: Mapping[str, str], new: Mapping[str, str]) -> float:
    """Return the chrF++ of new translations against the old ones. Unlike chrF, it sees word order."""
    from sacrebleu.metrics import CHRF

    english = sorted(old.keys() & new.keys())
    english = english[:: 1 + len(english) // COMPARED]
    hypotheses, references = [new[each] for each in english], [old[each] for each in english]
    return CHRF(word_order=2).corpus_score(hypotheses, [references]).score
