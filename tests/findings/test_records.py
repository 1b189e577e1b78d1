import re

import pandas as pd
import pytest

from paradox import findings, suites, systems
from paradox.book import sizes, verdicts
from paradox.findings import causes, desk, models, series, study, t5, verdict
from paradox.findings.__main__ import table_hash
from paradox.findings.series import RUN
from paradox.names import TESTS
from paradox.scoring import rules
from paradox.site import PROJECT
from paradox.suites import grammar
from paradox.systems.model import read_card
from paradox.training.corpus import IDIOM_CAP


@pytest.mark.parametrize("name", findings.tables_of(True))
def test_each_record_has_one_function_and_is_as_its_commit_made_it(name):
    signed = findings.signature(name)
    assert findings.method(name).function.__doc__
    assert signed["commit"] and 1 <= signed["rules_version"] <= rules.VERSION
    assert signed["table_sha256"] == table_hash(name)


def test_each_record_is_used_by_a_page_or_a_claim():
    code = "".join(
        path.read_text() for path in [*PROJECT.glob("notebooks/*.ipynb"), *PROJECT.glob("lib/**/*.py")]
    )
    code = re.sub(r'@computes\(\s*"[\w-]+"', "", code)
    assert [name for name in findings.tables_of(True) if name not in code] == []


def weights_of(system):
    return systems.load_system(system).settings["weights_sha256"]


@pytest.mark.parametrize("name", systems.shipped())
def test_the_records_of_a_shipped_model_are_of_its_weights_and_give_its_card(name):
    measured = {
        each["name"]: each["weights_sha256"] for each in findings.signature("models-quality")["systems"]
    }
    assert measured[name] == weights_of(name)
    assert (systems.MODELS / name / "README.md").read_text() == models.card(name)


def test_the_recorded_tests_are_of_todays_suite_and_weights():
    for key, signed in findings.signature("models-tests")["runs"].items():
        name, suite, test = key.split()
        assert signed["systems"][0]["weights_sha256"] == weights_of(name)
        if suite == "generated":
            now = suites.load_suite(size=models.ITEMS[test], tests=[test])
            assert now.signature()["suite_hash"] == signed["suite_hash"]


def test_the_kept_weights_are_the_studys_and_stay_under_70_megabytes():
    recorded = findings.read("study-runs").set_index(RUN)["weights_sha256"]
    for run in desk.KEPT:
        assert weights_of(f"ct2:{desk.kept('{}-seed{}'.format(*run))}") == recorded[run]
    assert list(recorded.index) == study.RUNS
    assert sum(path.stat().st_size for path in desk.WEIGHTS.rglob("*")) < 70_000_000


def test_the_main_figure_is_of_todays_records(tmp_path):
    sizes.write_main_figure(tmp_path)
    now, shown = (
        pd.read_csv(each / "one-curve.tsv", sep="\t") for each in (tmp_path, PROJECT / "book/_static")
    )
    pd.testing.assert_frame_equal(now, shown)


def test_the_recorded_german_covers_its_suite():
    lines = {line for test in TESTS for line in t5.suite(test).lines()}
    assert set(findings.read("t5-german")["source"]) == lines


def test_the_corpus_holds_the_template_words_and_not_the_tests():
    overlap = findings.read("corpus-overlap")
    counts = findings.read("corpus-frequencies").set_index("kind")
    assert set(counts.loc["template word", "word"]) == set().union(*grammar.vocabulary().values())
    assert counts.loc["template word", "pairs"].min() >= 30
    assert counts.loc["idiom", "pairs"].max() <= IDIOM_CAP
    assert counts.loc["template sentence", "pairs"] == overlap["exact"].sum() == 0


def test_the_readme_quotes_the_recorded_bleu():
    recorded = findings.read("models-quality").set_index(["model", "test_set"])["bleu"][
        "desk-large", "FLORES-101 devtest"
    ]
    assert f"BLEU of {recorded:.1f} on FLORES" in (PROJECT / "README.md").read_text()


def test_the_readme_counts_the_recorded_runs_and_their_verdicts():
    readme, whole = (PROJECT / "README.md").read_text(), series.of_finding()
    for size, count in findings.read("study-runs")["group"].value_counts().items():
        assert re.search(rf"\b{count} (runs )?on {whole.label(size)}", readme)
    claims = verdict.claims(whole, causes.for_verdict(causes.first_reading("seeds")))
    _, tally, _ = verdicts.tally(claims, verdicts.wording()).split("**")
    assert f"{len(claims)} claims, {tally} in it" in readme


def test_the_labelled_pairs_are_complete_and_come_from_the_generated_suite():
    dutch, german = causes.first_reading("dutch"), causes.first_reading("german")
    assert dutch.pairs["test"].value_counts().tolist() == [300, 300]
    assert dutch.pairs.groupby(["test", "group"]).size().min() >= 90
    assert (len(dutch.labels), len(german.labels), len(causes.load().labels)) == (600, 100, 700)
    assert {*dutch.pairs["data"], *german.pairs["data"]} == {"synthetic"}


def test_the_sample_over_seeds_is_balanced_and_from_the_generated_suite():
    sample = causes.first_reading("seeds")
    assert sample.pairs["template"].value_counts().tolist() == [150] * 10
    by_run = causes.for_verdict(sample).groupby(RUN).size()
    assert len(by_run) == 5 and by_run.min() >= 190
    assert set(sample.pairs["data"]) == {"synthetic"}


def test_every_run_of_the_study_is_in_each_of_its_records_and_a_size_has_one_corpus():
    runs = findings.read("study-runs")
    for part in ("final", "curves", "controls", "quality"):
        assert (
            findings.read(f"study-{part}")[RUN].drop_duplicates().values.tolist() == runs[RUN].values.tolist()
        )
    assert runs.sort_values(["pairs", "seed"]).index.is_monotonic_increasing
    assert findings.read("study-curves").groupby(RUN)["step"].nunique().min() >= 10
    assert runs["weights_sha256"].is_unique
    for size, corpus in runs.groupby("group")["data_sha256"]:
        assert set(corpus) == {read_card(systems.MODELS / f"desk-{size}")["data_sha256"]}
