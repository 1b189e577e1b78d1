"""Idioms in real use: on a few sentences of our own in MAGPIE's layout, and in the slow tests on all."""

from pathlib import Path
from types import SimpleNamespace

import pytest

import paradox as api
from paradox import InputError
from paradox.io.files import read_table
from paradox.scoring import idioms
from paradox.scoring.base import Output
from paradox.suites import magpie

USES = {"in the red": "red", "on ice": "ice", "hot air": "air"}
KEYWORDS = {"in the red": "rood\trode;de", "on ice": "ijs\tijsje", "hot air": "lucht\tluchten"}


@pytest.fixture
def made_up(monkeypatch, tmp_path):
    rows = [
        (f"We {verb} it {idiom} , {use}ly{' again' * 30 * (verb == 'lose')} .", idiom, use)
        for idiom in USES
        for use in ("figurative", "literal")
        for verb in ("see", "keep", "have", "lose")
    ]
    rows += [("It is a red herring .", "red herring", "figurative")]
    files = {"data/magpie/inputs/1.tsv": "".join("{}\t0\t{}\t{}\tmore\n".format(*row) for row in rows)}
    for code in ("nl", "es"):
        files[f"data/magpie/{code}/prds/1_pred.txt"] = "De zin.\n" * len(rows)
        files[f"data/keywords/idiom_keywords_translated_{code}.tsv"] = "".join(
            f"{idiom}\tyes\ttags\t{USES[idiom]}\t{KEYWORDS[idiom]}\n" for idiom in USES
        )
    (tmp_path / "seen.txt").write_text(magpie.key_of("we see it on ice literally") + "\n")
    monkeypatch.setattr(magpie, "_files", lambda: {name: text.encode() for name, text in files.items()})
    monkeypatch.setattr(magpie, "TRAINED_ON", tmp_path / "seen.txt")
    for name in ("items", "sentences"):
        monkeypatch.setattr(magpie, name, getattr(magpie, name).__wrapped__)


def translator(keeps):
    dutch = {"red": "rood", "ice": "ijs", "air": "lucht"}

    def translate(lines):
        kept = [next(dutch[word] for word in dutch if f" {word}," in line) * keeps(line) for line in lines]
        return [
            f"De zin {len(line)} {line[3:7][::-1]} {word} hier."
            for line, word in zip(lines, kept, strict=True)
        ]

    return translate


def rates(keeps, rules="audited"):
    return (
        api.evaluate(translator(keeps), "magpie", rules=rules)
        .summary.set_index("condition")["value"]
        .to_dict()
    )


def test_the_items_are_the_short_sentences_of_idioms_with_both_uses(made_up):
    items = api.load_suite("magpie").items
    assert set(items.groupby(["word", "condition"]).size()) == {3} and set(items["word"]) == set(USES)
    assert list(items.loc[~items["held_out"], "source"]) == ["We see it on ice, literally."]
    assert len(api.evaluate("desk-small", "magpie", noise=0).items) == len(items) - 1
    assert len(api.load_suite("magpie", size=2).items) == 12


def test_only_a_system_that_tells_the_uses_apart_modulates(made_up):
    assert rates(lambda line: "literal" in line) == {"figurative": 0, "literal_use": 1, "modulation": 1}
    assert rates(lambda line: True)["modulation"] == rates(lambda line: False)["modulation"] == 0
    assert rates(lambda line: "figurative" in line and "ice" in line)["modulation"] == pytest.approx(-1 / 3)


def test_the_audited_rules_drop_a_noisy_keyword(made_up):
    assert rates(lambda line: False, "paper")["figurative"] == pytest.approx(1 / 3)  # by "de"
    assert rates(lambda line: False)["figurative"] == 0


def test_a_compound_counts_and_a_noisy_first_translation_only_as_a_word(dutch):
    item = SimpleNamespace(source="A run.", english_keywords="run", audited_keywords="[ren], loop")
    texts = ("De hardloop.", "Zij waren.", "Ik ren.")
    found = [idioms.usage_audited(item, Output({"A run.": text}, dutch)).reason for text in texts]
    assert found == ["loop", "", "ren"]


def test_it_is_exported_scored_and_compared_in_a_language_that_is_not_built_in(made_up, paradox, tmp_path):
    assert paradox("export", "--suite", "magpie", "--language", "es", "--out", tmp_path / "suite")[0] == 0
    english = (tmp_path / "suite/source.txt").read_text().splitlines()
    for name, keeps in (("old", lambda line: "literal" in line), ("new", lambda line: "see" in line)):
        (file := tmp_path / f"{name}.txt").write_text("\n".join(translator(keeps)(english)))
        assert (
            paradox("score", tmp_path / "suite", file, "--rules", "audited", "--out", tmp_path / name)[0] == 0
        )
    assert paradox("compare", tmp_path / "old", tmp_path / "new", "--out", tmp_path / "gate")[0] == 0
    found = read_table(tmp_path / "gate/comparison.tsv").set_index("condition")
    assert found.loc["modulation", ["value_a", "value_b", "difference", "n"]].tolist() == [
        "1",
        "0",
        "1",
        "18",
    ]


def test_a_suite_stored_in_format_4_scores_as_it_did(paradox, tmp_path):
    folder = Path(__file__).parents[1] / "stored/suite-4"
    assert paradox("score", folder, folder / "spanish.txt", "--out", tmp_path)[0] == 0
    assert list(read_table(tmp_path / "summary.tsv")["value"]) == ["0.5", "1", "0.5"]


def test_another_language_or_test_is_refused():
    with pytest.raises(InputError, match="not for fi"):
        api.load_suite("magpie", "fi")
    with pytest.raises(InputError, match="only the test usage"):
        api.load_suite("magpie", tests=["idioms"])


@pytest.mark.slow
@pytest.mark.parametrize("language", magpie.CONJUNCTIONS)
def test_opus_mts_published_output_modulates_a_little_and_is_not_warned(language):
    suite = api.load_suite("magpie", language, "all")
    summary = api.summarise(api.judge(suite, magpie.opus_mt(language))).set_index("condition")
    assert suite.items["word"].nunique() == 175 and not summary["warning"].any()
    assert 0.01 < summary.at["modulation", "value"] < 0.09
