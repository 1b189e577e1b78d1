"""Record what our sizes, t5-small and OPUS-MT's published output make of idioms in real use.

    python -m experiments.usage runs/desk

It needs the downloads, the extra `hf`, and that folder's prepared corpus. It first lists the sentences of
MAGPIE that a desk model has trained on. `paradox.study.usage` has the measures and the bars.
"""

import dataclasses
import sys
from pathlib import Path
from random import Random

import pandas as pd

from experiments.shared import checking, corpus_statistics
from experiments.shared.store import save
from paradox import evaluation, suites, systems
from paradox.scoring import rates
from paradox.scoring.rules import RULES
from paradox.study import results, t5, usage
from paradox.suites import magpie
from paradox.systems.system import System
from paradox.text.files import read_table, write_lines
from paradox.text.idioms import idioms_in
from paradox.training import desk
from paradox.training.recipes import TRAIN_SIZES

ITEMS_A_CELL: dict[str, int | str] = {"desk": 10, "t5": 3, usage.OPUS_MT: "all"}
COLUMNS = ["model", "language", "rules", "condition", "word", *rates.COUNTS]


def published(language: str) -> System:
    translations = magpie.opus_mt(language)
    return System(usage.OPUS_MT, lambda lines: [translations[line] for line in lines], {})


def measured(system: System, language: str) -> pd.DataFrame:
    """Return the `COLUMNS` of one system, under both sets of rules."""
    size = next(size for start, size in ITEMS_A_CELL.items() if system.name.startswith(start))
    suite = suites.load("magpie", language, size)
    tables = [evaluation.run(system, suite, rules).counts.assign(rules=rules) for rules in RULES]
    return pd.concat(tables).assign(model=system.name, language=language)[COLUMNS]


def training_text(out: Path) -> dict[str, pd.Series]:
    full = read_table(out / "data/train.tsv")["english"]
    texts = {size: full.head(int(len(full) * share)) for size, share in desk.SHARES.items()}
    return texts | {"large": read_table(out / "data-large/train.tsv")["english"]}


def list_trained_on(out: Path) -> None:
    seen = pd.concat([training_text(out)["large"], read_table(out / "data/valid.tsv")["english"]])
    keys = {key for code in magpie.CONJUNCTIONS for key in map(magpie.key_of, magpie.items(code)["source"])}
    write_lines(magpie.TRAINED_ON, sorted(keys & set(map(magpie.key_of, seen))))
    magpie.items.cache_clear()


def exposure(texts: dict[str, pd.Series]) -> pd.DataFrame:
    """Count the training sentences of each size that have each idiom, in either use."""
    idioms, tables = list(magpie.items("nl")["word"].unique()), []
    for size, english in texts.items():
        seen = idioms_in(english, idioms, regular=True).explode().value_counts().reindex(idioms, fill_value=0)
        tables.append(pd.DataFrame({"size": size, "word": idioms, "sightings": seen.array}))
    return pd.concat(tables)


def record(out: Path) -> None:
    list_trained_on(out)
    save("usage-exposure", exposure(training_text(out)), {})
    chosen = [(systems.load(f"desk-{size}"), "nl") for size in TRAIN_SIZES]
    chosen += [
        (dataclasses.replace(t5.load("t5-small", code), name="t5-small"), code) for code in t5.LANGUAGES
    ]
    chosen += [(published(code), code) for code in magpie.CONJUNCTIONS]
    signed = [{"name": system.name, **system.settings} for system, _ in chosen if system.settings]
    table = pd.concat(measured(*each) for each in chosen)
    save("usage-counts", table, {"items_a_cell": ITEMS_A_CELL, "systems": signed})


def check(name: str, random: Random) -> str:
    recorded, keys = results.recorded(name), ["model", "language", "rules", "condition", "word"]
    if name == "usage-exposure":
        now = exposure({"full": corpus_statistics.cleaned(large=False).train["english"]})
        checking.expect(recorded, now, ["size", "word"])
        return f"{len(now)} idioms, in the corpus cleaned anew"
    language, model = random.choice(list(magpie.CONJUNCTIONS)), f"desk-{random.choice(TRAIN_SIZES)}"
    checking.expect(recorded, measured(published(language), language), keys)
    suite = checking.part(suites.load("magpie", size=ITEMS_A_CELL["desk"]), "word", 15, random)
    now = evaluation.run(systems.load(model), suite, "paper").counts
    compared = checking.expect_counts(recorded, now.assign(model=model, language="nl", rules="paper"), keys)
    return f"all of OPUS-MT in {language}, and {compared} of {model}"


if __name__ == "__main__":
    record(Path(sys.argv[1]))
