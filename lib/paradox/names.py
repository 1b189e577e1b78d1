"""The names that the files use for tests and edits, and what a reader sees in their place."""

TESTS = ("systematicity", "substitutivity", "idioms")  # the paper's
OWN = "own"  # the test, and the kind of data, of the user's own pairs
USAGE = "usage"  # the test of the suite magpie
EDITS = ("number", "name", "spelling", "negation", "neighbour")  # of the user's own text
EDITS_OF = {  # each test of that text
    "carried": ("number", "name", "negation", "neighbour"),
    "steady": ("number", "name", "spelling", "neighbour"),
}
ALL_TESTS = (*TESTS, OWN, USAGE, *EDITS_OF)
DATA = ("synthetic", "semi_natural", "natural", "unsupportive")
QUALITY = "quality"  # the kind of data of the edits that `--quality` adds

COLOURS = ["#0173b2", "#d55e00", "#029e73", "#cc78bc", "#de8f05", "#56b4e9", "#ca9161"]  # colour-blind safe
GREYS = ["#b5b5b5", "#7d7d7d", "#2e2e2e"]  # the paper's three sizes

LABELS = {
    "np": "NP → NP′",
    "vp": "VP → VP′",
    "s1_prime": "S1 → S1′",
    "s3": "S1 → S3",
    "sentence": "whole sentence",
    "synonym": "synonym only",
    "literal_known": "literal, keyword known",
    "figurative": "figurative use",
    "literal_use": "literal use",
    "semi_natural": "semi-natural",
    "source_ambiguity": "source ambiguity",
    "target_error": "target error",
    "synonym_untranslated": "synonym untranslated",
    "synonym_omitted": "synonym omitted",
    "synonym_mistranslated": "synonym mistranslated",
    "synonym_different": "synonym different",
}


def label(name: object) -> str:
    """Return what a reader sees for a name in the files."""
    return LABELS.get(str(name), str(name))


def pairs_label(pairs: int) -> str:
    """Name a training set by its number of sentence pairs, as 174k, 1.1M or 69M."""
    if pairs < 1e3:
        return str(pairs)
    if pairs < 1e6:
        return f"{pairs / 1e3:.0f}k"
    return f"{float(f'{pairs / 1e6:.2g}'):g}M"
