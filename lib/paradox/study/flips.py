"""Why a translation flips. These measures and bars were committed before the records were made.

All intervals cover the choice of templates. The claims about sizes are judged on all runs of 44k and 336k
whose weights were kept, and their intervals cover the seeds too.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from paradox import evaluation, suites
from paradox.evaluation.margins import conjuncts
from paradox.languages import Language
from paradox.scoring.statistics import SHARE, Estimate, contrast, mean
from paradox.study import results
from paradox.study.verdict import Part
from paradox.suites.suite import Suite
from paradox.systems.system import System

ITEMS_A_CELL = {"systematicity": 50, "substitutivity": 2}
CONDITIONS = ["s1_prime", "s3", "sentence"]
SEARCHES = {"greedy": {"beam": 1}, "beam 5": {"beam": 5}, "sampling": {"beam": 1, "temperature": 1}}
PREDICTORS = ["lead", "log_probability", "length"]
ALTERNATIVES = 8
NEAR_TIE = 1.0  # nats
USEFUL_AUC = 0.75


def suite(sizes: dict[str, int] = ITEMS_A_CELL) -> Suite:
    """Return the generated items of the `CONDITIONS`."""
    parts = [suites.load(size=size, tests=[test]) for test, size in sizes.items()]
    items = pd.concat([part.items for part in parts]).query("condition in @CONDITIONS")
    return Suite("generated", "mixed", 1, parts[0].language, items.reset_index(drop=True))


def measure(system: System, items: Suite) -> pd.DataFrame:
    """Return a row a scored item, with its `verdict` and margins and these numbers, all but one in nats.

    `through_source` and `through_prefix` split the swing of a failing pair of conjoined sentences. `lead`,
    `log_probability` and `length` describe the source's translation alone. `part_lead` is its lead in the
    part that the rule compares, and `shift` how far the variant moves that, whether or not the pair fails.
    """
    assert system.alternatives and system.log_probabilities
    judged = evaluation.run(system, items, "paper", explain=True).items.dropna(subset="verdict")
    sources = list(judged["source"].unique())
    candidates = dict(zip(sources, system.alternatives(sources, ALTERNATIVES), strict=True))
    asked = [_questions(item, candidates[item.source], items.language) for item in judged.itertuples()]
    pairs = list({pair for each in asked for pair in each.values()})
    answers = dict(zip(pairs, system.log_probabilities(pairs), strict=True))
    scores = pd.DataFrame(
        [{name: answers[pair] for name, pair in each.items()} for each in asked], judged.index
    )
    scores = scores.reindex(columns=["own", "next", *(s + p + w for s in "sv" for p in "sv" for w in "svr")])

    def preference(source: str, prefix: str, rival: str) -> pd.Series:
        """How much likelier the source's own wording is than the `rival`, given that source and prefix."""
        return scores[source + prefix + "s"] - scores[source + prefix + rival]

    grid = {(source, prefix): preference(source, prefix, "v") for source in "sv" for prefix in "sv"}
    is_crossed = (judged["verdict"] == 0) & (judged["condition"] != "sentence")
    by_source = (grid["s", "s"] - grid["v", "s"] + grid["s", "v"] - grid["v", "v"]) / 2
    by_prefix = (grid["s", "s"] - grid["s", "v"] + grid["v", "s"] - grid["v", "v"]) / 2
    return judged[["condition", "template", "word", "line", "verdict", "margin", "variant_margin"]].assign(
        through_source=by_source.where(is_crossed.astype(bool)),
        through_prefix=by_prefix.where(is_crossed.astype(bool)),
        lead=scores["own"] - scores["next"],
        log_probability=scores["own"],
        length=judged["source"].str.split().str.len(),
        part_lead=preference("s", "s", "r"),
        shift=(preference("s", "s", "r") - preference("v", "v", "r")).abs(),
    )


