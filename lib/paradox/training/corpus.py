"""The desk corpus: public parallel text, cleaned, with the test items kept out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from paradox.sources import authors, parallel
from paradox.text.files import parse_table, split_lines
from paradox.text.idioms import idiom_pattern as idiom_pattern
from paradox.text.idioms import idioms_in
from paradox.text.sentences import boilerplate, detokenise, draw, fingerprint
from paradox.training import cleaning

IDIOM_CAP = 50  # the paper's small training set has 2 to 56 pairs an idiom
VALIDATION_PAIRS = 1500
SEED = 1  # one corpus for all runs: a run's own seed sets its weights and batch order


@dataclass(frozen=True)
class Corpus:
    """`train` and `valid` have a row a pair: `english dutch origin`. `steps` has `step pairs`."""

    train: pd.DataFrame
    valid: pd.DataFrame
    steps: pd.DataFrame


def desk_corpus() -> Corpus:
    files = authors.release()
    idioms = list(parse_table(files["overgeneralisation/idioms.tsv"], "idioms.tsv")["idiom"])
    table = parse_table(files["substitutivity/synonyms.tsv"], "synonyms.tsv")
    synonyms = list(zip(table["en1"], table["en2"], strict=True))

    rows = [(en, nl, "", "tatoeba") for en, nl in parallel.tatoeba() + parallel.test_set("tatoeba-test")]
    rows += [(en, nl, machine, "mt_idioms") for en, nl, machine in parallel.mt_idioms()]
    reserved = [en for name in ("flores", "ntrex") for en, _ in parallel.test_set(name)]
    for k in range(len(synonyms)):
        names = (f"substitutivity/natural/{k}{end}" for end in ("-1.en", "-2.en", ".nl"))
        for british, american, dutch in authors.aligned(files, *names):
            rows.append((choose_variant(british, american), dutch, "", "synonyms"))
            reserved += [british, american] if authors.held_out(detokenise(british)) else []
    for k in range(len(idioms)):
        names = (f"overgeneralisation/natural/{k}{end}" for end in (".en", ".nl"))
        for english, dutch in authors.aligned(files, *names):
            rows.append((english, dutch, "", "idioms"))
            reserved += [english] if authors.held_out(detokenise(english)) else []
    for name in files:
        if re.fullmatch(r"systematicity/s_conj/natural/.*_s1_s2\.en", name):
            reserved += [line.partition(", and ")[2] for line in split_lines(files[name], name)]
    return clean(
        pd.DataFrame(rows, columns=["english", "dutch", "machine", "origin"]), reserved, idioms, synonyms
    )


def choose_variant(british: str, american: str) -> str:
    """A model that saw both variants beside one translation would be taught to pass the test."""
    return british if draw(SEED, "variant", fingerprint(british)) < 0.5 else american


def clean(
    pairs: pd.DataFrame,
    reserved: Sequence[str],
    idioms: Sequence[str],
    synonyms: Sequence[tuple[str, str]],
    validation_pairs: int = VALIDATION_PAIRS,
) -> Corpus:
    """Filter `pairs` (`english dutch machine origin`), and keep out the `reserved` English sentences.

    `machine` is OPUS-MT's translation, or empty. Where there is one it replaces the reference: it is
    always aligned, and a small model learns faster from its regular style. A sentence with a test idiom
    keeps its reference, or the model would inherit OPUS-MT's literal translations. So does validation.
    """
    respellings = [(fingerprint(american), fingerprint(british)) for british, american in synonyms]

    def key(sentence: str) -> str:
        sentence = fingerprint(sentence)
        for american, british in respellings:
            sentence = sentence.replace(american, british)
        return sentence

    pairs = pairs.assign(**{side: pairs[side].map(detokenise) for side in ("english", "dutch", "machine")})
    pairs["key"] = pairs["english"].map(key)
    order = [draw(SEED, en, nl) for en, nl in zip(pairs["english"], pairs["dutch"], strict=True)]
    pairs = pairs.assign(order=order).sort_values("order", kind="stable", ignore_index=True)
    pairs["idioms"] = idioms_in(pairs["english"], idioms)
    pairs["reference"] = pairs["dutch"]
    pairs["distilled"] = (pairs["machine"] != "") & (pairs["idioms"].map(len) == 0)
    pairs.loc[pairs["distilled"], "dutch"] = pairs["machine"]
    steps = [("collected", len(pairs))]

    def drop(step: str, mask: Sequence[bool]) -> None:
        nonlocal pairs
        pairs = pairs[~pd.Series(list(mask), index=pairs.index, dtype=bool)]
        steps.append((step, len(pairs)))

    def sides(target: str = "dutch") -> list[tuple[str, str]]:
        return list(zip(pairs["english"], pairs[target], strict=True))

    drop("test sentences", pairs["key"].isin({key(detokenise(sentence)) for sentence in reserved}))
    drop("adult spam", [cleaning.is_adult(*pair) for pair in sides()])
    drop("junk", [cleaning.is_junk(*pair) for pair in sides()])
    # Tatoeba's pairs are aligned by their authors; free as they often are, the dictionary would reject many.
    doubtful = (cleaning.alignment(sides()) < cleaning.MIN_ALIGNMENT) & (pairs["origin"] != "tatoeba")
    uneven = np.array([cleaning.lengths_differ(*pair) for pair in sides()], dtype=bool)
    drop("misaligned", (doubtful & ~pairs["distilled"]) | uneven)
    drop("duplicates", pairs["key"].duplicated())
    drop("near-duplicates", boilerplate(pairs["english"]))
    drop("idiom cap", _over_cap(pairs["idioms"]))

    sound = cleaning.alignment(sides("reference")) >= cleaning.MIN_ALIGNMENT
    sound &= [not (cleaning.lengths_differ(*pair) or cleaning.is_junk(*pair)) for pair in sides("reference")]
    valid = pairs[sound & (pairs["idioms"].map(len) == 0)].head(validation_pairs)
    drop("validation", pairs.index.isin(valid.index))
    columns = ["english", "dutch", "origin"]
    return Corpus(
        train=pairs[columns].reset_index(drop=True),
        valid=valid.assign(dutch=valid["reference"])[columns].reset_index(drop=True),
        steps=pd.DataFrame(steps, columns=["step", "pairs"]),
    )


def _over_cap(idioms: pd.Series) -> list[bool]:
    counts: Counter[str] = Counter()
    over = []
    for found in idioms:
        over.append(any(counts[idiom] >= IDIOM_CAP for idiom in found))
        counts.update([] if over[-1] else found)
    return over
