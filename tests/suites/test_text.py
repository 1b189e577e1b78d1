"""The edits of a user's own text, and the file that holds it."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import paradox
from paradox import InputError
from paradox.io.files import read_lines
from paradox.suites import edits, text
from paradox.suites.suite import read

SENTENCES = read_lines(text.EXAMPLE)


def variants(edit, sentence):
    return {edit(sentence, Random(seed)) for seed in range(20)}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We need 2 chairs.", {"We need 3 chairs.", "We need 4 chairs."}),
        ("It is the 2nd door.", {"It is the 3rd door.", "It is the 4th door."}),
        ("It has 1,000 seats.", {f"It has {n},000 seats." for n in (2, 3, 4)}),
        ("We need 1 chair.", {None}),
        ("The A320 and the F-35 landed.", {None}),
        ("Room 5 is above room 5.", {None}),
        ("See example.org/page/12 for more.", {None}),
    ],
)
def test_number(sentence, expected):
    assert variants(edits.number, sentence) == expected


@given(st.integers(2, 10**7), st.sampled_from(["{:,}", "{}", "{}.5", "{:,}.25"]), st.integers(0, 99))
def test_a_new_number_has_the_form_of_the_old(amount, form, seed):
    old = form.format(amount)
    if variant := edits.number(f"It costs ${old} now.", Random(seed)):
        new = variant.removeprefix("It costs $").removesuffix(" now.")
        assert float(new.replace(",", "")) != float(old.replace(",", ""))
        assert [each.isdigit() or each for each in new] == [each.isdigit() or each for each in old]


def test_a_number_keeps_its_article_its_month_and_its_past():
    assert variants(edits.number, "An 8-year-old won.") == {None}
    assert all(int(each.split()[-1][:-1]) <= 28 for each in variants(edits.number, "We meet on February 27."))
    assert all(int(each[-5:-1]) < 2024 for each in variants(edits.number, "It opened in 2024."))


@pytest.mark.parametrize(
    ("sentence", "kind", "place"),
    [
        ("Maria lost her keys.", "woman", 0),
        ("We met Peter Novak.", "man", 2),
        ("Then Mark Novak spoke.", "man", 1),
        ("Ask Dr Okafor today.", "surname", 2),
    ],
)
def test_a_name_becomes_one_of_its_kind(sentence, kind, place):
    for variant in variants(edits.name, sentence):
        old, new = sentence.split(), variant.split()
        assert new.pop(place) in edits._names()[1][kind]
        assert new == old[:place] + old[place + 1 :]


@pytest.mark.parametrize(
    "sentence",
    ["Mark the page.", "We fly to Sydney in April.", "It is on George Street.", "Peter says Peter won."],
)
def test_what_may_be_no_name_stays(sentence):
    assert variants(edits.name, sentence) == {None}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We can't come.", "We cannot come."),
        ("They won't come.", "They will not come."),
        ("It's been a day.", "It has been a day."),
        ("It's a trap.", "It is a trap."),
        ("We do not know.", "We don't know."),
        ("I like the colour.", "I like the color."),
        ("I like the color.", "I like the colour."),
        ("Why don't you come?", None),
        ("She's gone home.", None),
        ("The dog's bowl fell.", None),
        ("That is who we are.", None),
        ("Check the tire.", None),
        ("They vote Labour.", None),
    ],
)
def test_spelling(sentence, expected):
    assert variants(edits.spelling, sentence) == {expected}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The shop is open.", "The shop is not open."),
        ("We have seen it.", "We have not seen it."),
        ("The shop isn't open.", "The shop is open."),
        ("We can't come.", "We can come."),
        ("We won't come.", "We will come."),
        ("We have a dog.", None),
        ("His will was short.", "His will was not short."),
        ("Is the shop open?", None),
        ("We have not seen it yet.", None),
        ("Nobody was there.", None),
    ],
)
def test_negation(sentence, expected):
    assert variants(edits.negation, sentence) == {expected}


@pytest.fixture
def file(tmp_path):
    def write(content, name="mine.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return write


def test_each_edit_has_its_halves_and_size_caps_its_sentences():
    items = paradox.load_suite(text=text.EXAMPLE, size=5).items
    assert items.groupby(["test", "condition"], sort=False).size().to_dict() == {
        **{("carried", edit): 5 for edit in ("number", "name", "negation", "neighbour")},
        **{("steady", edit): 5 for edit in ("number", "name", "spelling", "neighbour")},
    }
    assert list(items["source"]) == [SENTENCES[line - 1] for line in items["line"]]
    joined = items.query("condition == 'neighbour'")
    assert (joined["third"] + " " + joined["source"]).equals(joined["variant"])
    assert (joined["third"] != joined["source"]).all()


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda content: content.replace("\n", "\r\n"), "utf-8-sig"),
        (lambda content: content.replace("\n", " \n\n").replace("'", "’"), "utf-16"),
        (lambda content: content.replace("\n", "\r").replace(" ", "\xa0"), "utf-8"),
        (lambda content: content + content, "utf-8"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_pairs(file, change, encoding):
    saved = file(change(text.EXAMPLE.read_text()), encoding=encoding)
    clean, found = (paradox.load_suite(text=path, size=9).lines() for path in (text.EXAMPLE, saved))
    assert found == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (" \n\n---\n", "is empty"),
        ("De hond slaapt in de tuin.\nWij gaan morgen naar het strand.\n", "not English, and seems to be nl"),
        ("We left.\n" + " ".join(SENTENCES) + "\n", "line 2: .* Split a paragraph"),
        ("We left.\tWe gingen.\nIt rains.\tHet regent.\n", "is a table"),
        ("hello there\n", "No edit fits"),
    ],
)
def test_a_file_that_is_no_sentences_is_refused(file, content, cause):
    with pytest.raises(InputError, match=cause):
        paradox.load_suite(text=file(content))


def test_references_must_be_as_many_as_the_lines(file):
    with pytest.raises(InputError, match=r"has 1 lines, and the text 80"):
        paradox.load_suite(text=text.EXAMPLE, references=file("Eén zin.\n"))


def test_an_export_keeps_the_languages_the_references_and_the_reasons(file, tmp_path):
    dutch = file("De hond heeft 4 poten.\n\nWij gaan morgen naar het strand.\n")
    polish = file("Pies ma 4 łapy.\n\nJutro idziemy na plażę.\n", "polish.txt")
    suite = paradox.load_suite(text=dutch, references=polish, language="POL", source_language="dut")
    suite.write(tmp_path / "suite")
    stored = read(tmp_path / "suite")
    assert (stored.source_language, stored.language.code, stored.lines()) == ("nl", "pl", suite.lines())
    assert dict(stored.references)["Wij gaan morgen naar het strand."] == "Jutro idziemy na plażę."
    assert list(stored.unfit) == ["name", "spelling", "negation"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"language": "pl"}, "need word lists"),
        ({"text": text.EXAMPLE, "language": "pt-BR"}, "ISO 639"),
        ({"text": text.EXAMPLE, "language": "en"}, "both en"),
        ({"text": text.EXAMPLE, "edits": ["numbers"]}, "some of number"),
        ({"text": text.EXAMPLE, "suite": "paper"}, "takes the place of a suite"),
        ({"source_language": "de"}, "is in English"),
        ({"edits": ["name"]}, "go with --text"),
    ],
)
def test_options_that_do_not_go_together(options, cause):
    with pytest.raises(InputError, match=cause):
        paradox.load_suite(**options)


DOGS = [f"The farmer has {count} dogs, and likes them." for count in range(12, 16)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("app.po", 'msgid "Save 3 files."', "catalogue of messages"),
        ("film.SRT", "1\n00:00:01,000 --> 00:00:02,000\nCome in.", "subtitles"),
        ("mine.txt", "My sentences\nI have 3 dogs.\tIk heb 3 honden.", "line 2 has more than one cell"),
        ("mine.csv", "I have 3 dogs.\nI have 4 cats.,Ik heb 4 katten.", "line 2 has more than one cell"),
        ("mine.txt", '"He said ""no"" 3 times."\nShe said "yes".', "line 2: its quotation marks"),
    ],
)
def test_a_file_that_holds_more_than_sentences_is_refused(file, name, content, cause):
    with pytest.raises(InputError, match=cause):
        paradox.load_suite(text=file(content, name))


@pytest.mark.parametrize(("name", "encoding"), [("mine.csv", "utf-8-sig"), ("mine.txt", "utf-16")])
def test_one_column_from_excel_loses_the_quotation_marks_that_it_was_given(file, name, encoding):
    saved = file('"He said ""no"" 3 times."\r\n"Yes, we have 4 dogs."\r\nIt has 5 legs.\r\n', name, encoding)
    sources = set(paradox.load_suite(text=saved, edits=["number"]).items["source"])
    assert sources == {'He said "no" 3 times.', "Yes, we have 4 dogs.", "It has 5 legs."}


def test_references_whose_empty_line_is_elsewhere_are_refused(file):
    english, dutch = file("\n".join(["", *DOGS])), file("De boer heeft honden.\n" * 4 + "\n", "dutch.txt")
    with pytest.raises(InputError, match="line 1: it has a translation"):
        paradox.load_suite(text=english, references=dutch)


def test_a_sentence_keeps_its_variant_when_others_are_added(file):
    few, more = (
        paradox.load_suite(text=file("\n".join(lines)), edits=["number"]) for lines in (DOGS[2:], DOGS)
    )
    assert set(few.items["variant"]) < set(more.items["variant"])


def test_the_number_in_a_placeholder_is_not_edited():
    assert variants(edits.number, "Send %2$s to {3} now.") == {None}
    assert all("%2$s" in each for each in variants(edits.number, "Send %2$s to 14 people."))
