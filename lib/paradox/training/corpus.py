"""The desk corpus: public parallel text, cleaned, with the test items kept out."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from paradox.io import datasets
from paradox.io.files import parse_table, split_lines
from paradox.text.cooccurrence import Cooccurrence
from paradox.text.idioms import idioms_in
from paradox.text.sentences import boilerplate, detokenise, draw, fingerprint, words

MAX_WORDS = 60
MIN_ALIGNMENT = 0.3

_ADULT = re.compile(
    r"\b(porn\w*|xxx\w*|sex(y|cam|chat|dat|film|shop|toy)\w*|(free|gratis|live|anal|oral|phone) se(x|ks)\b"
    r"|escorts|escort ?(girl|service|agenc|dame|bureau)\w*|erotic\w*|eroti(ek|sch)\w*|milfs?|blowjobs?"
    r"|handjobs?|cumshots?|gangbangs?|dildo\w*|vibrators?|puss(y|ies)|cocks?|tits|boobs|anal|anale|horny"
    r"|slut(s|ty)?|whores?|hentai|bdsm|fetish\w*|shemales?|orgasm\w*|masturb\w*|viagra|cialis|nudes?"
    r"|neuk\w*|geile?|kutje\w*|tieten|sletje\w*|hoer(en|tje)?|webcamse\w*|fuck\w*)\b",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"https?:|www\.|[|<>{}\\_~^=*#@©®™•♪�]|&\w+;|Ã.|â€")
_FOREIGN_LETTER = re.compile(r"[^\x00-\u017f\u2010-\u2027€]")

IDIOM_CAP = 50  # the paper's small training set has 2 to 56 pairs per idiom
VALIDATION_PAIRS = 1500
SEED = 1  # one corpus for all runs: a run's own seed sets its weights and batch order

# Sources that were aligned sentence by sentence. Free as they often are, the dictionary would reject many.
ALIGNED_SOURCES = {
    "europarl": datasets.europarl,
    "chat": datasets.chat,
    "biographies": datasets.biographies,
    "sick": datasets.sick,
    "asset": datasets.asset,
    "stsb": datasets.stsb,
}
_COLLECTED = ["english", "dutch", "machine", "origin"]
_KEPT = ["english", "dutch", "origin"]


def is_adult(english: str, dutch: str) -> bool:
    """Whether either side has a word of adult spam."""
    return bool(_ADULT.search(english) or _ADULT.search(dutch))


def is_junk(english: str, dutch: str) -> bool:
    """Whether it is a menu, a table, markup, shouting, a damaged scan, untranslated, empty or endless."""
    source, target = words(english), words(dutch)
    if not (0 < len(source) <= MAX_WORDS and 0 < len(target) <= MAX_WORDS):
        return True
    for sentence in (english, dutch):
        if _MARKUP.search(sentence) or _FOREIGN_LETTER.search(sentence):
            return True
        if len(sentence) > 12 and sum(map(str.islower, sentence)) < 0.55 * len(sentence):
            return True
    capitalised = sum(word[0].isupper() for word in english.split())
    copied = sum(word in source for word in target)
    is_title = len(source) >= 8 and capitalised > 0.45 * len(source)
    is_untranslated = len(target) >= 4 and copied > 0.6 * len(target)
    return is_title or is_untranslated


def lengths_differ(english: str, dutch: str) -> bool:
    """Whether one side says much more than the other. The constant spares short sentences."""
    return not 0.7 <= (len(dutch) + 15) / (len(english) + 15) <= 1.6


def alignment(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """Return the share of each pair's words that are translated on the other side (the lower of the two).

    The dictionary comes from the pairs themselves: words translate each other when they occur together
    at least three times with a Dice coefficient of 0.1, or are spelt alike. The commonest words occur
    together by chance, so words count by their inverse document frequency.
    """
    sides = zip(*pairs, strict=True) if pairs else ([], [])
    found = Cooccurrence(*(([word[:6] for word in words(text)] for text in side) for side in sides))
    source, target, together = found.source, found.target, found.together
    together.data = ((together.data >= 3) & (found.dice >= 0.1)).astype(np.float32)
    dictionary = together.tocsr() + sparse.csr_array(sparse.identity(len(found.words), dtype=np.float32))
    dictionary.eliminate_zeros()
    return np.minimum(_covered(source, target @ dictionary.T), _covered(target, source @ dictionary))


def _covered(present: sparse.csr_array, translated: sparse.csr_array) -> np.ndarray:
    weights = np.log((present.shape[0] + 1) / (present.sum(0) + 0.5))
    return (present.multiply(translated > 0) @ weights) / np.maximum(present @ weights, 1e-9)


@dataclass(frozen=True)
class Corpus:
    """`train` and `valid` have one row per pair: `english dutch origin`. `steps` has `step pairs`."""

    train: pd.DataFrame
    valid: pd.DataFrame
    steps: pd.DataFrame


def desk_corpus() -> Corpus:
    """Build the text of the sizes `small`, `medium` and `full`."""
    files = datasets.release()
    return clean(collect(files), reserved_sentences(files), *tested_words(files))


def large_corpus(full: Corpus) -> Corpus:
    """Build the text of the size `large`: `full` as it is, and then the new pairs of further sources."""
    files = datasets.release()
    reserved = reserved_sentences(files) + datasets.magpie_sentences()
    return extend(full, collect_further(), reserved, *tested_words(files))


def tested_words(files: Mapping[str, bytes]) -> tuple[list[str], list[tuple[str, str]]]:
    """The idioms, and the (British, American) synonyms, in the authors' `files`."""
    idioms = parse_table(files["overgeneralisation/idioms.tsv"], "idioms.tsv")
    synonyms = parse_table(files["substitutivity/synonyms.tsv"], "synonyms.tsv")
    return list(idioms["idiom"]), list(zip(synonyms["en1"], synonyms["en2"], strict=True))


