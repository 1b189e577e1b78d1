"""For each kind of record, compute a sample of it again.

Each function takes the record's name and a `Random`. It says what it compared, or raises one of two errors.
"""

import dataclasses
import functools
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd

from experiments import audit
from experiments.record import corpus_statistics, kept, study
from experiments.record import inside as inside_recorder
from paradox import evaluation, languages, suites, systems
from paradox.evaluation.controls import keyword_controls
from paradox.evaluation.quality import TOLERANCE, quality
from paradox.representations import digits, fit_tpdn
from paradox.sources import parallel
from paradox.study import inside, reference, results, t5
from paradox.study.series import RUN
from paradox.suites import Suite
from paradox.systems import System
from paradox.systems.encoder import Encoder
from paradox.training import corpus

# Processors round differently, which now and then tips a beam search.
FLIPS_A_CELL, SHARE_OF_FLIPS = 2, 0.01
SAMPLE = 300  # items of a run, at least
PLACE = ["condition", "data", "template", "word"]


class Mismatch(Exception):
    """The record differs from what is computed now."""


class Unavailable(Exception):
    """What the record was made from is not here."""


def expect(
    recorded: pd.DataFrame, now: pd.DataFrame, keys: Sequence[str], tolerance: float = 0
) -> pd.DataFrame:
    """Require each row of `now` in the record, with numbers within `tolerance`. Returns the differences."""
    recorded, now = (each.astype(dict.fromkeys(keys, str)).set_index(list(keys)) for each in (recorded, now))
    if now.empty or not now.index.isin(recorded.index).all():
        raise Mismatch(f"it lacks the row {now.index.difference(recorded.index)[:1].tolist()}")
    recorded, now = recorded.loc[now.index, now.columns].astype(float), now.astype(float)
    wrong = ~np.isclose(recorded, now, rtol=0, atol=tolerance + 1e-9, equal_nan=True)
    for row, column in zip(*np.nonzero(wrong), strict=True):
        was, found = recorded.iat[row, column], now.iat[row, column]
        raise Mismatch(f"{now.columns[column]} of {now.index[row]} is {was:g} there, and {found:g} now")
    return now - recorded


def _expect_texts(recorded: Sequence[str], now: Sequence[str]) -> None:
    changed = [(was, found) for was, found in zip(recorded, now, strict=True) if was != found]
    if len(changed) > 1 + SHARE_OF_FLIPS * len(now):
        raise Mismatch(f"{len(changed)} translations differ, such as {changed[0][0]!r} and {changed[0][1]!r}")


@functools.cache
def kept_folders() -> dict[str, Path]:
    return kept.by_hash()


def _load(folder: Path) -> System:
    return dataclasses.replace(systems.load(f"ct2:{folder}"), name=folder.name)


def kept_model(weights_sha256: str) -> System:
    if weights_sha256 not in kept_folders():
        raise Mismatch(f"no model has its weights, {weights_sha256[:12]}")
    return _load(kept_folders()[weights_sha256])


def _kept_runs(name: str) -> dict[tuple[str, int], Path]:
    """Find the folders of those runs of an experiment whose weights were kept, by group and seed."""
    runs = results.recorded(f"{name.partition('-')[0]}-runs").set_index(RUN)["weights_sha256"]
    if not (
        found := {run: kept_folders()[weights] for run, weights in runs.items() if weights in kept_folders()}
    ):
        raise Unavailable("the weights of its runs were not kept")
    return found


def _of_runs(name: str, runs: dict[tuple[str, int], Path]) -> str:
    return f"{len(runs)} of {len(results.recorded(name).groupby(RUN))} runs"


def _suite(signed: dict, test: str) -> Suite:
    suite = suites.load(signed["suite"], size=signed["size"], seed=signed["seed"], tests=[test])
    if suite.signature()["suite_hash"] != signed["suite_hash"]:
        raise Mismatch("its suite has other items now")
    return suite


def _cells(recorded: pd.DataFrame, system: System, suite: Suite, random: Random) -> int:
    """Translate and judge some cells again, and return the number of their items."""
    keys = [key for key in PLACE if recorded[key].ne("").any()]  # a curve pools the templates
    recorded = recorded.astype(dict.fromkeys(keys, str)).sample(frac=1, random_state=random.randrange(2**32))
    items = recorded["n"] + recorded["excluded"]
    chosen = recorded[items.cumsum() - items < SAMPLE].set_index(keys).index
    part = dataclasses.replace(suite, items=suite.items[suite.items.set_index(keys).index.isin(chosen)])
    counts = evaluation.run(system, part, "paper").counts
    now = counts.groupby(keys, as_index=False)[["hits", "n", "excluded"]].sum()
    if len(now) < len(chosen):
        raise Mismatch("it has cells that the suite lacks")
    flips = expect(recorded, now, keys, FLIPS_A_CELL).abs().sum().max()
    if flips > FLIPS_A_CELL + SHARE_OF_FLIPS * now["n"].sum():
        raise Mismatch(f"{flips:g} of {now['n'].sum()} verdicts differ")
    return int(now["n"].sum() + now["excluded"].sum())


