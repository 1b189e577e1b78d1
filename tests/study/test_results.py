import re

import pytest

from paradox import suites, systems
from paradox.book import PROJECT, verdicts
from paradox.evaluation.quality import TOLERANCE, quality
from paradox.sources import parallel
from paradox.study import labelled, reference, results, series, verdict
from paradox.study.series import RUN
from paradox.suites import grammar
from paradox.suites.suite import TESTS
from paradox.training.corpus import IDIOM_CAP
from paradox.training.recipes import DESK


@pytest.mark.parametrize("size", ["full", "large"])
def test_recorded_results_are_those_of_the_shipped_weights(size):
    weights = systems.load(f"desk-{size}").settings["weights_sha256"]
    for name in (f"{test}-{suite}" for test in TESTS for suite in ("generated", "paper")):
        assert results.signature(results.of_size(name, size))["systems"][0]["weights_sha256"] == weights


@pytest.mark.parametrize("size", ["full", "large"])
def test_the_shipped_model_has_the_recipes_shape_and_trained_on_the_recorded_corpus(size):
    training = results.signature(results.of_size("curve", size))
    for key in ("name", "subwords", "width", "feed_forward", "encoder_layers", "decoder_layers"):
        assert training[key] == getattr(DESK, key)
    assert training["data_sha256"] == results.signature(results.of_size("corpus-steps", size))["data_sha256"]


@pytest.mark.parametrize("test", TESTS)
def test_the_generated_suite_is_the_one_that_was_recorded(test):
    signed = results.signature(f"{test}-generated")
    suite = suites.load(size=signed["size"], seed=signed["seed"], tests=[test])
    assert suite.signature()["suite_hash"] == signed["suite_hash"]


def test_the_recorded_german_covers_its_suite():
    lines = {line for test in TESTS for line in reference.suite(test).lines()}
    assert set(results.recorded("german-translations")["source"]) == lines


def test_the_corpus_holds_the_template_words_and_not_the_tests():
    overlap = results.recorded("corpus-overlap-large")
    counts = results.recorded("corpus-frequencies-large").set_index("kind")
    assert set(counts.loc["template word", "word"]) == set().union(*grammar.vocabulary().values())
    assert counts.loc["template word", "pairs"].min() >= 30
    assert counts.loc["idiom", "pairs"].max() <= IDIOM_CAP
    assert counts.loc["template sentence", "pairs"] == overlap["exact"].sum() == 0


@pytest.mark.slow
def test_the_recorded_bleu_can_be_had_again():
    recorded = results.recorded("quality").set_index("test_set").loc["FLORES-101 devtest", "bleu"]
    scores, _ = quality(systems.load("desk-full"), parallel.test_set("flores"))
    assert scores["bleu"] == pytest.approx(recorded, abs=TOLERANCE)
    assert scores["bleu"] >= 10


def test_the_readme_quotes_the_recorded_bleu():
    recorded = results.recorded("quality-large").set_index("test_set").loc["FLORES-101 devtest", "bleu"]
    assert f"BLEU of {recorded:.1f} on FLORES" in (PROJECT / "README.md").read_text()


def test_the_readme_counts_the_recorded_runs_and_their_verdicts():
    readme, study = (PROJECT / "README.md").read_text(), series.recorded()
    for size, count in results.recorded("study-runs")["group"].value_counts().items():
        assert re.search(rf"\b{count} (runs )?on {study.label(size)}", readme)
    claims = verdict.claims(study, labelled.for_verdict(labelled.first_reading("seeds")))
    _, tally, _ = verdicts.tally(claims, verdicts.wording()).split("**")
    assert f"{len(claims)} claims, {tally} in it" in readme


@pytest.mark.parametrize("size", ["small", "medium", "full", "large"])
def test_the_records_of_each_size_are_of_its_shipped_weights(size):
    weights = systems.load(f"desk-{size}").settings["weights_sha256"]
    assert results.signature(results.of_size("quality", size))["systems"][0]["weights_sha256"] == weights
    assert results.signature("inside-fits-large")["weights_sha256"][size] == weights


def test_the_labelled_pairs_are_complete_and_come_from_the_generated_suite():
    dutch, german = labelled.first_reading("dutch"), labelled.first_reading("german")
    assert dutch.pairs["test"].value_counts().tolist() == [300, 300]
    assert dutch.pairs.groupby(["test", "group"]).size().min() >= 90
    assert (len(dutch.labels), len(german.labels), len(labelled.load().labels)) == (600, 100, 700)
    assert {*dutch.pairs["data"], *german.pairs["data"]} == {"synthetic"}


def test_the_sample_over_seeds_is_balanced_and_from_the_generated_suite():
    sample = labelled.first_reading("seeds")
    assert sample.pairs["template"].value_counts().tolist() == [150] * 10
    by_run = labelled.for_verdict(sample).groupby(RUN).size()
    assert len(by_run) == 5 and by_run.min() >= 190
    assert set(sample.pairs["data"]) == {"synthetic"}


def test_every_run_of_the_study_is_in_each_of_its_records_and_a_size_has_one_corpus():
    runs = results.recorded("study-runs")
    for part in ("final", "curves", "controls", "quality"):
        assert (
            results.recorded(f"study-{part}")[RUN].drop_duplicates().values.tolist()
            == runs[RUN].values.tolist()
        )
    assert runs.sort_values(["pairs", "seed"]).index.is_monotonic_increasing
    assert results.recorded("study-curves").groupby(RUN)["step"].nunique().min() >= 10
    assert runs["weights_sha256"].is_unique
    for size, corpus in runs.groupby("group")["data_sha256"]:
        assert set(corpus) == {results.signature(results.of_size("curve", size))["data_sha256"]}