def collect(files: Mapping[str, bytes]) -> pd.DataFrame:
    """The raw pairs of the desk corpus: `english dutch machine origin`."""
    rows = [(en, nl, "", "tatoeba") for en, nl in datasets.tatoeba() + datasets.test_set("tatoeba-test")]
    rows += [(en, nl, machine, "mt_idioms") for en, nl, machine in datasets.mt_idioms()]
    for british, american, dutch in _natural_synonyms(files):
        rows.append((choose_variant(british, american), dutch, "", "synonyms"))
    rows += [(english, dutch, "", "idioms") for english, dutch in _natural_idioms(files)]
    return pd.DataFrame(rows, columns=_COLLECTED)


def collect_further() -> pd.DataFrame:
    """The raw pairs that only the large size draws on, as `collect` gives them."""
    rows = [(en, nl, machine, "mt_idioms") for en, nl, machine in datasets.mt_idioms("mt-idioms-larger")]
    for origin, read in ALIGNED_SOURCES.items():
        rows += [(english, dutch, "", origin) for english, dutch in read()]
    return pd.DataFrame(rows, columns=_COLLECTED)


def reserved_sentences(files: Mapping[str, bytes]) -> list[str]:
    """The English sentences that a desk model is tested on."""
    reserved = [english for name in ("flores", "ntrex") for english, _ in datasets.test_set(name)]
    for british, american, _ in _natural_synonyms(files):
        if datasets.held_out(detokenise(british)):
            reserved += [british, american]
    reserved += [english for english, _ in _natural_idioms(files) if datasets.held_out(detokenise(english))]
    for name in files:
        if re.fullmatch(r"systematicity/s_conj/natural/.*_s1_s2\.en", name):
            reserved += [line.partition(", and ")[2] for line in split_lines(files[name], name)]
    return reserved


def _natural_synonyms(files: Mapping[str, bytes]) -> Iterator[tuple[str, ...]]:
    for k in range(len(tested_words(files)[1])):
        stem = f"substitutivity/natural/{k}"
        yield from datasets.aligned(files, f"{stem}-1.en", f"{stem}-2.en", f"{stem}.nl")


def _natural_idioms(files: Mapping[str, bytes]) -> Iterator[tuple[str, ...]]:
    for k in range(len(tested_words(files)[0])):
        stem = f"overgeneralisation/natural/{k}"
        yield from datasets.aligned(files, f"{stem}.en", f"{stem}.nl")


def choose_variant(british: str, american: str) -> str:
    """Keep one spelling. A model that saw both beside one translation would be taught to pass the test."""
    return british if draw(SEED, "variant", fingerprint(british)) < 0.5 else american


def clean(
    pairs: pd.DataFrame,
    reserved: Sequence[str],
    idioms: Sequence[str],
    synonyms: Sequence[tuple[str, str]],
    validation_pairs: int = VALIDATION_PAIRS,
) -> Corpus:
    """Filter `pairs` (`english dutch machine origin`), and keep out the `reserved` English sentences.

    `machine` is OPUS-MT's translation, or empty. Where there is one it replaces the reference: it is
    always aligned, and a small model learns faster from its regular style. A sentence with a test idiom
    keeps its reference, or the model would inherit OPUS-MT's literal translations. So does validation.
    """
    sieve = sift(pairs, reserved, idioms, synonyms)
    sieve.drop("idiom cap", _over_cap(sieve.pairs["idioms"]))

    references = sieve.sides("reference")
    sound = alignment(references) >= MIN_ALIGNMENT
    sound &= [not (lengths_differ(*pair) or is_junk(*pair)) for pair in references]
    valid = sieve.pairs[sound & (sieve.pairs["idioms"].map(len) == 0)].head(validation_pairs)
    sieve.drop("validation", sieve.pairs.index.isin(valid.index))
    return Corpus(
        train=sieve.pairs[_KEPT].reset_index(drop=True),
        valid=valid.assign(dutch=valid["reference"])[_KEPT].reset_index(drop=True),
        steps=pd.DataFrame(sieve.steps, columns=["step", "pairs"]),
    )