def test_counts(name: str, random: Random) -> str:
    signed = results.signature(name)
    system, suite = kept_model(signed["systems"][0]["weights_sha256"]), _suite(signed, name.partition("-")[0])
    return f"{_cells(results.recorded(name), system, suite, random)} items"


def final_counts(name: str, random: Random) -> str:
    """Deal the tests out over the runs, so that each test and each run comes up at least once."""
    runs, recorded, items = _kept_runs(name), results.recorded(name), 0
    tests, shuffled = list(recorded["test"].unique()), random.sample(list(runs), len(runs))
    suite_of = dict(zip(tests, map(_suite, results.signature(name)["suites"], tests), strict=True))
    by_test_and_run = recorded.groupby(["test", *RUN])
    for turn in range(max(len(tests), len(runs))):
        test, run = tests[turn % len(tests)], shuffled[turn % len(runs)]
        rows = by_test_and_run.get_group((test, *run))
        items += _cells(rows, _load(runs[run]), suite_of[test], random)
    return f"{items} items, of {_of_runs(name, runs)}"


def _shipped_steps() -> dict[int, System]:
    folder = systems.MODELS / f"desk-{study.WATCHED}/steps"
    return {step: _load(folder / str(step)) for step in study.SHIPPED_STEPS}


def curves(name: str, random: Random) -> str:
    suite = _suite(results.signature(name), "idioms")
    by_step = results.recorded(name).groupby([*RUN, "step"])
    items = [
        _cells(by_step.get_group((study.WATCHED, 1, step)), system, suite, random)
        for step, system in _shipped_steps().items()
    ]
    return f"{sum(items)} items, of the {len(items)} checkpoints that ship"


def examples(name: str, _: Random) -> str:
    by_step = results.recorded(name).groupby("step")
    for step, system in _shipped_steps().items():
        rows = by_step.get_group(step)
        _expect_texts(list(rows["translation"]), system.translate(list(rows["source"])))
    return f"the translations of the {len(study.SHIPPED_STEPS)} checkpoints that ship"


def final_examples(name: str, _: Random) -> str:
    runs, by_run = _kept_runs(name), results.recorded(name).groupby(RUN)
    for run, folder in runs.items():
        rows = by_run.get_group(run)
        _expect_texts(list(rows["translation"]), _load(folder).translate(list(rows["source"])))
    return f"all translations, of {_of_runs(name, runs)}"


def controls(name: str, _: Random) -> str:
    runs, by_run = _kept_runs(name), results.recorded(name).groupby(RUN)
    for run, folder in runs.items():
        now = keyword_controls(_load(folder), languages.load("nl"), "paper")
        expect(by_run.get_group(run), now[["word", "known"]], ["word"])
    return f"all controls, of {_of_runs(name, runs)}"


def run_cards(name: str, _: Random) -> str:
    runs, columns = _kept_runs(name), ["seed", "data_sha256", "pairs", "updates", "max_updates"]
    now = pd.DataFrame([{"group": group} | study.card(folder) for (group, _), folder in runs.items()])
    expect(results.recorded(name), now[["group", *columns]], ["group", *columns[:2]])
    return f"the cards of {_of_runs(name, runs)}"


def bleu(name: str, random: Random) -> str:
    recorded, test_set = results.recorded(name), parallel.test_set("flores")
    if "group" in recorded:
        run, folder = random.choice(list(_kept_runs(name).items()))
        recorded, system = recorded.groupby(RUN).get_group(run), _load(folder)
    else:
        system = kept_model(results.signature(name)["systems"][0]["weights_sha256"])
    now = pd.DataFrame([{"test_set": "FLORES-101 devtest", **quality(system, test_set)[0]}])
    expect(recorded, now, ["test_set"], TOLERANCE)
    return f"BLEU and chrF on FLORES, of {system.name}"


def audited_verdicts(name: str, random: Random) -> str:
    system = random.choice(["desk-large", audit.OPUS_MT])
    recorded = results.recorded(name).query("system == @system").set_index("id")
    now = audit.judged(system).set_index("id").reindex(recorded.index)
    columns = ["first", "second", "paper", "audited"]
    if (differing := int((recorded[columns] != now[columns]).any(axis=1).sum())) > FLIPS_A_CELL:
        raise Mismatch(f"{differing} of {len(recorded)} items have another translation, label or verdict")
    return f"the verdicts on {len(recorded)} items, of {system}"


@functools.cache
def cleaned_corpus(large: bool) -> corpus.Corpus:
    return corpus.large_corpus(cleaned_corpus(False)) if large else corpus.desk_corpus()


