"""Idioms in real use: sentences in which the annotators of MAGPIE marked an idiom as figurative or literal.

The sentences are from Haagsma, Bos and Nissim (2020). The keywords, and OPUS-MT's translations, are from
Dankers, Lucas and Titov (2022).
"""

import functools
import re
from pathlib import Path

import pandas as pd

from paradox import languages
from paradox.errors import InputError
from paradox.io.datasets import aligned
from paradox.io.download import catalogue, fetch
from paradox.io.files import read_lines, split_lines
from paradox.languages import Language
from paradox.names import USAGE
from paradox.suites.suite import USAGE_COLUMNS, Item
from paradox.text.sentences import detokenise, draw, fingerprint

CONJUNCTIONS = {"nl": "en", "de": "und", "fr": "et", "es": "y", "it": "e", "sv": "och", "da": "og"}
USES = {"figurative": "figurative", "literal": "literal_use"}  # MAGPIE's label, and our condition
LONGEST_SENTENCE, FEWEST_OF_EACH_USE = 25, 3
MOST_CHANCE, SAMPLE_STEP = 0.01, 5  # for `is_noisy`, on one in so many of OPUS-MT's translations
TRAINED_ON = Path(__file__).with_name("magpie-trained-on.txt")  # `key_of` each such sentence


def language_of(language: str | Path, encoding: str = "") -> Language:
    """Return the target language. MAGPIE brings its own keywords, so a code is enough."""
    code = str(language)
    if code in CONJUNCTIONS and code not in languages.BUILT_IN:
        return Language(code, CONJUNCTIONS[code])
    if Path(language).is_file() or code in CONJUNCTIONS:
        code = (loaded := languages.load(language, encoding)).code
        if code in CONJUNCTIONS:
            return loaded
    raise InputError(f"The suite magpie has keywords for {', '.join(CONJUNCTIONS)}, and not for {code}.")


def key_of(sentence: str) -> str:
    """Name a sentence without quoting it."""
    return f"{draw(fingerprint(sentence)):.12f}"[2:]


@functools.cache
def _files() -> dict[str, bytes]:
    return fetch(catalogue()["magpie"]) | fetch(catalogue()["magpie-keywords"])


@functools.cache
def sentences(code: str) -> pd.DataFrame:
    """Return all of MAGPIE: `raw idiom use line`, and OPUS-MT's `translation` where that was released."""
    files, rows = _files(), []
    for name in sorted(name for name in files if name.startswith("data/magpie/inputs/")):
        output = f"data/magpie/{code}/prds/{Path(name).stem}_pred.txt"
        if output in files:
            lines = aligned(files, name, output)
        else:
            lines = [(line, "") for line in split_lines(files[name], name)]
        for number, (line, translation) in enumerate(lines, 1):
            raw, _, idiom, use, *_ = line.split("\t")
            rows.append((raw, idiom, use, number, translation))
    return pd.DataFrame(rows, columns=["raw", "idiom", "use", "line", "translation"])


def keywords(code: str) -> pd.DataFrame:
    """Return, by idiom, its `english` keywords, their `first` translations, and the `further` ones."""
    name = f"data/keywords/idiom_keywords_translated_{code}.tsv"
    rows = {}
    for line in split_lines(_files()[name], name):
        idiom, _, _, *lists = line.split("\t")
        rows[idiom] = [list(dict.fromkeys(re.findall("[^ ;,]+", each.lower()))) for each in lists]
    return pd.DataFrame(rows.values(), rows.keys(), ["english", "first", "further"])


def is_noisy(keyword: str, unrelated: list[str]) -> bool:
    """Whether a keyword is often there by chance: in the translations of sentences that are `unrelated`."""
    return sum(keyword in translation for translation in unrelated) > MOST_CHANCE * len(unrelated)


@functools.cache
def items(code: str) -> pd.DataFrame:
    """Return every item, with its idiom's keywords between commas."""
    everything, lists = sentences(code), keywords(code)
    is_short = everything["raw"].str.split().str.len() <= LONGEST_SENTENCE
    rows = everything[is_short & everything["idiom"].isin(lists.index)]
    uses = pd.crosstab(rows["idiom"], rows["use"])
    rows = rows[rows["idiom"].isin(uses.index[uses.min(axis=1) >= FEWEST_OF_EACH_USE])]
    sample = [(row.raw.lower(), row.translation.lower()) for row in everything[::SAMPLE_STEP].itertuples()]
    trained_on, made = set(read_lines(TRAINED_ON)), []
    for idiom, own in rows.groupby("idiom"):
        english, first, further = lists.loc[idiom]
        has_keyword = re.compile("|".join(re.escape(word[:4]) for word in english)).search
        unrelated = [translation for source, translation in sample if not has_keyword(source)]
        # In brackets, a keyword counts only as a word.
        audited = [f"[{word}]" if is_noisy(word, unrelated) else word for word in first]
        audited += [word for word in further if not is_noisy(word, unrelated)]
        cells = [", ".join(dict.fromkeys(each)) for each in (english, first + further, audited)]
        for line, row in enumerate(own.itertuples(), 1):
            source = detokenise(row.raw)
            held_out = key_of(source) not in trained_on
            item = Item(USAGE, USES[row.use], "natural", "", idiom, line, source, held_out=held_out)
            made.append((*item, *cells))
    table = pd.DataFrame(made, columns=[*Item._fields, *USAGE_COLUMNS])
    return table.sort_values(["word", "condition"], kind="stable", ignore_index=True)


def opus_mt(code: str) -> dict[str, str]:
    """Return OPUS-MT's published translation of each sentence."""
    rows = sentences(code)
    rows = rows[rows["raw"].str.split().str.len() <= LONGEST_SENTENCE]
    return dict(zip(rows["raw"].map(detokenise), rows["translation"], strict=True))
