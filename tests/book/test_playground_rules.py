"""The playground's rules, word lists and variants, in Chromium. The page loads no model here."""

import re
from itertools import pairwise
from pathlib import Path
from random import Random

import pandas as pd
import pytest

import paradox
from paradox import languages
from paradox.book import glossing
from paradox.book.site import playground
from paradox.scoring import idioms, own
from paradox.scoring.output import Output
from paradox.text.idioms import idioms_in
from paradox.text.sentences import words

EVERYDAY = (Path(paradox.__file__).parent / "suites/sentences.txt").read_text().splitlines()
PAGE_RULES = {"second_clause": "clause", "one_word": "noun", "same": "synonym", "keyword": "idiom"}
PAIRS = [
    ("I sleep, and the king reads a book.", "We sleep, and the king reads a book."),
    ("Tom and Mary sing, and the dog barks.", "Tom and Anna sing, and the dog barks."),
    ("He has cats and dogs, and she has a horse.", "He has mice and dogs, and she has a horse."),
    ("It rains and we eat bread and cheese.", "It snows and we eat bread and cheese."),
    ("And he left, and I stayed.", "And she left, and I stayed."),
    ("The boy is twenty-one; and the girl waits.", "The man is twenty-one; and the girl waits."),
    ("The king sleeps, and", "The queen sleeps, and"),
    ("I have a car.", "I have no car."),
    ("The doctor is here.", "The doctor is not here."),
    ("The old man sees the house.", "The old child sees the house."),
    ("She sold the cars.", "She sold the e-mail."),
    ("We met the doctor.", "We met the physician."),
    ("The room was cold. We left early. Nobody cared.", "The room was cold. We left early. No one cared."),
    ("Tom Jones", "Tim Jones"),
    ("The same.", "The same."),
]
KEYWORDS = [
    ("It is raining cats and dogs.", "kat, Honden"),
    ("The price was high, but we broke the ice.", "ijs"),
    ("The price was high.", "ijs"),
    ("My grandfather kicked the bucket last year.", "emmer"),
    ("We sat at the kitchen table. Nobody said a word.", "keukentafel, een woord"),
    ("It costs (a lot).", "(veel), [a-z]+"),
]
STRAY = ["en", ", en", "de", "het", "dat", "niet", "koning", "grote", "<unk>", ",", "-", "hart"]


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page()
    page.set_content(playground.fragment())
    return page


def cases(dutch):
    """Return the rule, words, sentence and variant of each case. For a built-in idiom, `words` names it."""
    items = paradox.load_suite(size=1).items
    generated = items[items["variant"] != ""].sample(90, random_state=1)
    pairs = [*PAIRS, *zip(generated["source"], generated["variant"], strict=True)]
    for first, second in pairwise(EVERYDAY[:40]):
        pairs.append((f"{first[:-1]}, and we went home.", f"{second[:-1]}, and we went home."))
    pairs += [(each, re.sub(r"\w+\.", "school.", each)) for each in EVERYDAY]
    found = [(rule, "en", *pair) for pair in pairs for rule in ("second_clause", "one_word", "same")]
    found += [("keyword", keywords, sentence, "") for sentence, keywords in KEYWORDS]
    framed = items.query("condition == 'literal'").groupby("word")["source"].first()
    sentences = pd.Series([*framed, *framed.str.extract('"(.*)"')[0].dropna(), "She kept tabs on him."])
    for sentence, held in zip(sentences, idioms_in(sentences, list(dutch.idioms), True), strict=True):
        found += [("idiom", held[0], sentence, ""), ("keyword", dutch.idioms[held[0]][0], sentence, "")]
    return found


def damaged(text, source, random):
    """Return what a worse translator might write, so that the rarer branches of a rule are reached."""
    parts = text.split()
    place = random.randrange(len(parts))
    edits = [
        [*parts[:place], random.choice(STRAY), *parts[place:]],
        [*parts[:place], random.choice(STRAY), *parts[place + 1 :]],
        [*parts[:place], *parts[place + 1 :]],
        [*parts[:place], "."],
    ]
    return " ".join(random.choices([*edits, [source], parts], [4, 4, 4, 2, 1, 4])[0])


def by_package(rule, keywords, sources, texts, dutch):
    row = {"rule": rule, "words": keywords, "word": keywords, "condition": "", "third": "", "reference": ""}
    items = pd.DataFrame([row | {"source": sources[0], "variant": sources[-1]}])
    output = Output(items, dict(zip(sources, texts, strict=True)), dutch)
    found = (idioms if rule == "idiom" else own).audited(next(items.itertuples()), output)
    return {"value": found.value, "reason": found.reason, "outcome": found.outcome}


