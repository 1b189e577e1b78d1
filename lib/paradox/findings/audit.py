"""How often the rules are right, by model labels. This plan was committed before the sample was drawn.

A failure is an inconsistent pair, or a literal translation. An item's label is what two of up to three blind
readings say. Precision and recall count the items that a rule judges, each with its sampling weight.

`labels/audit-guide.md` has what the labellers are told. No sentence is kept: an item's `id` finds it again.
"""

import functools
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from paradox import languages
from paradox.findings import computes, labels, read
from paradox.io import datasets
from paradox.io.files import read_table
from paradox.scoring.rules import RULES, failed, judge
from paradox.scoring.rules import TESTS as SCORED
from paradox.suites import generated, load_suite
from paradox.suites.suite import Item, item_table, sentences
from paradox.systems import cache, load_system
from paradox.text.idioms import idioms_in
from paradox.text.sentences import detokenise, draw

SAMPLES_DRAWN = 4  # for substitutivity. Two were drawn for systematicity, and one for idioms
RULE_OF = {
    "np": "one word",
    "vp": "one word",
    "s1_prime": "second conjunct",
    "s3": "second conjunct",
    "sentence": "whole sentence",
    "synonym": "synonym",
    "literal": "literal",
}
THRESHOLDS = dict.fromkeys(RULE_OF.values(), 0.98) | {"literal": 0.85}  # for precision and for recall
FAILS, PASSES, LEFT_OUT = "fails", "passes", "left out"
PER_STRATUM = {  # of each system, by the audited verdict
    "one word": {FAILS: 50, PASSES: 25, LEFT_OUT: 8},
    "second conjunct": {FAILS: 25, PASSES: 25, LEFT_OUT: 8},
    "whole sentence": {FAILS: 10, PASSES: 10, LEFT_OUT: 4},
    "synonym": {FAILS: 40, PASSES: 40, LEFT_OUT: 8},
    "literal": {FAILS: 35, PASSES: 45, LEFT_OUT: 15},
}
SEED, LONGEST = 12, 32  # and the most words of a sentence
OPUS_MT = "OPUS-MT"
MODELS = {"desk-large": ("desk-large", "nl"), "t5-small": ("hf:google-t5/t5-small", "de")}
# The rules were written or fixed on this share of OPUS-MT's sentences, and on each (size, seed) `SEEN`.
DEVELOPMENT_SHARE = 0.4
SEEN = {
    "systematicity": [(4, 12)],
    "substitutivity": [(8, 11), (16, 12), (24, 13), (40, 14)],
    "idioms": [(25, 11)],
}
POOL = {"systematicity": (8, 16), "substitutivity": (64, 15), "idioms": (45, 12)}  # before any is set aside
NATURAL_PER_WORD = {"substitutivity": 4, "idioms": 10}
TEXTS = ["source", "variant", "translation", "variant_translation"]


def drawn(code: str, test: str, size: int, seed: int) -> pd.DataFrame:
    """Return short, held-out items of the paper's suite."""
    items = load_suite("paper", code, size, seed, [test]).items
    return items[items["held_out"] & (items["source"].str.split().str.len() <= LONGEST)]


@functools.cache
def candidates(code: str) -> pd.DataFrame:
    """Return items of the paper's suite: of every kind for systematicity, and else mostly natural."""
    parts = []
    for test in POOL:
        items = drawn(code, test, *POOL[test])
        for earlier in SEEN[test]:
            items = items[~items["source"].isin(load_suite("paper", "nl", *earlier, [test]).items["source"])]
        if test != "systematicity":
            items = items[items["template"].isin(["", "3"])]
            place = items.groupby(["condition", "data", "word"]).cumcount()
            items = items[place < items["data"].map({"natural": NATURAL_PER_WORD[test]}).fillna(1)]
        parts.append(items)
    return pd.concat(parts, ignore_index=True)


def _published() -> tuple[pd.DataFrame, dict[str, str]]:
    """Return sentences with a test idiom, and OPUS-MT's translations (Dankers, Lucas and Titov 2022)."""
    table = pd.DataFrame(datasets.mt_idioms(), columns=["source", "reference", "translation"])
    table = table.drop_duplicates("source")
    table = table[table["source"].str.split().str.len() <= LONGEST]
    table = table.assign(idiom=idioms_in(table["source"], list(generated.idioms()["idiom"])).str[0]).dropna()
    table = table[[draw("audit", source) >= DEVELOPMENT_SHARE for source in table["source"]]].map(detokenise)
    items = item_table(
        Item("idioms", "literal", "natural", "", row.idiom, row.Index, row.source, reference=row.reference)
        for row in table.itertuples()
    )
    return items, dict(zip(table["source"], table["translation"], strict=True))


