"""The paper's rules, quirks included. They read Moses-tokenised translations, with case kept."""

import functools
from collections.abc import Mapping, Sequence

import pandas as pd
from rapidfuzz.distance import Levenshtein

from paradox.errors import InputError
from paradox.languages import Language
from paradox.text.sentences import tokenise

RULES = ("paper",)
SHORTEST_FIRST_CONJUNCT = 5  # tokens; an earlier conjunction joins two nouns, as in template 4
TRANSLATIONS = {"source": "translation", "variant": "variant_translation", "third": "third_translation"}


def check_rules(rules: object) -> None:
    if rules not in RULES:
        raise InputError(f"rules must be {' or '.join(map(repr, RULES))}; found {rules!r}.")


def one_word_differs(first: str, second: str, language: Language) -> bool:
    """Exactly one token is replaced, added or dropped, once grammatical gender is levelled."""
    # Replacing text, not tokens, is the authors' way: it passes over a lower-case "het" that comes first.
    for article, levelled in language.articles.items():
        first, second = first.replace(article, levelled), second.replace(article, levelled)
    return Levenshtein.distance(first.split(), second.split()) == 1


def second_conjunct(translation: str, language: Language) -> str | None:
    """None where no conjunction stands between two tokens."""
    conjunction = f" {language.conjunction} "
    first, found, rest = translation.partition(conjunction)
    if not found:
        return None
    return rest if len(first.split()) >= SHORTEST_FIRST_CONJUNCT else rest.partition(conjunction)[2]


def synonym_span(translation: str, forms: Sequence[str]) -> str:
    """The first token that holds the first form to occur at all; without one, the whole translation."""
    for form in forms:
        translation = translation.replace(form, form.replace(" ", "_"))
    tokens = [(token, token.lower()) for token in translation.split()]
    for form in forms:
        joined = form.replace(" ", "_")
        for token, lowered in tokens:
            if joined in lowered:
                return token
    return translation


def literal_keyword(translation: str, keywords: Sequence[str]) -> str | None:
    """The first keyword that occurs, even inside another word."""
    lowered = translation.lower()
    return next((keyword for keyword in keywords if keyword.lower() in lowered), None)


def verdict(
    condition: str, translations: Sequence[str], language: Language, word: str = "", reference: str = ""
) -> bool | None:
    """Of the tokenised translations of an item's source, variant and third. None leaves the item out."""
    if condition in ("np", "vp"):
        return one_word_differs(translations[0], translations[1], language)
    if condition in ("s1_prime", "s3"):
        conjuncts = [second_conjunct(translation, language) for translation in translations]
        return None if None in conjuncts else conjuncts[0] == conjuncts[1]
    if condition == "sentence":
        return translations[0] == translations[1]
    if condition == "synonym":
        forms = language.synonyms[word]
        return synonym_span(translations[0], forms) == synonym_span(translations[1], forms)
    if condition == "literal":
        if literal_keyword(reference, language.idioms[word]):
            return None  # the human translator was literal too
        return literal_keyword(translations[0], language.idioms[word]) is not None
    raise InputError(f"Unknown condition {condition!r}.")


def judge(items: pd.DataFrame, translations: Mapping[str, str], language: Language) -> pd.DataFrame:
    """`items` with their translations as given, and a `verdict`: 1, 0, or missing for an item left out."""
    judged = items.assign(
        **{
            column: [translations[sentence] if sentence else "" for sentence in items[source]]
            for source, column in TRANSLATIONS.items()
        }
    )
    tokens = functools.cache(functools.partial(tokenise, language=language.code))
    rows = judged[["condition", "word", "reference", *TRANSLATIONS.values()]].itertuples(index=False)
    verdicts = [
        verdict(condition, [tokens(text) for text in texts], language, word, reference)
        for condition, word, reference, *texts in rows
    ]
    return judged.assign(verdict=pd.array(verdicts, dtype="boolean").astype("Int64"))
