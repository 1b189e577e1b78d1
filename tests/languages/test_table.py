import pytest

import paradox
from paradox import InputError, languages, suites, systems
from paradox.io.files import write_table
from paradox.languages.table import word_table
from paradox.results import vocabulary
from paradox.scoring import paper

HEADER = "kind\tenglish\ttranslations\tvariant\tsentence\tplural\tcontrol\n"
FRENCH = """language\t\tfr
conjunction\tand\tet
article\tthe\tle, la
synonym\tlorry\tcamion; poids lourd\ttruck\tthat drives a {}\tthat drive a {}
synonym\ttheatre\tthéâtre
idiom\tpiece of cake\tgâteau\t\tThe test was a piece of cake.\t\tI bake a cake.
"""


def load(tmp_path, data, encoding=""):
    (tmp_path / "words.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return languages.load(tmp_path / "words.csv", encoding)


def test_a_table_makes_a_language_and_a_suite_of_its_words(tmp_path):
    french = load(tmp_path, HEADER + FRENCH)
    assert (french.conjunction, french.articles) == ("et", {" la ": " le ", "La ": "Le "})
    suite = suites.load_suite(language=tmp_path / "words.csv", size=1)
    assert set(suite.items["word"]) == {"", "lorry", "theatre", "piece of cake"}
    first = suite.items[suite.items["word"] == "lorry"].iloc[0]
    assert first["source"].endswith("that drives a lorry.")
    assert first["variant"] == first["source"].replace("lorry", "truck")
    assert suite.controls == {"piece of cake": "I bake a cake."}
    suite.write(tmp_path / "suite")
    assert suites.load_suite(tmp_path / "suite", "fr").language == french


def test_a_table_from_a_spreadsheet_is_the_same_language(tmp_path):
    rows = (
        (HEADER.upper().replace("\n", "\tRemarks\n") + FRENCH.replace("synonym\tlorry", "Synonym \tLorry"))
        .replace(";", ",")
        .splitlines()
    )
    saved = "\r\n".join(["French words;;", ";;", *(row.replace("\t", ";") for row in rows), ";;"])
    assert load(tmp_path, saved.encode("cp1252"), "cp1252") == load(tmp_path, HEADER + FRENCH)


@pytest.mark.parametrize(
    ("idiom", "sentence"), [("break the ice", "She broke the ice."), ("lose one's head", "He lost his head.")]
)
def test_an_idiom_may_be_inflected_in_its_sentence(tmp_path, idiom, sentence):
    table = f"{HEADER}language\t\tnl\nidiom\t{idiom}\tijs، hoofd、kop\t\t{sentence}\n"
    assert load(tmp_path, table).idioms[idiom] == ["ijs", "hoofd", "kop"]


def test_a_table_for_a_built_in_language_adds_to_it(tmp_path, dutch):
    longer = load(tmp_path, HEADER + "language\t\tNL\nsynonym\tlorry\tVrachtwagen\ttruck\n")
    assert longer.synonyms == dutch.synonyms | {"lorry": ["Vrachtwagen"]}
    items = paradox.evaluate(
        "desk-full", language=tmp_path / "words.csv", size=1, tests=["substitutivity"]
    ).items
    assert items["word"].nunique() == 21


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("language\t\tfr\n", "", "one row of the kind language"),
        ("fr\nconjunction\tand\tet\n", "es\n", "kind conjunction"),
        ("article", "pronoun", "row 4: unknown kind 'pronoun'"),
        ("\ttruck\t", "\t\t", "row 5: 'lorry' is not one of the paper's words, so it needs a variant"),
        ("that drive a {}", "", "row 5: give both clauses"),
        ("théâtre", "", "row 6: the cell under translations is empty"),
        ("theatre", "lorry", "row 6: 'lorry' is in row 5 too"),
        ("was a piece of cake", "was easy", "row 7: the sentence does not hold the idiom"),
        ("variant", "varaint", "unknown column 'varaint'"),
        ("control", "", "a column without a heading"),
    ],
)
def test_a_faulty_table_names_its_line(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, (HEADER + FRENCH).replace(old, new))


@pytest.mark.parametrize("code", ["nl", "de"])
def test_a_built_in_language_survives_its_table(tmp_path, code):
    built_in = languages.load(code)
    write_table(tmp_path / "words.tsv", word_table(built_in))
    again = languages.load(tmp_path / "words.tsv")
    assert (again.synonyms, again.idioms) == (built_in.synonyms, built_in.idioms)


def test_forms_come_from_a_models_five_best(dutch):
    found = vocabulary.synonym_forms(systems.load_system("desk-full"), dutch)
    assert (found["aeroplane"][0], found["holiday"][0]) == ("vliegtuig", "vakantie")
    assert max(map(len, found.values())) > 2
    assert vocabulary.with_forms(dutch, found).synonyms["doughnut"][:8] == dutch.synonyms["doughnut"]


def test_german_levels_case_and_ignores_dutch_references(authors_folder):
    german = languages.load("de")
    assert paper.one_word_differs("Der Arzt sieht den König .", "Der Arzt sieht die Königin .", german)
    texts = ("Er isst den Donut .", "Sie mag einen Donut .", "Sie mag Donuts .")
    first, same, plural = (paper.synonym_span(text, german.synonyms["doughnut"]) for text in texts)
    assert first == same != plural
    natural = suites.load_suite(authors_folder, "de", tests=["idioms"]).items.query("data == 'natural'")
    assert natural[["line", "reference"]].to_numpy().tolist() == [[1, ""], [3, ""]]


def test_another_conjunction_is_refused(tmp_path):
    (tmp_path / "words.csv").write_text(
        "kind;english;translations\nlanguage;;nl\nconjunction;because;omdat\n"
    )
    with pytest.raises(InputError, match=r"row 3: .*pairs of your own"):
        languages.load(tmp_path / "words.csv")