@functools.cache
def pool(system: str) -> pd.DataFrame:
    """Return all of one system's items, by `id`, with a column of verdicts for each set of rules."""
    if system == OPUS_MT:
        code, (items, translations) = "nl", _published()
    else:
        name, code = MODELS[system]
        english = sentences(items := candidates(code))
        translations = dict(zip(english, cache.translate(load_system(name, code), english), strict=True))
    language = languages.load(code)
    judged = {each: judge(items, translations, language, each) for each in RULES}
    table = judged["audited"].assign(system=system, rule=items["condition"].map(RULE_OF))
    for each, own in judged.items():
        table[each] = failed(own).map({True: FAILS, False: PASSES})
        table[each] = table[each].where(own["verdict"].notna(), LEFT_OUT)
    keys = table[["system", "condition", *TEXTS]].to_numpy()
    table.index = pd.Index([f"i{draw(*key):.12f}".replace("0.", "") for key in keys], name="id")
    # Where the human translator was literal, the test asks nothing of a system.
    return table[~table["reason"].str.contains("human translation") & ~table.index.duplicated()]


def sample(test: str) -> pd.DataFrame:
    """Draw each system's passes, failures and left-out items of one test. `weight` undoes that."""
    strata = []
    for system in (*MODELS, OPUS_MT):
        for (rule, verdict), stratum in pool(system).query("test == @test").groupby(["rule", "audited"]):
            count = min(len(stratum), PER_STRATUM[rule][verdict])
            strata.append(stratum.sample(count, random_state=SEED).assign(weight=len(stratum) / count))
    return pd.concat(strata).sample(frac=1, random_state=SEED).sort_values("rule", kind="stable")


@computes("audit-items", 40, sample={"names": [OPUS_MT]})
def judged(names: Sequence[str] = (*MODELS, OPUS_MT)) -> pd.DataFrame:
    """Join today's verdicts to the labelled items. One whose translation has changed is left out."""
    verdicts = pd.concat(map(pool, names))[["paper", "audited"]]
    return labels("audit").astype({"weight": float}).join(verdicts, on="id", how="inner")


def labelled() -> pd.DataFrame:
    """Return one row per item, with its `label`. One on which all three readings differ has none."""
    items = read("audit-items")
    agreed = items["first"].where(items["first"] == items["second"], items["third"])
    is_majority = (agreed == items["first"]) | (agreed == items["second"])
    return items.assign(label=agreed.where(is_majority))


def accuracy(items: pd.DataFrame) -> pd.DataFrame:
    """From one row per item (`rule weight label paper audited`) to a row for each rule and set of rules.

    `wrong` counts verdicts. `left_out` is a share, and `recall_of_all` counts those items as missed.
    """
    rows = []
    for rule, own in items.groupby("rule", sort=False):
        weights, is_failure = own["weight"], own["label"].isin(["literal", "differs"])
        for rules in RULES:
            reported, judged = own[rules] == FAILS, own[rules] != LEFT_OUT
            found = weights[reported & is_failure].sum()
            rows.append(
                {
                    "rule": rule,
                    "rules": rules,
                    "precision": found / weights[reported].sum(),
                    "recall": found / weights[judged & is_failure].sum(),
                    "left_out": weights[~judged].sum() / weights.sum(),
                    "recall_of_all": found / weights[is_failure].sum(),
                    "wrong": int((judged & (reported != is_failure)).sum()),
                    "items": len(own),
                }
            )
    return pd.DataFrame(rows)


def examples() -> pd.DataFrame:
    """Judge some made-up Dutch by both sets of rules: a row for each thing that the paper's get wrong."""
    table, dutch = read_table(Path(__file__).with_name("audit-examples.tsv")), languages.load("nl")
    rows = []
    for row in table.itertuples():
        test = next(name for name, each in SCORED.items() if row.condition in each.conditions)
        item = Item(test, row.condition, "synthetic", "1", row.word, 1, row.source, row.variant, row.variant)
        translations = {row.source: row.translation, row.variant: row.variant_translation}
        names = ("not literal", "literal") if row.condition == "literal" else ("inconsistent", "consistent")
        verdicts = {}
        for rules in RULES:
            verdict = judge(item_table([item]), translations, dutch, rules)["verdict"].iloc[0]
            verdicts[rules] = LEFT_OUT if pd.isna(verdict) else names[verdict]
        dutch_text = f"{row.translation}\n{row.variant_translation}".strip()
        rows.append({"case": row.case, "translations": dutch_text, **verdicts})
    return pd.DataFrame(rows)
