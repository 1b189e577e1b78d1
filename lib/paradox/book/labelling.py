"""What the chapter on the manual analysis needs: a class's own labels, and an example of each category."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from paradox import InputError, languages
from paradox.annotation import folder, taxonomy
from paradox.annotation.folder import Labelled
from paradox.book import tables
from paradox.findings import causes


def own_labels(sample: str | None, labels: str | Sequence[str] | None) -> Labelled | None:
    """Read the labels in the folder `sample` and in the files `labels`, if any. Nothing is written."""
    files = [Path(each) for each in ([labels] if isinstance(labels, str) else labels or []) if each]
    if not (sample or files):
        return None
    book = causes.load()
    unlabelled = Labelled(book.pairs, book.labels.head(0), glosses=book.glosses)
    found = folder.read(Path(sample)) if sample else unlabelled
    found.add(files)
    if found.refusals and found.labels.empty:
        raise InputError("\n".join(found.refusals))
    return found if len(found.labels) else None


def example(name: str, samples: Mapping[str, Labelled]) -> tables.Html:
    """Show a short, well-glossed pair with just that label, from the first language that has one."""
    for code, sample in samples.items():
        pairs, glosses = sample.pairs.merge(sample.labels), languages.load(code).glosses
        if len(pairs := pairs[pairs["labels"] == name]):
            words = (pairs["translation"] + " " + pairs["variant_translation"]).str.split()
            changed = words.map(lambda row: sum(row.count(word) % 2 for word in set(row)))
            pair = pairs.loc[(tables.unglossed(pairs, glosses) + changed / 2 + words.map(len) / 8).idxmin()]
            both = [(pair["source"], pair["translation"]), (pair["variant"], pair["variant_translation"])]
            return tables.glossed(both, glosses, f"Recorded: a model-labelled pair from {pair['system']}.")
    guides = taxonomy.CATEGORIES[name].example
    return tables.glossed([], {}, f"No pair has only this label. The guide's example is {guides}.")