def corpus_counts(name: str, _: Random) -> str:
    recorded, built = results.recorded(name), cleaned_corpus(name.endswith("-large"))
    if name == "study-exposure":
        recorded, now = recorded.query("group == 'full'"), study.synonym_counts(built.train)
    elif "steps" in name:
        now = built.steps
    elif "origins" in name:
        now = corpus_statistics.origins(built.train)
    elif "frequencies" in name:
        now = corpus_statistics.idioms(built.train)
    else:
        now = corpus_statistics.overlap(built.train, with_suite=False)
    keys = list(now.select_dtypes(exclude="number"))
    expect(recorded.drop_duplicates(keys), now, keys)
    return f"{len(now)} rows, from the corpus cleaned anew"


def encoder_fits(name: str, random: Random) -> str:
    signed = results.signature(name)
    size, weights = random.choice(list(signed["weights_sha256"].items()))
    system, pairs = kept_model(weights), inside.template_pairs(signed["pairs_a_template"], signed["seed"])
    encoder, pooling = Encoder.load(kept_folders()[weights]), random.choice(inside.POOLINGS)
    errors = inside.errors(pairs, inside.pooled(encoder, list(pairs["text"]))[pooling, 3], "bow")
    found = inside.mean_error(pairs, errors)
    if "slopes" in name:
        found = inside.prediction(
            pairs, errors, inside.inconsistent(system, pairs, languages.load("nl")), encoder
        )
    place = {"encoder": size, "pooling": pooling, "layer": 3, "method": "bow"}
    now = pd.DataFrame([place | {"value": found.value, "low": found.low, "high": found.high}])
    expect(results.recorded(name), now, list(place), tolerance=0.003)
    return f"the bag of words for desk-{size}"


def idiom_course(name: str, random: Random) -> str:
    step, system = random.choice(list(_shipped_steps().items()))
    items = evaluation.run(system, inside_recorder.idiom_suite(), "paper").items
    now = items.groupby("word", as_index=False).agg(literal=("verdict", "mean")).assign(step=step)
    expect(results.recorded(name), now, ["word", "step"], FLIPS_A_CELL / items["word"].value_counts().min())
    return f"the literal rates after {step} updates"


def digit_fits(name: str, random: Random) -> str:
    task, signed = random.choice(list(digits.TASKS)), results.signature(name)
    network, (training, _, test), rows = digits.Network(task), digits.splits(), []
    for scheme in ("ltr", "rtl", "bow"):
        fit = fit_tpdn(
            training, network.encode(training), scheme, role_dim=signed["role_dim"], ridge=signed["ridge"]
        )
        answers = network.decode(fit.predict(test), list(map(len, test)))
        right = np.mean([said == digits.TASKS[task](each) for said, each in zip(answers, test, strict=True)])
        rows.append((task, "uni", "uni", 1, scheme, right))
    now = pd.DataFrame(rows, columns=["task", "encoder", "decoder", "seed", "scheme", "accuracy"])
    expect(results.recorded(name), now, list(now)[:-1], tolerance=0.01)  # the weights ship as float16
    return f"{len(now)} schemes, for the {task} network that ships"


def game_errors(name: str, random: Random) -> str:
    from experiments.record import game

    recorded = results.recorded(name)
    now = recorded.sample(3, random_state=random.randrange(2**32))
    now = now.assign(tre=now["messages"].map(game.error))[["run", "tre"]]
    expect(recorded, now, ["run"], tolerance=0.1 * now["tre"].min())  # the linear fit can end at a local best
    return f"the TRE of {len(now)} languages, from their messages"


def _require_models(names: Sequence[str]) -> None:
    from huggingface_hub import try_to_load_from_cache

    for name in names:
        if not try_to_load_from_cache(name, "config.json"):
            raise Unavailable(f"{name} has not been downloaded")


def german(name: str, random: Random) -> str:
    _require_models([model.removeprefix("hf:") for model in reference.MODELS.values()])
    rows = results.recorded(name).sample(20, random_state=random.randrange(2**32))
    for model in reference.MODELS:
        _expect_texts(list(rows[model]), reference.load(model).translate(list(rows["source"])))
    return f"{len(rows)} sentences, by each model"


def t5_translations(name: str, random: Random) -> str:
    model, language = random.choice(t5.RUNS)
    _require_models([f"google-t5/{model}"])
    system, recorded = t5.load(model, language), results.recorded(name).set_index("source")
    english = random.sample(t5.suite(language).lines(), 20)
    _expect_texts(list(recorded.loc[english, system.name]), system.translate(english))
    return f"{len(english)} sentences, by {system.name}"


def compound_errors(name: str, random: Random) -> str:
    from experiments.record import compounds

    encoder, model = random.choice(list(results.signature(name)["encoders"].items()))
    _require_models([model])
    expect(results.recorded(name), compounds.measure(encoder), ["encoder", "word"], tolerance=0.01)
    return f"all compounds, for {encoder}"
