"""Ask a system for single words: whether it knows an idiom's keyword, and how it translates a synonym."""

import dataclasses
import functools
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
    return table.assign(
        known=[bool(find(row.translation, language.idioms[row.word])) for row in table.itertuples()]
    )


def synonym_forms(system: System, language: Language) -> dict[str, list[str]]:
    """Return the forms of each British word, the likeliest first.

    A form is the longest word outside the frame.
    """
    pairs = generated.synonyms(language)
    # The paper's pairs go along, since a few nouns alone would not show which words are the frame.
    nouns = list(
        pd.unique(pd.concat([pairs, generated.synonyms()])[["british", "american"]].to_numpy().ravel())
    )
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
        ranked = sorted(
            [*enumerate(best[pair.british]), *enumerate(best[pair.american])], key=lambda each: each[0]
        )
        spans = (
            max((w for w in words if w.lower() not in frame), key=len, default="") for _, words in ranked
        )
        forms[pair.british] = [span for span in dict.fromkeys(spans) if len(span) >= SHORTEST]
    if not any(forms.values()):
        raise InputError(f"{system.name} gives no translations that differ by noun. Try `paradox translate`.")
    return forms


def _words(translation: str, language: Language) -> list[str]:
    return [token for token in tokenise(translation, language.code).split() if token[0].isalnum()]


def with_forms(language: Language, forms: dict[str, list[str]]) -> Language:
    """Return `language` with the new forms after those that it has."""
    synonyms = {}
    for word, known in language.synonyms.items():
        lowered = {form.lower() for form in known}
        synonyms[word] = known + [form for form in forms.get(word, []) if form.lower() not in lowered]
    return dataclasses.replace(language, synonyms=synonyms)
