"""Does `carried` pass right translations, and fail planted faults? This is a part of the `damage` benchmark.

    python -m benchmarks.carried

A script makes each edit in a sentence and in its translation, and then plants one fault. It shares no code
with the rule. The translations are human ones: NTREX's news in Dutch and German, and Dutch biographies and
support chats. WMT24's references are not among our sources, so the Spanish and Czech are those of two of its
best systems. The rule was written on FLORES, and fixed once on what it called lost in WMT24. It was fitted
to none of the human translations here.

The aims are that at most 2% of each kind of fault pass, and that of right translations with a changed number,
at most 1% are called lost and at least 70% pass.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import NamedTuple

import pandas as pd

from benchmarks.measuring import save
from paradox.io import datasets
from paradox.languages import Language
from paradox.scoring import rules
from paradox.suites import edits
from paradox.suites.suite import Item, item_table
from paradox.text.sentences import normalise

SYSTEMS, DOMAINS = ("GPT-4", "Claude-3.5"), ("news", "social", "speech", "literary")  # of WMT24
NOT = {"nl": "niet", "de": "nicht", "es": "no"}
OTHER_NAMES = ("Willem", "Femke", "Joost", "Sanne", "Kupfer", "Ruud", "Gijs", "Lotte")
MILLION = r"(?i)(?<=\d)[ -]?(?:miljoen|millionen|million|millones|milion\w*)\b"
BILLION = {"nl": " miljard", "de": " Milliarden", "es": " mil millones", "cs": " miliard"}
PLACEHOLDERS = [(" {days}", " Tages"), (" <b>OK</b>", " b>OK/b>"), (" %1$s", "")]  # whole, and damaged
Corpus = tuple[str, str, Iterable[tuple[str, ...]]]  # its name, its language, and (English, translation)


class Pair(NamedTuple):
    """An edit, with right translations of both halves. `old` and `new` are what differs in those."""

    edit: str
    language: str
    source: str
    variant: str
    translation: str
    variant_translation: str
    old: str = ""
    new: str = ""

    def changed(self, change: Callable[[str], str]) -> "Pair":
        """Change both translations."""
        first, second = change(self.translation), change(self.variant_translation)
        return self._replace(translation=first, variant_translation=second)

    def with_edit_as(self, old: str, new: str) -> "Pair":
        """Write the edited part in another way."""
        return self._replace(
            translation=_whole(self.old).sub(old, self.translation),
            variant_translation=_whole(self.new).sub(new, self.variant_translation),
        )


def _whole(text: str) -> re.Pattern[str]:
    """Return a pattern for a whole number or name, and not for a part of a longer one."""
    return re.compile(rf"(?<!\w)(?<!\d[.,:]){re.escape(text)}(?![.,:]?\d)" + r"\b" * text.isalpha())


def right_pairs(english: str, translation: str, language: str) -> Iterator[Pair]:
    """Yield each edit of a sentence that a script can repeat in its translation."""
    for edit, change, part in (("number", edits.number, r"\d+(?:[.,]\d+)*"), ("name", edits.name, r"\w+")):
        variant = change(english, Random(english)) or english
        parts = zip(re.findall(part, english), re.findall(part, variant), strict=True)
        if differing := next((each for each in parts if each[0] != each[1]), None):
            old, new = (re.sub("[.,]", "", each) for each in differing)
            written = "[., \xa0]?".join(old) if edit == "number" else old
            pattern = rf"(?<!\w)(?<!\d[.,:]){written}(?![.,:]?\d)" + r"\b" * (edit == "name")
            found = re.findall(pattern, translation)
            if len(found) == 1:
                if edit == "number":  # with the translator's own marks between its digits
                    new = re.sub(r"\d", "{}", found[0]).format(*new)
                after = _whole(found[0]).sub(new, translation)
                yield Pair(edit, language, english, variant, translation, after, found[0], new)
    variant = edits.negation(english, Random(english)) or english
    if len(variant) < len(english) and language in NOT:
        positive, count = re.subn(rf" {NOT[language]}\b", "", translation)
        if count == 1:
            yield Pair("negation", language, english, variant, translation, positive)


def _other_number(pair: Pair) -> str | None:
    """Return another whole number that the sentence and its translation each have once."""
    numbers = (each for each in re.findall(r"\d+", pair.source) if each not in (pair.old, pair.new))
    texts = (pair.source, pair.variant, pair.translation)
    once = (each for each in numbers if all(len(_whole(each).findall(text)) == 1 for text in texts))
    return next(once, None)


def faults(pair: Pair) -> Iterator[tuple[str, Pair]]:
    """Yield each kind of fault that can be planted in a pair."""
    if pair.edit == "negation":
        reworded = re.sub(r"\b(\w{6,})\b", lambda word: word[0][::-1], pair.variant_translation, count=1)
        yield "negation deleted", pair._replace(translation=reworded)
        swapped = pair._replace(translation=pair.variant_translation, variant_translation=pair.translation)
        yield "negation inverted", swapped
        return
    if pair.edit == "name":
        yield "name replaced", pair.with_edit_as(*Random(pair.source).sample(OTHER_NAMES, 2))
        return
    if pair.old.isdecimal():
        mark = " " if pair.language == "cs" else "."
        yield "number times 1,000", pair.with_edit_as(f"{pair.old}{mark}000", f"{pair.new}{mark}000")
        yield "number as decimals", pair.with_edit_as(f"0,{pair.old}", f"0,{pair.new}")
        source = re.sub(rf"(?<= ){pair.old}\b", f"-{pair.old}", pair.source)
        variant = re.sub(rf"(?<= ){pair.new}\b", f"-{pair.new}", pair.variant)
        if source != pair.source:
            yield "minus sign lost", pair._replace(source=source, variant=variant)
    yield "number doubled", pair.with_edit_as(pair.old, f"{pair.new} {pair.new}")
    yield "scale word changed", pair.changed(lambda text: re.sub(MILLION, BILLION[pair.language], text))
    yield "scale word lost", pair.changed(lambda text: re.sub(MILLION, "", text))
    if re.search(r"[$£]\d", pair.source):
        currency = r"(?i)[$£]|\b(?:d[oó]ll?ar\w*|pond\b|pfund\b|libr\w+|liber\b|USD|GBP)"
        yield "currency changed", pair.changed(lambda text: re.sub(currency, "€", text))
    if other := _other_number(pair):
        yield "other number changed", pair.changed(lambda text: _whole(other).sub(str(int(other) + 47), text))
        without = _whole(other).sub("", pair.variant_translation)
        yield "other number gone", pair._replace(variant_translation=without)
    whole, damaged = Random(pair.source).choice(PLACEHOLDERS)
    marked = pair._replace(source=pair.source + whole, variant=pair.variant + whole)
    yield "placeholder damaged", marked.changed(lambda text: text + damaged)


def verdict(pair: Pair) -> str:
    """Return `passed`, `lost` or `left out`."""
    items = item_table([Item("carried", pair.edit, "own", "1", "", 1, pair.source, pair.variant)])
    translations = {pair.source: pair.translation, pair.variant: pair.variant_translation}
    value = rules.verdicts(items, translations, Language(pair.language), "audited")["value"].iloc[0]
    if pd.isna(value):
        return "left out"
    return "passed" if value else "lost"


def corpora() -> Iterator[Corpus]:
    """Yield the texts that the benchmark uses."""
    for code in ("nl", "de"):
        yield f"NTREX, human, {code}", code, datasets.test_set("ntrex", code)
    yield "biographies, human, nl", "nl", datasets.biographies()
    yield "chats, human, nl", "nl", dict.fromkeys(datasets.chat())
    for code in ("es", "cs"):
        for system in SYSTEMS:
            yield f"WMT24, systems, {code}", code, [line[1:] for line in wmt24(code, system)]


def wmt24(code: str, system: str) -> list[tuple[str, ...]]:
    """Return (domain, source, output) for each line of WMT24's general test set."""
    names = [f"wmt24-{code}-{part}" for part in ("documents", "sources", f"output-{system}")]
    rows = zip(*map(datasets.text_lines, names), strict=True)
    lines = [(document.split("\t")[0], source, output) for document, source, output in rows]
    return [line for line in lines if line[0] in DOMAINS]


def measure(texts: Iterable[Corpus]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the shares of each verdict, for the right translations and for the faults."""
    right, wrong = [], []
    for name, language, lines in texts:
        for english, translation in lines:
            for pair in right_pairs(normalise(english), normalise(translation), language):
                right.append((f"{pair.edit}: {name}", verdict(pair)))
                wrong += [(kind, verdict(faulty)) for kind, faulty in faults(pair) if faulty != pair]
    return _shares(right, "right translations"), _shares(wrong, "planted fault")


def _shares(rows: list[tuple[str, str]], heading: str) -> pd.DataFrame:
    counts = pd.crosstab(*map(pd.Series, zip(*rows, strict=True)))
    counts = counts.reindex(columns=["passed", "lost", "left out"], fill_value=0)
    table = counts.div(counts.sum(axis=1), axis=0).rename_axis(index=heading, columns=None)
    table.insert(0, "pairs", counts.sum(axis=1))
    return table.reset_index()


def main() -> None:
    right, wrong = measure(corpora())
    save("carried", right)
    save("faults", wrong)


if __name__ == "__main__":
    main()