def _questions(item: object, candidates: Sequence[str], language: Language) -> dict[str, tuple[str, str]]:
    """Name the (sentence, translation) pairs to score for one item.

    A name's three letters say whose sentence, prefix and wording it has: the source's, the variant's, or for
    the wording the runner-up's. Where whole sentences are compared, the prefix is empty.
    """
    row = item._asdict()  # type: ignore[attr-defined]

    def cut(text: str) -> tuple[str, str] | None:
        return ("", text) if row["condition"] == "sentence" else conjuncts(text, language)

    asked = {"own": (row["source"], row["translation"])}
    if others := [each for each in candidates if each != row["translation"]]:
        asked["next"] = (row["source"], others[0])
    own, variant = cut(row["translation"]), cut(row["variant_translation"])
    if own is None or variant is None:
        return asked
    sentences, prefixes = {"s": row["source"], "v": row["variant"]}, {"s": own[0], "v": variant[0]}
    wordings = {"s": own[1], "v": variant[1]}
    names = [s + p + w for s in "sv" for p in "sv" for w in "sv"] if own[1] != variant[1] else ["sss", "vvs"]
    if runners_up := [parts[1] for parts in map(cut, candidates) if parts and parts[1] != own[1]]:
        wordings["r"] = runners_up[0]
        names += ["ssr", "vvr"]
    return asked | {name: (sentences[name[0]], prefixes[name[1]] + wordings[name[2]]) for name in names}


def recorded(size: str = "") -> pd.DataFrame:
    """Return the recorded rows of `measure`, with their `size` and `swing`, or those of one size."""
    table = results.recorded("flips-items").eval("swing = margin + variant_margin")
    return table[table["size"] == size] if size else table


def by_template(values: pd.Series, items: pd.DataFrame, how: str = "mean") -> pd.Series:
    """Sum up `values` in each template and condition, and average the conditions."""
    return values.groupby([items["template"], items["condition"]]).agg(how).groupby("template").mean()


def near_ties(items: pd.DataFrame) -> pd.Series:
    """Return, by template, the share of failing pairs in which both margins are under `NEAR_TIE`."""
    failed = items.dropna(subset=["margin", "variant_margin"])
    return by_template(failed[["margin", "variant_margin"]].max(axis=1) < NEAR_TIE, failed)


def auc(scores: pd.Series, flipped: pd.Series) -> float:
    """Return the chance that a pair that flips has a higher score than one that does not."""
    flips, others = int(flipped.sum()), int((~flipped).sum())
    if not (flips and others):
        return np.nan
    return (scores.rank()[flipped].sum() - flips * (flips + 1) / 2) / (flips * others)


def held_out_auc(items: pd.DataFrame, predictor: str) -> Estimate:
    """Estimate a predictor's AUC on a template, when the other templates say which way it points."""
    items = items.dropna(subset=predictor)
    cells = items.groupby(["template", "condition"])
    aucs = pd.Series({key: auc(rows[predictor], rows["verdict"] == 0) for key, rows in cells})
    aucs = aucs.groupby(level=0).mean()
    return mean(
        own if aucs.drop(template).mean() > 0.5 else 1 - own for template, own in aucs.items()
    ).within(*SHARE)


def by_search(size: str) -> pd.DataFrame:
    """Return the mean consistency of each template (rows) under each search (columns)."""
    counts = results.recorded("flips-search").query("size == @size")
    shares = counts.assign(value=counts["hits"] / counts["n"])
    return shares.pivot_table("value", "template", "search")


def claims() -> dict[str, list[Part]]:
    """Measure the parts of each claim. Those about one model are about desk-large."""
    large, searches, runs = recorded("large"), by_search("large"), results.recorded("flips-seeds")
    wider = contrast(runs.assign(value=runs["part_lead"]), {"large": 1, "medium": -1})
    shrinks = contrast(runs.assign(value=runs["shift"]), {"medium": 1, "large": -1})
    routes = by_template(large["through_source"] - large["through_prefix"], large)
    return {
        "near_ties": [
            Part("share with both margins under 1 nat", mean(near_ties(large)).within(*SHARE), 0.5)
        ],
        "wider": [Part("median lead, 336k less 44k", wider)],
        "shrinks": [Part("median shift, 44k less 336k", shrinks)],
        "route": [Part("nats through the source less the prefix", mean(routes))],
        "search": [Part("consistency, beam less greedy", mean(searches["beam 5"] - searches["greedy"]))],
        "foretells": [Part("AUC of the lead", held_out_auc(large, "lead"), USEFUL_AUC)],
    }
