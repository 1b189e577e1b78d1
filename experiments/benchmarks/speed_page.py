"""The benchmarks' results, and the book's page on speed, which is written from them."""

from pathlib import Path
from typing import Any

import pandas as pd

from experiments.shared.store import commit
from paradox.book import PROJECT
from paradox.book.prose import count
from paradox.text.files import read_json, read_table, write_json, write_table
from paradox.text.tables import with_numbers

FORMAT = 1
RESULTS, PAGE = Path(__file__).with_name("results"), PROJECT / "book/reference/speed.md"


def save(name: str, table: pd.DataFrame, settings: dict[str, Any]) -> None:
    """Keep a benchmark's table, and rewrite the page."""
    write_table(RESULTS / f"{name}.tsv", table)
    write_json(RESULTS / f"{name}.json", settings | {"commit": commit(), "format": FORMAT})
    PAGE.write_text(text(), encoding="utf-8")


def _result(name: str) -> pd.DataFrame:
    return with_numbers(read_table(RESULTS / f"{name}.tsv"))


def _settings(name: str) -> dict[str, Any]:
    return read_json(RESULTS / f"{name}.json", FORMAT)


def _markdown(table: pd.DataFrame) -> str:
    """Write a table. Numbers that are not text yet get one decimal."""
    shown = table.apply(
        lambda column: column.map({"f": "{:.1f}", "i": "{:,}"}.get(column.dtype.kind, "{}").format)
    )
    return shown.to_markdown(index=False, disable_numparse=True)


def text() -> str:
    """Return the page."""
    translation, scoring, training = (_result(name) for name in ("translation", "scoring", "training"))
    translated = pd.DataFrame(
        {
            "Suite": translation["suite"],
            "Engine": "`" + translation["engine"] + "`",
            "Speed": translation["speed"].map("{:.1f}×".format),
            "FLORES BLEU": translation["bleu"].map("{:.2f}".format),
            "Same output": translation["same"].map("{:.0%}".format),
            "Noise floor": pd.to_numeric(translation["noise"]).map("{:.1%}".format, "ignore").fillna(""),
            "Largest shift": translation["largest_shift"].map("{:.3f}".format),
            "Rates outside": translation["rates_outside"],
        }
    )
    scored = scoring.assign(
        ratio=scoring["ratio"].map("{:.2f}".format), gigabytes=scoring["gigabytes"].map("{:.2f}".format)
    )
    scored.columns = ["Rules", "Lines", "Seconds", "sacremoses", "Ratio", "Memory (GB)"]
    trained = training.assign(
        loss=training["loss"].map("{:.3f}".format), ratio=training["ratio"].map("{:.2f}".format)
    )
    trained.columns = ["Trainer", "Updates", "Seconds", "Loss", "Ratio"]
    counts = " and ".join(f"{each:,}" for each in translation["sentences"].unique())
    return f"""# Speed

Each benchmark runs beside a peer, so trust the ratios more than the seconds. The benchmarks write this page.

## Translation

`python -m experiments.benchmarks.translation`, on {_machine("translation")}. All decode the weights of
`desk-full` at beam 5, from an empty cache, with start-up left out.
The two suites have {counts} sentences.

{_markdown(translated)}

Outputs and rates are compared with fairseq's. The last columns give the largest shift in any rate, and how
many rates leave fairseq's 95% interval.

`--fast` computes in 8-bit integers, and weighs only the subwords that some sentence in a small batch makes
likely. Many translations then change, and some depend on their batch, which an exact-match test feels. So it
is not the default. Use it for a quick look or a large suite, and for all or none of the systems you compare.
{_hugging_face()}{_workers()}
## Scoring

`python -m experiments.benchmarks.scoring`, on {_machine("scoring")}. `paradox score` reads an export of the
paper's suite, judges it and writes every file. The peer is one sacremoses process that only tokenises the
same lines.

{_markdown(scored)}

The larger size is the whole suite: each of the authors' distinct sentences, and our unsupportive ones and
controls. The translations are stand-ins, with each English word spelt backwards.
{_pairs()}
## Training

`python -m experiments.benchmarks.training runs/desk`, on {_machine("training")}. The peer trains the same
network on the same data for one epoch, with Adam. Beside it, also with one thread, the desk recipe trains
until its validation loss is as low. Its time includes loading the data and every validation.
Both compute in float32.

{_markdown(trained)}
{_bfloat16()}{_preparation()}{_suites()}{_representations()}{_playground()}"""


def _hugging_face() -> str:
    table = _result("hugging_face")
    shown = pd.DataFrame(
        {
            "Suite": table["suite"],
            "Sentences": table["sentences"],
            "Speed": table["speed"].map("{:.1f}×".format),
            "Same output": table["same"].map("{:.1%}".format),
        }
    )
    return f"""
## Hugging Face models

In the same run, `hf:{_settings("hugging_face")["model"]}` translates a sample of each suite into German,
converted to CTranslate2. The peer is transformers' `generate` at beam 5, on batches of like length.

{_markdown(shown)}
"""


def _workers() -> str:
    table = _result("workers")
    shown = table.assign(share=(table["reached"] / table["allowed"]).map("{:.0%}".format))
    return f"""
## Chat servers

`python -m experiments.benchmarks.workers`, on {_machine("workers")}. A mock on the same machine takes
{1000 * _settings("workers")["delay"]:.0f} ms a reply. It times `paradox run` from the first request to the
last reply, with the scoring and the noise floor in between.

{_markdown(shown.set_axis(["`--workers`", "Replies", "A second", "The mock allows", "Share"], axis=1))}
"""


