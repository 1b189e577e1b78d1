"""The card of a shipped model, written from its training record and the recorded results."""

import dataclasses
import textwrap
from fractions import Fraction

import pandas as pd

from paradox import systems
from paradox.sources.download import catalogue
from paradox.study import results
from paradox.text.files import read_json
from paradox.training import run
from paradox.training.corpus import IDIOM_CAP
from paradox.training.desk import SHARES
from paradox.training.recipes import DESK, Recipe

ORIGINS = {
    "mt_idioms": ("mt-idioms", "OPUS sentences chosen for holding some idiom"),
    "tatoeba": ("tatoeba", "Tatoeba's everyday sentences"),
    "synonyms": ("paper-suite", "The paper's natural synonym sentences"),
    "idioms": ("paper-suite", "The paper's natural idiom sentences"),
}


def text(size: str) -> str:
    name, scores = f"desk-{size}", results.of_size("quality", size)
    training = read_json(systems.MODELS / name / "training.json", run.FORMAT)
    recipe = Recipe.of(training)
    quality, signed = results.recorded(scores), results.signature(scores)
    quality.columns = ["Test set", "Sentences", "BLEU", "chrF"]
    data = pd.DataFrame(
        [
            (description, row.pairs, catalogue()[source].licence, catalogue()[source].credit)
            for row in results.recorded("corpus-origins").itertuples()
            for source, description in [ORIGINS[row.origin]]
        ],
        columns=["Text", "Pairs", "Licence", "Credit"],
    )
    averaged, system = training["averaged_steps"], signed["systems"][0]
    arguments = textwrap.fill(" ".join(recipe.fairseq_arguments()), 76, break_on_hyphens=False)
    part = "" if size == "full" else f"It trained on a random {Fraction(SHARES[size])} of this corpus.\n\n"
    same = dataclasses.replace(recipe, max_updates=DESK.max_updates, bfloat16=DESK.bfloat16) == DESK
    again = (
        "repeats it"
        if same
        else "trains the same\nnetwork on the same pairs, in smaller batches and for longer"
    )
    weights = f"those of update {averaged[-1]:,}"
    if len(averaged) > 1:
        weights = (
            f"the mean of the {len(averaged)} checkpoints from update {averaged[0]:,} to {averaged[-1]:,}"
        )
    ending = (
        "Training ended at a cap on updates, with the validation loss still falling."
        if training["updates"] >= recipe.max_updates
        else f"Training ended after {recipe.patience} validations without a better loss."
    )
    return f"""# Model card: {name}

A small English-to-Dutch Transformer that this project trained with fairseq and exported to CTranslate2.
It is an object of study. It often mistranslates, so do not use it to translate for anyone.
`experiments/record.py` writes this page.

## Quality

{markdown(quality)}

Beam {system["beam"]}, {system["precision"]}, {system["engine"]}.
The recipe and the weights were chosen on the validation pairs alone, which are held out from the corpus
below and have human references.

```text
BLEU  {signed["bleu"]}
chrF  {signed["chrf"]}
```

## Data

{part}{markdown(data)}

The Dutch side of the first row is the output of Helsinki-NLP/opus-mt-en-nl, as that data's authors
released it, so the model is in part a student of that system. Sentences with one of the test idioms always
have their human translation, and number at most {IDIOM_CAP} an idiom.

The project's MIT licence covers its own part in the weights. Most of the text has no stated licence, and OPUS
collects it from sources with many different terms: check these before any use beyond research and teaching.

## Recipe

It trained with seed {training["seed"]} on {training["pairs"]:,} pairs, with {recipe.subwords:,} joint
SentencePiece subwords and the fairseq settings below.
`paradox train --recipe {recipe.name} --train-size {size}` {again}.
This run took {training["updates"]:,} updates and {training["seconds"] / 3600:.1f} hours on a shared
CPU. Its weights are {weights}, stored as float16.
`vmap.txt` is the shortlist for `--fast`.

```text
{arguments}
```

## Limits

- The corpus is small and lopsided: rich in idioms and in the paper's synonyms, poor in news and science.
- Filters removed spam and junk by rule. Some remains, and the model can produce offensive or biased text.
- It trained on most of the paper's natural synonym sentences, so test it on the held-out ones only.
- {ending}
- It has seen only short inputs, and tends to drop or repeat parts of long ones.
"""


def markdown(table: pd.DataFrame) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.1f}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    rows = [table.columns, ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in rows)