def test_its_verdicts_and_reasons_are_the_packages(page, dutch):
    random, asked, expected = Random(1), [], []
    all_cases = cases(dutch)
    english = sorted({each for case in all_cases for each in case[2:] if each})
    said = dict(zip(english, paradox.load_system("desk-large", beam=1).translate(english), strict=True))
    for rule, keywords, *pair in all_cases:
        sources = [each for each in pair if each]
        real = [said[each] for each in sources]
        worse = [damaged(said[each], each, random) for each in sources]
        for texts in (real, worse, [real[0], worse[0]][-len(sources) :], [worse[0]] * len(sources)):
            asked.append((PAGE_RULES.get(rule, rule), sources, texts, keywords if rule == "keyword" else ""))
            expected.append(by_package(rule, keywords, sources, texts, dutch))
    found = page.evaluate("(all) => all.map((each) => paradox.judge(...each)[0])", asked)
    differing = [
        each for each in zip(asked, expected, found, strict=True) if each[1].items() - each[2].items()
    ]
    print(f"{len(differing)} of {len(asked)} differ, on {len(all_cases)} cases")
    assert differing == []
    seen = {(rule, each["value"]) for (rule, *_), each in zip(asked, expected, strict=True)}
    assert len(seen) == 3 * len(PAGE_RULES)
    assert {each["outcome"] for each in expected} == {"", "literal", "untranslated", "dropped", "other"}


def test_it_tells_other_languages_from_english(page):
    foreign = [
        "El perro come en la cocina.",
        "Mi hermana vive en Madrid.",
        "Il gatto dorme sul divano.",
        "Domani andiamo al mare.",
        "Mam dwa koty i psa.",
        "Dzisiaj pada deszcz.",
        "Ben okula gidiyorum.",
        "Bugün hava çok güzel.",
        "O menino gosta de futebol.",
        "Koira juoksee puistossa.",
        "De dokter ziet de koning niet.",
        "Le médecin ne voit pas le roi.",
        "Der Hund schläft.",
        "Это не английский.",
        "我喜欢猫。",
    ]
    english = [
        "An elephant had an accident.",
        "Men die in war.",
        "Come on, Ben!",
        "Otters gnaw driftwood.",
        "José García visited São Paulo.",
        "Photosynthesis converts sunlight.",
        "I am a fan of the café.",
        *EVERYDAY,
    ]
    assert page.evaluate("(all) => all.filter(paradox.looksForeign)", foreign + english) == foreign


@pytest.mark.parametrize(
    ("rule", "sentence", "first"),
    [
        ("noun", "The old man sleeps.", "The old teacher sleeps."),
        ("noun", "My neighbour bought it.", "My teacher bought it."),
        ("noun", "An elephant sleeps.", "A dog sleeps."),
        ("noun", "Children train hard.", "Teachers train hard."),
        ("noun", "The bus driver waits.", None),
        ("noun", "The king hurt himself.", None),
        ("clause", "Tom and I sing, and the king waits.", "Mary and I sing, and the king waits."),
        ("clause", "I sleep, and the king waits.", "It rains, and the king waits."),
        ("clause", "The king waits.", None),
        ("synonym", "I want an aubergine.", "I want an eggplant."),
        ("idiom", "I know it by heart.", 'The teacher said: "I know it by heart."'),
    ],
)
def test_the_first_variant(page, rule, sentence, first):
    asked = {"rule": rule, "sentence": sentence, "variant": "", "keywords": ""}
    assert page.evaluate("paradox.variants", asked)[:1] == ([[sentence, first]] if first else [])


def test_the_readers_own_synonym_stays(page):
    asked = {"sentence": "The boy sees a big aeroplane.", "variant": "The boy sees a large aeroplane."}
    pairs = page.evaluate("paradox.variants", {"rule": "synonym", **asked})
    assert len(pairs) > 40 and all(a != b == a.replace("big", "large") for a, b in pairs)


def test_most_everyday_words_are_glossed(dutch):
    said = paradox.load_system("desk-large").translate([*EVERYDAY, *(each for each, _ in KEYWORDS)])
    glosses, found = (
        glossing.glosses(languages.load("nl")),
        [word for word in words(" ".join(said)) if word.isalpha()],
    )
    assert sum(word in glosses for word in found) > 0.9 * len(found)
    assert "weather" in glosses["weer"] and dutch.glosses["weer"] == "again"