def _pairs() -> str:
    table = _result("pairs")
    shown = pd.DataFrame(
        {
            "Input": table["count"].map("{:,} ".format) + table["given"],
            "Command": "`" + table["command"] + "`",
            "Seconds": table["seconds"],
            "Ratio": table["ratio"].map("{:.2f}".format),
            "Memory (GB)": table["gigabytes"].map("{:.2f}".format),
        }
    )
    return f"""
## Your own text and pairs

`python -m experiments.benchmarks.pairs`, on {_machine("pairs")}. Each sentence gets every edit that fits,
and the pairs have the rules in turn. The stand-ins and the peer are those above.

{_markdown(shown)}
"""


def _bfloat16() -> str:
    table = _result("bfloat16")
    speeds = (table["seconds"].iloc[0] / table["seconds"]).map("{:.2f}×".format)
    shown = pd.DataFrame(
        {"Matrix multiplications": table["way"], "Speed": speeds, "Loss": table["loss"].map("{:.3f}".format)}
    )
    return f"""
## Training in bfloat16

`python -m experiments.benchmarks.bfloat16 runs/desk`, on one core of {_settings("bfloat16")["processor"]}.
Each way trains the desk recipe for {_settings("bfloat16")["updates"]} updates. The time leaves out the first
half, in which kernels are compiled. A CPU without AVX-512 BF16 trains in float32.

{_markdown(shown)}
"""


def _preparation() -> str:
    table = _result("preparation")
    growth = table.iloc[-1] / table.iloc[0]
    table = table.assign(gigabytes=table["gigabytes"].map("{:.2f}".format))
    return f"""
## Preparing a large corpus

`python -m experiments.benchmarks.preparation runs/desk`, on {_machine("preparation")}. The paper's
recipe prepares the desk corpus, and then copies of it. Memory is the peak of the largest process.

{_markdown(table.set_axis(["Pairs", "Seconds", "Memory (GB)"], axis=1))}

With {growth["pairs"]:.0f} times the text, it takes {growth["seconds"]:.1f} times as long and
{growth["gigabytes"]:.2f} times the memory. Learning the merges costs the same at both sizes. Real text would
bring new words, which copies do not, but the table of words has a fixed limit.
"""


def _suites() -> str:
    parser, growth = _result("parser"), _result("fragments")
    parser = parser.assign(overparsing=["its default", "ours"], f1=parser["f1"].map("{:.3f}".format))
    parser.columns = ["Search", "Sentences a second", "F1"]
    (few, short), (many, long) = growth.to_numpy()
    return f"""
## Suites from a corpus

`python -m experiments.benchmarks.suites runs/corpus`, on one core. The parser is scored by its labelled
brackets, on {_settings("parser")["sentences"]} sentences of the Penn Treebank that it has not trained on.

{_markdown(parser)}

Ranking the fragments takes {short:.0f} seconds for {few:,.0f} trees and {long:.0f} for {many:,.0f}, which is
{long / short:.1f} times as long. The trees are real ones with a phrase swapped for another tree's.
"""


def _representations() -> str:
    speeds, ridge, memory = (_result(name) for name in ("representations", "ridge", "memory"))
    shown = pd.DataFrame(
        {
            "Fit": speeds["method"] + ", `" + speeds["case"] + "`",
            "Speed": (speeds["their_seconds"] / speeds["our_seconds"]).map("{:,.0f}×".format),
            "Their error": speeds["their_error"].map("{:.4f}".format),
            "Our error": speeds["our_error"].map("{:.4f}".format),
        }
    )
    schemes = " or ".join(f"`{scheme}`" for scheme in memory["scheme"])
    batched = (speeds["batched_seconds"] / speeds["our_seconds"]).dropna()
    return f"""
## TPDNs and TRE

`python -m experiments.benchmarks.representations`, on {_machine("representations")}. The peers are
the papers' gradient descents, written again here. The TPDNs fit 40,000 vectors of the digit autoencoder,
and the error is the mean square on 5,000 others. TRE fits 64 noisy sums with six outliers.

{_markdown(shown)}

The published TRE optimiser loops over its examples. Against a batched one, ours is {batched.min():.1f} to
{batched.max():.0f} times as fast.

On MiniLM's vectors of SST sentences, a TPDN's held-out R² is within
{(ridge["ours"] - ridge["ridge"]).abs().max():.4f} of scikit-learn's ridge regression, for each of the six
schemes. Fitting 100,000 made-up sentences with 768 dimensions takes at most
{memory["gigabytes"].max():.1f} GB, the vectors included, with {schemes} roles.
"""


def _playground() -> str:
    page = _result("playground").iloc[0]
    return f"""
## The playground

`python -m experiments.benchmarks.playground`, on {_machine("playground")}.
The [playground](../playground.md) translates {page["sentences"]:.0f} generated sentences in Chromium,
and {page["same"]:.1%} of its outputs equal the package's.
The median sentence takes {page["median"]:.2f} seconds, and the slowest {page["longest"]:.2f}.
In all it takes {page["ratio"]:.0f} times as long as the package does, one sentence at a time.
"""


def _machine(name: str) -> str:
    signed = _settings(name)
    return f"{count(signed['cores'], 'core')} of {signed['processor']}"
