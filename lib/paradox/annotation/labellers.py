"""Each person counts once, with their latest file.

A name does not tell two people apart, so the page gives each labeller a random mark. An export replaces an
earlier one with the same mark. No other file replaces any labels, unless the teacher chooses it.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from paradox.annotation.sheets import Answers, File, read_answers
from paradox.errors import InputError, did_you_mean
from paradox.text.sentences import normalise

LABELS = ["id", "labeller", "labels", "note"]
_REMEDY = "Give the latest file alone with --replace, or another person's alone with --name."

logger = logging.getLogger(__name__)


@dataclass
class Labelled:
    """A sample, and its labels so far."""

    pairs: pd.DataFrame  # pairs.tsv joined with key.tsv
    labels: pd.DataFrame  # `LABELS`, with one row for each pair and labeller
    # A record for each `File.key` so far. It has the name that was `signed`, the latest time `exported`,
    # the `labeller` that it belongs to, and whether it `waits` for the teacher to decide.
    seen: dict[str, dict[str, Any]] = field(default_factory=dict)
    glosses: Mapping[str, str] = field(default_factory=dict)  # the English for the translations' words
    refusals: list[str] = field(default_factory=list)

    def answers(self, labeller: str) -> Answers:
        """Return the labels that count now for one labeller."""
        own = self.labels[self.labels["labeller"] == labeller]
        return frozenset(zip(own["id"], own["labels"], own["note"], strict=True))

    def rename(self, old: str, new: str) -> None:
        """Give a labeller another name, or that of someone who agrees. An empty name removes them."""
        known = list(self.labels["labeller"].unique())
        if (old := self._spelt(old)) not in known:
            hint = did_you_mean(old, known)
            raise InputError(f"Nobody is called {old!r}.{hint} There are: {', '.join(known)}.")
        new = normalise(new) if self._spelt(new) == old else self._spelt(new)
        labels = self.labels.replace({"labeller": {old: new}}).query("labeller != ''").drop_duplicates()
        if labels.duplicated(["id", "labeller"]).any():
            raise InputError(f"{old} and {new} have labelled a pair differently. Remove one of them.")
        self.labels = labels
        for record in self._records(old):
            record["labeller"] = new

    def add(self, paths: Sequence[Path], names: Sequence[str] = (), replace: bool = False) -> None:
        """Take the files one by one. A file that cannot be taken leaves a refusal, and stops no other."""
        tests, alone = dict(zip(self.pairs["id"], self.pairs["test"], strict=True)), len(paths) == 1
        for path, name in zip(paths, names or [""] * len(paths), strict=True):
            try:
                for file in read_answers(path, tests, is_one_persons=bool(name)):
                    self._take(file, self._spelt(name or self._whose(file)), is_chosen=replace and alone)
            except InputError as refusal:
                self.refusals.append(str(refusal))

    def _whose(self, file: File) -> str:
        """Return a file's labeller, or nothing if the teacher has removed them."""
        if file.key in self.seen:
            return str(self.seen[file.key]["labeller"])
        if not file.signed:
            raise InputError(f"{file.path} has no name under labeller. Add it, or give the file a --name.")
        alike = [each for each in self.seen.values() if each["signed"].casefold() == file.signed.casefold()]
        if not file.is_marked:  # Only the name says whose it is.
            if len(people := sorted({each["labeller"] for each in alike} - {""})) > 1:
                raise InputError(f"{file.path} may be from {' or '.join(people)}. Give it alone with --name.")
            return str(people[0]) if people else file.signed
        if not self.answers(self._spelt(file.signed)):
            return file.signed
        name = f"{file.signed} ({len(alike) + 1})"  # A new mark is a new person, whose name is taken.
        cause = f"labels from another browser or a sheet are also signed {file.signed}"
        logger.warning("%s counts as %s: %s. One person? Use --name and --replace.", file.path, name, cause)
        return name

    def _take(self, file: File, labeller: str, is_chosen: bool) -> None:
        """Store a file that is its labeller's latest, pass over an older one, and refuse one in doubt."""
        new = {"signed": file.signed, "exported": file.exported, "labeller": labeller, "waits": True}
        record, stored = self.seen.setdefault(file.key, new), self.answers(labeller)
        is_known = record["labeller"] == labeller and not record["waits"]
        is_later = is_known and file.exported > record["exported"]
        if not labeller:
            logger.warning("%s does not count: its labeller was removed. To undo, use --name.", file.path)
        elif is_chosen or not stored or stored == file.answers or is_later:
            self._store(file, labeller, former=record["labeller"])
            record.update(labeller=labeller, exported=max(file.exported, record["exported"]), waits=False)
            for rival in self._records(labeller) if is_chosen else []:
                rival["waits"] = False  # To choose one file is also to decide against the others.
        elif is_known:
            cause = "is older, or was edited after its export" if file.is_marked else "is not the chosen file"
            logger.warning("%s does not count for %s: it %s. %s", file.path, labeller, cause, _REMEDY)
        else:
            cause = f"{labeller} has other labels, and no mark shows that these are the same person's"
            self.refusals.append(f"{file.path}: {cause}. {_REMEDY}")

    def _store(self, file: File, labeller: str, former: str) -> None:
        """Make the file's labels the labeller's. If they count under a `former` name, they move."""
        if lost := len(self.answers(labeller) - file.answers):
            logger.warning("%s replaces %s's labels, and changes or clears %d.", file.path, labeller, lost)
        replaced = [labeller, former] if self.answers(former) == file.answers else [labeller]
        others = self.labels[~self.labels["labeller"].isin(replaced)]
        rows = pd.DataFrame(list(file.answers), columns=["id", "labels", "note"]).assign(labeller=labeller)
        self.labels = pd.concat([others, self.pairs[["id"]].merge(rows)], ignore_index=True)

    def _records(self, labeller: str) -> list[dict[str, Any]]:
        return [record for record in self.seen.values() if record["labeller"] == labeller]

    def _spelt(self, name: str) -> str:
        """Return the spelling that a name already has, apart from capitals, or else the name."""
        name, known = normalise(name), list(map(str, self.labels["labeller"].unique()))
        alike = (each for each in known if each.casefold() == name.casefold())
        return name if name in known else next(alike, name)
