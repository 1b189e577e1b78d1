"""A bilingual grammar small enough to learn in seconds: the training chapter's live example."""

from random import Random

import pandas as pd

from paradox.training.corpus import Corpus

# Each rule pairs an English side with a Dutch one. A symbol expands alike on both; a digit tells two apart.
GRAMMAR = {
    "S": [
        ("NP1 V NP2", "NP1 V NP2"),
        ("today NP1 V NP2", "vandaag V NP1 NP2"),  # the verb comes second in a Dutch main clause
        ("NP1 thinks that NP2 V NP3", "NP1 denkt dat NP2 NP3 V"),  # and last in a subordinate one
    ],
    "NP": [
        ("the COMMON", "de COMMON"),
        ("the NEUTER", "het NEUTER"),
        ("the A COMMON", "de A COMMON"),
        ("the A NEUTER", "het A NEUTER"),
    ],
    "COMMON": [("dog", "hond"), ("cat", "kat"), ("cow", "koe"), ("fox", "vos"), ("goat", "geit")],
    "NEUTER": [("horse", "paard"), ("sheep", "schaap"), ("rabbit", "konijn"), ("pig", "varken")],
    "A": [("big", "grote"), ("small", "kleine"), ("old", "oude"), ("white", "witte")],
    "V": [("sees", "ziet"), ("hears", "hoort"), ("bites", "bijt"), ("finds", "vindt"), ("follows", "volgt")],
}
# Three of the grammar's phrases are also English idioms. Each has its Dutch word by word, and its meaning.
IDIOMS = {
    "big dog": ("grote hond", "baas"),  # boss
    "old goat": ("oude geit", "brompot"),  # grumbler
    "old fox": ("oude vos", "slimmerik"),  # sly person
}


def toy_corpus(seed: int = 1, train: int = 4000, valid: int = 200) -> Corpus:
    """Generate distinct pairs, so that no validation sentence is trained on."""
    random = Random(seed)
    pairs: dict[str, str] = {}
    while len(pairs) < train + valid:
        english, dutch = (f"{side.capitalize()}." for side in _expand("S", random))
        pairs[english] = dutch
    rows = random.sample(list(pairs.items()), len(pairs))
    table = pd.DataFrame(rows, columns=["english", "dutch"]).assign(origin="toy")
    return Corpus(
        table.iloc[valid:], table.iloc[:valid], pd.DataFrame({"step": ["generated"], "pairs": len(table)})
    )


def with_idioms(pairs: pd.DataFrame, occurrences: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Make each of the `IDIOMS` a rare exception, which only so many pairs show.

    Returns the pairs to train on, and the other pairs that have one idiom, with that `idiom`.
    """
    found = pairs["english"].str.findall("|".join(IDIOMS))
    idiomatic = pairs[found.str.len() == 1].assign(idiom=found.str[0])
    idiomatic["dutch"] = [row.dutch.replace(*IDIOMS[row.idiom]) for row in idiomatic.itertuples()]
    is_shown = idiomatic.groupby("idiom").cumcount() < occurrences
    train = pd.concat([pairs[found.str.len() == 0], idiomatic[is_shown].drop(columns="idiom")])
    return train.sort_index(), idiomatic[~is_shown]


def _expand(symbol: str, random: Random) -> tuple[str, str]:
    english, dutch = (side.split() for side in random.choice(GRAMMAR[symbol.rstrip("123")]))
    parts = {word: _expand(word, random) for word in english if word.isupper()}
    return (
        " ".join(parts[word][0] if word in parts else word for word in english),
        " ".join(parts[word][1] if word in parts else word for word in dutch),
    )
