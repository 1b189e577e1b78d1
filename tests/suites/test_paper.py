import re

import pytest

from paradox import InputError, suites
from paradox.suites.suite import read, sentences


def test_the_authors_layout_becomes_plain_items(authors_folder):
    items = suites.load_suite(authors_folder).items.set_index("condition")
    assert "vp" not in items.index
    assert items.loc["np", ["data", "template", "source"]].tolist() == [
        "semi_natural",
        "10",
        'Did the boy hear about the "big plan"?',
    ]
    assert items.loc["s3", "variant"] == "The girls say that the men walk, and we don't mind."
    assert items.loc["literal", "data"].value_counts().to_dict() == {"unsupportive": 10, "natural": 3}


def test_word_tables_are_read_as_data(authors_folder):
    language = suites.load_suite(authors_folder).language
    assert language.synonyms["pyjamas"] == ["pyjama", "pyjama ' s", "nachtgoed"]
    assert language.idioms["by heart"] == ["hart", "hartje"]


def test_a_sample_keeps_pairs_together_and_prefers_held_out_lines(authors_folder):
    everything = suites.load_suite(authors_folder, size="all", tests=["substitutivity"]).items
    assert len(everything) == 80
    assert 0 < everything["held_out"].mean() < 0.5
    sample = suites.load_suite(authors_folder, size=3, tests=["substitutivity"]).items
    assert len(sample) == 6
    assert sample["held_out"].all()
    assert sample["source"].str.replace("pyjamas", "pajamas").equals(sample["variant"])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("substitutivity/natural/0-2.en", "One line.\n", r"0-1\.en has 40, .*0-2\.en has 1"),
        ("substitutivity/natural/0-2.en", None, r"0-2\.en is missing"),
        ("overgeneralisation/natural/0.en", "By heart.\n\nBy heart.\n", r"0\.en, line 2 is empty"),
        ("overgeneralisation/natural/7.en", "By heart.\n", "no row 7"),
        ("overgeneralisation/idioms.tsv", "idiom\tdutch_keywords\nby heart\tset('ab')", r"tsv, line 2"),
    ],
)
def test_a_faulty_folder_is_refused(authors_folder, name, text, message):
    path = authors_folder / name
    path.unlink() if text is None else path.write_text(text)
    with pytest.raises(InputError, match=message):
        suites.load_suite(authors_folder)


def test_a_written_suite_reads_back_whole_and_notices_an_edit(authors_folder, tmp_path):
    suite, folder = suites.load_suite(authors_folder), tmp_path / "exported"
    suite.write(folder)
    assert read(folder).items.to_dict("records") == suite.items.to_dict("records")
    assert suites.load_suite(folder, size=1).items["condition"].value_counts()["sentence"] == 1
    with pytest.raises(InputError, match="holds another suite"):
        suites.load_suite(size=1).write(folder)
    (folder / "suite.tsv").write_text((folder / "suite.tsv").read_text().replace("king", "duke"))
    with pytest.raises(InputError, match="has changed"):
        read(folder)


@pytest.mark.slow
def test_the_release_has_every_rate_in_plain_english(dutch):
    suite = suites.load_suite("paper", size=5)
    assert len(suite.items.groupby(["condition", "data"])) == 9 + 6 + 4
    assert (suite.language.synonyms, suite.language.idioms) == (dutch.synonyms, dutch.idioms)
    assert not [text for text in sentences(suite.items) if re.search(r"``| n't|\ufeff|\r|\w \.$", text)]
