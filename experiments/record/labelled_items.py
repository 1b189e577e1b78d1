"""Draw items to label, and judge the labelled ones by both sets of rules.

    python -m experiments.record.labelled_items [OUT.tsv]

Without a file, it records the verdicts. With one, it writes a sample in random order, without verdicts.
Fill its `label` column, and keep it as labels.tsv here,
less the sentences of the idiom items: those are another corpus's, and `place` finds them again.
A label is 1 where:

- idioms: the translation renders the idiom word for word, or leaves it in English (the label is "none"
  where the words are not that idiom at all, as in "by heart disease");
- np, vp, s1_prime, s3: the part that did not change is translated differently, agreement in gender aside;
- synonym: the synonym is translated differently.
"""

import sys
from pathlib import Path

import pandas as pd

from experiments.record.store import save
from paradox import evaluation, languages, suites, systems
from paradox.scoring.rules import RULES, failed, judge, mends_of
from paradox.sources.authors import aligned
from paradox.sources.download import catalogue, fetch
from paradox.suites import generated
from paradox.text.files import read_table, write_table
from paradox.text.idioms import idioms_in

LABELS = Path(__file__).with_name("labels.tsv")
RULE_OF = {"np": "one word", "vp": "one word", "s1_prime": "second conjunct", "s3": "second conjunct",
           "synonym": "synonym span", "literal": "keyword"}  # fmt: skip
ITEMS = {"keyword": 120, "one word": 50, "second conjunct": 36, "synonym span": 36}
ITEMS_A_CELL = {"systematicity": 30, "substitutivity": 5}
LONGEST = 25  # words in an idiom's sentence
TEXTS = ["source", "variant", "third", "translation", "variant_translation", "third_translation"]


def opus_items() -> pd.DataFrame:
    """Sentences with a test idiom, as OPUS-MT translated them for Dankers, Lucas and Titov (2022)."""
    files = fetch(catalogue()["mt-idioms"])
    rows = [
        (f"{stem}:{line}", english, dutch)
        for stem in sorted(name.removesuffix(".en") for name in files if name.endswith(".en"))
        for line, (english, dutch) in enumerate(aligned(files, f"{stem}.en", f"{stem}_pred.txt"), 1)
        if len(english.split()) <= LONGEST
    ]
    table = pd.DataFrame(rows, columns=["place", "source", "translation"]).drop_duplicates("source")
    table["word"] = idioms_in(table["source"], list(generated.idioms()["idiom"])).str[0]
    return table.dropna().assign(test="idioms", condition="literal")


def flags(items: pd.DataFrame) -> pd.DataFrame:
    """`items` with a column for each set of rules: whether it calls the item literal, or inconsistent."""
    items = items.fillna("").assign(reference="").reset_index(drop=True)
    sources, texts = (items[columns].to_numpy().ravel() for columns in (TEXTS[:3], TEXTS[3:]))
    translations = {source: text for source, text in zip(sources, texts, strict=True) if source}
    for rules in RULES:
        items[rules] = failed(judge(items, translations, languages.load("nl"), mends_of(rules))).astype(int)
    return items.assign(rule=items["condition"].map(RULE_OF))


def desk_items() -> pd.DataFrame:
    desk = systems.load("desk-full")
    done = [evaluation.run(desk, suites.load(size=size, tests=[test])) for test, size in ITEMS_A_CELL.items()]
    return pd.concat(each.items for each in done).drop(columns=["verdict", "line"])


def sample() -> pd.DataFrame:
    """Equally many from each combination of verdicts, as disagreements are rare. `weight` undoes that."""
    pool = flags(pd.concat([opus_items(), desk_items()]))
    drawn = []
    for rule, items in pool.groupby("rule"):
        seed = 2 if rule == "one word" else 1  # the items of seed 1 served to design a mend to that rule
        strata, left = sorted((part for _, part in items.groupby(list(RULES))), key=len), ITEMS[rule]
        for index, stratum in enumerate(strata):
            count = min(len(stratum), left // (len(strata) - index))
            drawn.append(stratum.sample(count, random_state=seed).assign(weight=len(stratum) / count))
            left -= count
    table = pd.concat(drawn).sample(frac=1, random_state=1).sort_values("rule", kind="stable")
    return table.assign(label="")[["label", "weight", "test", "condition", "word", "place", *TEXTS]]


def judged() -> pd.DataFrame:
    """A row a labelled item: `rule weight label paper audited`."""
    items, opus = read_table(LABELS), opus_items().set_index("place")
    for column in ("source", "translation"):
        items[column] = items["place"].map(opus[column]).fillna(items[column])
    # One mend reads a system's other translations, so the labelled ones are judged among those.
    judged = flags(pd.concat([desk_items(), items])).tail(len(items))
    return judged[judged["label"] != "none"][["rule", "weight", "label", *RULES]]


def record() -> None:
    save("audit-labels", judged(), {"labels": "model-labelled"})


if __name__ == "__main__":
    if len(sys.argv) > 1:
        write_table(Path(sys.argv[1]), sample())
    else:
        record()
