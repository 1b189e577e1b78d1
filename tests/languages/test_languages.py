import dataclasses
import json

import pytest

from paradox import InputError, languages, suites
from paradox.scoring.paper import literal_keyword, one_word_differs
from paradox.text.sentences import tokenise


def test_a_language_survives_its_file(dutch, tmp_path):
    dutch.write(tmp_path / "mine.json")
    assert languages.load(tmp_path / "mine.json") == dutch


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"conjuction": "en"}, "'conjuction' is missing or unknown"),
        ({"conjunction": " "}, "'conjunction' must be text"),
        ({"idioms": {"by heart": "hart"}}, "'idioms' must be"),
        ({"idioms": {"by heart": ["hart"]}}, "no translations for 'across the board'"),
    ],
)
def test_a_faulty_language_file_is_refused(dutch, tmp_path, change, message):
    (tmp_path / "mine.json").write_text(json.dumps({"format": 1, **dataclasses.asdict(dutch), **change}))
    with pytest.raises(InputError, match=message):
        suites.load_suite(language=tmp_path / "mine.json", size=1)


# What a French translator would write. The last six are word for word, and so cannot be tested.
FRENCH_IDIOMS = {
    "once in a while": "de temps en temps, de temps à autre, par moments, parfois, à l'occasion",
    "do the right thing": "faire ce qu'il faut, bien agir, bien faire les choses, faire le bon choix",
    "out of your mind": "perdre la tête, avoir perdu l'esprit, être fou, hors de toi",
    "from scratch": "à partir de zéro, à partir de rien, de toutes pièces",
    "take stock": "faire le point, dresser le bilan, faire l'inventaire",
    "across the board": "à tous les niveaux, sur tous les tableaux, dans tous les domaines",
    "out of the blue": "à l'improviste, de but en blanc, sans crier gare, tombé du ciel",
    "come to terms with": "accepter, se faire à, faire son deuil de, composer avec",
    "by the same token": "de même, du même coup, par la même occasion, de la même façon",
    "look the other way": "fermer les yeux, détourner le regard, regarder ailleurs, regarder de l'autre côté",
    "follow suit": "emboîter le pas, faire de même, suivre l'exemple",
    "keep tabs on": "garder un œil sur, tenir à l'œil, surveiller",
    "in the short run": "à court terme, dans l'immédiat",
    "by dint of": "à force de travail, à force de bosser, grâce à",
    "by heart": "par cœur",
    "state of the art": "l'état de l'art",
    "in the final analysis": "en dernière analyse",
    "in tandem": "en tandem",
    "at your fingertips": "au bout des doigts",
    "set eyes on": "poser les yeux sur",
}


def test_no_french_keyword_is_in_the_french_idiom(dutch):
    french = languages.load("fr")
    assert set(FRENCH_IDIOMS) == set(dutch.idioms) and list(french.idioms) == list(FRENCH_IDIOMS)[:-6]
    for idiom, keywords in french.idioms.items():
        assert literal_keyword(tokenise(FRENCH_IDIOMS[idiom], "fr"), keywords) is None, idiom


def test_french_says_that_it_is_model_written_and_levels_its_articles(tmp_path):
    french = languages.load("fr")
    french.write(tmp_path / "mine.json")
    assert languages.load(tmp_path / "mine.json") == french and "model-written" in french.note
    pairs = [("L'ami parle du roi.", "La fille parle du roi."), ("Il parle du roi.", "Il parle de la reine.")]
    assert all(one_word_differs(tokenise(a, "fr"), tokenise(b, "fr"), french) for a, b in pairs)
    assert set(suites.load_suite(language="fr", size=1).controls) == set(french.idioms)


def test_a_french_table_adds_to_the_lists_unless_it_is_a_whole_language(tmp_path):
    rows = "kind;english;translations;variant\nlanguage;;fr\nsynonym;lorry;camion;truck\n"
    for more, synonyms in (("", 21), ("conjunction;and;et\n", 1)):
        (tmp_path / "words.csv").write_text(rows + more)
        assert len(languages.load(tmp_path / "words.csv").synonyms) == synonyms
