"""A word table: a new language, or more words for a built-in one, as a spreadsheet holds them."""

import copy
import dataclasses
import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from paradox.errors import InputError
from paradox.io.spreadsheets import read_spreadsheet
from paradox.io.tables import split_list
from paradox.languages.language import Language
from paradox.text.sentences import normalise, plain_characters, standardise, tokenise, words

REQUIRED = ["kind", "english", "translations"]
SENTENCE_CELLS = ["variant", "sentence", "plural", "control"]
_KINDS = ("language", "conjunction", "article", "synonym", "idiom", "negation")
# These give way to other words in a sentence, as "one's" does to "her".
_OPEN_WORDS = re.compile(r"\b(?:an?|the|to|be|my|your|(?:some)?(?:one|body|thing)(?:'s|self)?|yourself)\b")


def read_word_table(name: Path, built_in: Mapping[str, Language], encoding: str = "") -> Language:
    """Make a language of a table, on top of the built-in one with its code if there is one."""
    rows = _rows(name, encoding)
    codes = [row["translations"][0].lower() for row in rows if row["kind"] == "language"]
    if len(codes) != 1 or not re.fullmatch("[a-z]{2,3}", codes[0]):
        raise InputError(
            f"{name} needs one row of the kind language, with a code such as fr as its translation."
        )
    # Users have stored whole French tables, which must keep giving their own suites.
    is_whole = codes[0] == "fr" and any(row["kind"] == "conjunction" for row in rows)
    is_new = is_whole or codes[0] not in built_in
    base = Language(codes[0]) if is_new else copy.deepcopy(built_in[codes[0]])  # to whose lists the rows add
    conjunction = base.conjunction
    english = {word: base.english.get(word, {}) for word in (*base.synonyms, *base.idioms)}
    negations = [word.lower() for row in rows if row["kind"] == "negation" for word in row["translations"]]
    papers = {word for each in built_in.values() for word in (*each.synonyms, *each.idioms)}
    for row in rows:
        forms, word = row["translations"], row["english"]
        if row["kind"] == "conjunction":
            if word not in ("", "and"):
                raise InputError(
                    f"{name}, row {row['line']}: the suite joins sentences by “and”, not “{word}”. "
                    "Give the word for “and”. Another conjunction needs pairs of your own, with --suite FILE."
                )
            conjunction = forms[0].lower()
        elif row["kind"] == "article":
            first, *others = (form.lower() for form in forms)
            base.articles.update({f" {other} ": f" {first} " for other in others})
            base.articles.update({f"{other.capitalize()} ": f"{first.capitalize()} " for other in others})
        elif row["kind"] in ("synonym", "idiom"):
            if row["kind"] == "synonym":
                base.synonyms[word] = [tokenise(form, base.code) for form in forms]
            else:
                base.idioms[word] = forms
            given = {cell: row[cell] for cell in SENTENCE_CELLS if row[cell]}
            english[word] = english.get(word, {}) | given
            _check_sentences(row, word in papers, f"{name}, row {row['line']}")
    if not conjunction and (base.synonyms or base.idioms or not negations):  # own text needs only negations
        raise InputError(f"{name} needs a row of the kind conjunction, with the word for “and”.")
    return dataclasses.replace(base, conjunction=conjunction, english=english, negations=negations)


def word_table(language: Language) -> pd.DataFrame:
    """Return the table from which `language` could be read."""
    normalised: dict[str, list[str]] = {}
    for article, into in language.articles.items():
        normalised.setdefault(into.strip().lower(), []).append(article.strip().lower())
    rows = [("language", "", [language.code]), ("conjunction", "and", [language.conjunction])]
    rows += [("article", "", list(dict.fromkeys([into, *others]))) for into, others in normalised.items()]
    rows += [("synonym", *pair) for pair in language.synonyms.items()]
    rows += [("idiom", *pair) for pair in language.idioms.items()]
    rows += [("negation", "", language.negations)] if language.negations else []
    cells = [
        {"kind": kind, "english": word, "translations": ", ".join(forms), **language.english.get(word, {})}
        for kind, word, forms in rows
    ]
    return pd.DataFrame(cells, columns=REQUIRED + SENTENCE_CELLS, dtype=object).fillna("")


def _rows(name: Path, encoding: str) -> list[dict]:
    table = read_spreadsheet(name, REQUIRED, SENTENCE_CELLS, encoding)
    if "".join(table.loc[:, table.columns.str.strip() == ""].to_numpy().ravel()).strip():
        raise InputError(f"{name}: a column without a heading has text. Keep translations in one cell.")
    rows = []
    seen: dict[str, int] = {}
    for line, cells in table.iterrows():
        row: dict = {cell: standardise(cells.get(cell, "")) for cell in REQUIRED + SENTENCE_CELLS}
        row["line"] = line
        row["kind"], row["english"] = row["kind"].lower().removesuffix("s"), row["english"].lower()
        row["translations"] = list(map(normalise, split_list(plain_characters(cells["translations"]))))
        if row["kind"] not in _KINDS:
            raise InputError(f"{name}, row {line}: unknown kind {row['kind']!r}. Give {', '.join(_KINDS)}.")
        is_word = row["kind"] in ("synonym", "idiom")
        if not row["translations"] or (is_word and not row["english"]):
            empty = "english" if row["translations"] else "translations"
            raise InputError(
                f"{name}, row {line}: the cell under {empty} is empty. Fill it, or remove the row."
            )
        if is_word and (first := seen.setdefault(row["english"], line)) != line:
            raise InputError(f"{name}, row {line}: {row['english']!r} is in row {first} too.")
        rows.append(row)
    return rows


def _check_sentences(row: dict, is_the_papers: bool, place: str) -> None:
    needed = "variant" if row["kind"] == "synonym" else "sentence"
    if not (is_the_papers or row[needed]):
        raise InputError(
            f"{place}: {row['english']!r} is not one of the paper's words, so it needs a {needed}."
        )
    if row["kind"] == "idiom" and row["sentence"]:
        # A word is known by its start, and an irregular form such as "broke" is not. So one may lack.
        starts = {word[:3] for word in words(row["sentence"])}
        found = [word[:3] in starts for word in words(_OPEN_WORDS.sub("", row["english"]))]
        if found.count(False) > 1 or found == [False]:
            raise InputError(f"{place}: the sentence does not hold the idiom {row['english']!r}. Put it in.")
    clauses = [row["sentence"], row["plural"]]
    if row["kind"] == "synonym" and any(clauses) and not all("{}" in clause for clause in clauses):
        raise InputError(
            f"{place}: give both clauses or neither, with {{}} for the synonym: "
            "“that wants a {}” under sentence, and “that want a {}” under plural."
        )