def extend(
    corpus: Corpus,
    pairs: pd.DataFrame,
    reserved: Sequence[str],
    idioms: Sequence[str],
    synonyms: Sequence[tuple[str, str]],
) -> Corpus:
    """`corpus`, followed by those of `pairs` that pass as in `clean` and repeat none of its sentences.

    The idiom cap holds for the whole. The `steps` count the new pairs alone.
    """
    earlier = [*corpus.train["english"], *corpus.valid["english"]]
    sieve = sift(pairs, reserved, idioms, synonyms, earlier)
    occurrences = Counter(idiom for found in idioms_in(corpus.train["english"], idioms) for idiom in found)
    sieve.drop("idiom cap", _over_cap(sieve.pairs["idioms"], occurrences))
    return Corpus(
        train=pd.concat([corpus.train, sieve.pairs[_KEPT]], ignore_index=True),
        valid=corpus.valid,
        steps=pd.DataFrame(sieve.steps, columns=["step", "pairs"]),
    )


class Sieve:
    """The `pairs` that are left, and in `steps` how many were left after each filter."""

    def __init__(self, pairs: pd.DataFrame) -> None:
        self.pairs = pairs
        self.steps = [("collected", len(pairs))]

    def drop(self, step: str, mask: Sequence[bool]) -> None:
        self.pairs = self.pairs[~np.asarray(mask, dtype=bool)]
        self.steps.append((step, len(self.pairs)))

    def sides(self, target: str = "dutch") -> list[tuple[str, str]]:
        return list(zip(self.pairs["english"], self.pairs[target], strict=True))


def sift(
    pairs: pd.DataFrame,
    reserved: Sequence[str],
    idioms: Sequence[str],
    synonyms: Sequence[tuple[str, str]],
    earlier: Sequence[str] = (),
) -> Sieve:
    """Shuffle `pairs`, and apply every filter but the idiom cap. Repeats of `earlier` sentences go too.

    The pairs gain the columns `idioms` (those in the English) and `reference` (the human translation).
    """
    respellings = [(fingerprint(american), fingerprint(british)) for british, american in synonyms]

    def key(sentence: str) -> str:
        sentence = fingerprint(sentence)
        for american, british in respellings:
            sentence = sentence.replace(american, british)
        return sentence

    pairs = pairs.assign(**{side: pairs[side].map(detokenise) for side in ("english", "dutch", "machine")})
    pairs["key"] = pairs["english"].map(key)
    order = [draw(SEED, en, nl) for en, nl in zip(pairs["english"], pairs["dutch"], strict=True)]
    pairs = pairs.assign(order=order).sort_values("order", kind="stable", ignore_index=True)
    pairs["idioms"] = idioms_in(pairs["english"], idioms)
    pairs["reference"] = pairs["dutch"]
    pairs["distilled"] = (pairs["machine"] != "") & (pairs["idioms"].map(len) == 0)
    pairs.loc[pairs["distilled"], "dutch"] = pairs["machine"]

    sieve = Sieve(pairs)
    sieve.drop("test sentences", pairs["key"].isin({key(detokenise(sentence)) for sentence in reserved}))
    sieve.drop("adult spam", [is_adult(*pair) for pair in sieve.sides()])
    sieve.drop("junk", [is_junk(*pair) for pair in sieve.sides()])
    trusted = sieve.pairs["origin"].isin(["tatoeba", *ALIGNED_SOURCES]) | sieve.pairs["distilled"]
    doubtful = alignment(sieve.sides()) < MIN_ALIGNMENT
    uneven = np.array([lengths_differ(*pair) for pair in sieve.sides()], dtype=bool)
    sieve.drop("misaligned", (doubtful & ~trusted) | uneven)
    keys = sieve.pairs["key"]
    sieve.drop("duplicates", keys.duplicated() | keys.isin(set(map(key, earlier))))
    sieve.drop("near-duplicates", boilerplate([*earlier, *sieve.pairs["english"]])[len(earlier) :])
    return sieve


def _over_cap(idioms: pd.Series, occurrences: Counter[str] | None = None) -> list[bool]:
    """Whether each pair, given its `idioms`, has one that the pairs before it already show often enough."""
    counts = Counter(occurrences)
    over = []
    for found in idioms:
        is_over = any(counts[idiom] >= IDIOM_CAP for idiom in found)
        if not is_over:
            counts.update(found)
        over.append(is_over)
    return over
