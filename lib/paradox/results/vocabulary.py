"""Ask a system for single words: whether it knows an idiom's keyword, and how it translates a synonym."""

import dataclasses
import functools
import itertools
from collections import Counter

import pandas as pd

from paradox.errors import InputError
from paradox.io.unwrapping import unwrap
from paradox.languages import Language
from paradox.scoring.keywords import find_keyword
from paradox.scoring.paper import literal_keyword
from paradox.suites import generated
from paradox.systems.system import System
from paradox.text.sentences import tokenise

BEST = 5
FRAME_SHARE = 0.2  # a word that comes with more of the nouns than this belongs to "This is the"
SHORTEST = 4  # letters; a form is matched inside words, where a shorter one would turn up by chance


def keyword_controls(system: System, language: Language, rules: str) -> pd.DataFrame:
    """Translate each control: `word source translation`, and whether that shows the keyword is `known`."""
    idioms = generated.idioms(language)
    idioms = idioms[idioms["idiom"].isin(language.idioms) & (idioms["control"] != "")]
    table = pd.DataFrame({"word": idioms["idiom"], "source": idioms["control"]})
    table["translation"] = unwrap(system.translate(english := list(table["source"])), english).translations
    find = literal_keyword if rules == "paper" else functools.partial(find_keyword, language=language.code)
    known = [bool(find(row.translation, language.idioms[row.word])) for row in table.itertuples()]
    return table.assign(known=known)


def synonym_forms(system: System, language: Language) -> dict[str, list[str]]:
    """Return the forms of each British word, the likeliest first.

    The system translates "This is the NOUN." A form is the longest word that does not belong to that frame.
    """
    pairs = generated.synonyms(language)
    # The paper's pairs go along, since a few nouns alone would not show which words are the frame.
    both = pd.concat([pairs, generated.synonyms()])[["british", "american"]]
    nouns = list(pd.unique(both.to_numpy().ravel()))
    english = [f"This is the {noun}." for noun in nouns]
    if system.alternatives:
        found = system.alternatives(english, BEST)
    else:
        found = [[each] for each in unwrap(system.translate(english), english).translations]
    best = {
        noun: [_words(text, language) for text in texts] for noun, texts in zip(nouns, found, strict=True)
    }
    nouns_with: Counter[str] = Counter()
    for translations in best.values():
        nouns_with.update({word.lower() for words in translations for word in words})
    frame = {word for word, count in nouns_with.items() if count > FRAME_SHARE * len(nouns)}
    forms = {}
    for pair in pairs.itertuples():
        by_rank = itertools.zip_longest(best[pair.british], best[pair.american])
        spans = [_longest(words, frame) for words in itertools.chain(*by_rank) if words]
        forms[pair.british] = [span for span in dict.fromkeys(spans) if len(span) >= SHORTEST]
    if not any(forms.values()):
        raise InputError(f"{system.name} gives no translations that differ by noun. Try `paradox translate`.")
    return forms


def _words(translation: str, language: Language) -> list[str]:
    return [token for token in tokenise(translation, language.code).split() if token[0].isalnum()]


def _longest(words: list[str], frame: set[str]) -> str:
    return max((word for word in words if word.lower() not in frame), key=len, default="")


def with_forms(language: Language, forms: dict[str, list[str]]) -> Language:
    """Return `language` with the new forms after those that it has."""
    synonyms = {}
    for word, known in language.synonyms.items():
        lowered = {form.lower() for form in known}
        synonyms[word] = known + [form for form in forms.get(word, []) if form.lower() not in lowered]
    return dataclasses.replace(language, synonyms=synonyms)
