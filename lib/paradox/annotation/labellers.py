"""Each person counts once, with their latest file. The file says whose and of when, or the teacher does."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from paradox.annotation.sheets import Answers, File, read_answers
from paradox.errors import InputError, did_you_mean
from paradox.text.sentences import normalise

LABELS = ["id", "labeller", "labels", "note"]
_NOBODYS = re.compile(r"(?i)^(sheet|labels)$|\bcopy\b|\W\d+\)?$")  # names that a program gives a file
_REMEDY = "Give the latest file alone with --replace, or another person's alone with --name."

logger = logging.getLogger(__name__)


@dataclass
class Labelled:
    """A sample, and its labels so far."""

    pairs: pd.DataFrame  # pairs.tsv joined with key.tsv
    labels: pd.DataFrame  # `LABELS`, a row for each pair and labeller
    # For each `File.key` so far: `signed`, `exported`, its `labeller`, and if it `waits` for the teacher.
    seen: dict[str, dict[str, Any]] = field(default_factory=dict)
    refusals: list[str] = field(default_factory=list)

    def answers(self, labeller: str) -> Answers:
        """Return what counts now as one labeller's."""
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
        for record in self._records(old).values():
            record["labeller"] = new

    def add(self, paths: Sequence[Path], names: Sequence[str] = (), replace: bool = False) -> None:
        """Take each labeller's latest file. One that cannot be taken leaves a refusal, and stops no other."""
        tests, alone = dict(zip(self.pairs["id"], self.pairs["test"], strict=True)), len(paths) == 1
        handed_in: dict[str, list[File]] = {}
        for path, name in zip(paths, names or [""] * len(paths), strict=True):
            try:
                for file in read_answers(path, tests, is_one_persons=bool(name)):
                    whose = self._named(file, name) if name else self._whose(file, alone)
                    handed_in.setdefault(self._spelt(whose, *handed_in), []).append(file)
            except InputError as refusal:
                if not path.name.startswith(("~$", ".~lock.")):  # kept beside a sheet while it is open
                    self.refusals.append(str(refusal))
        for file in handed_in.pop("", []):
            logger.warning("%s does not count: its labeller was removed. Give it alone to undo.", file.path)
        for labeller, files in handed_in.items():
            self._take_latest(labeller, files, replace, alone)
        first: dict[Answers, str] = {}
        for name in self.labels["labeller"].unique():
            if (twin := first.setdefault(self.answers(name), name)) != name:
                logger.warning("%s and %s gave the very same labels. Is one a copy? --remove it.", twin, name)

    def _named(self, file: File, name: str) -> str:
        """Take the teacher's word. A file that counts under another name moves to this one."""
        old = self.seen.get(file.key, {}).get("labeller") or self._spelt(file.signed or file.path.stem)
        if old != self._spelt(name) and self.answers(old) == file.answers:
            logger.warning("%s was imported before as %s, who is now called %s.", file.path, old, name)
            self.labels = self.labels[self.labels["labeller"] != old]
        return name

    def _whose(self, file: File, alone: bool) -> str:
        """Return a file's labeller, or nothing if the teacher has removed them."""
        if (record := self.seen.get(file.key)) and (record["labeller"] or not alone):
            return str(record["labeller"])
        if not file.signed:
            unsigned = f"{file.path} has no name under labeller"
            if not alone or _NOBODYS.search(file.path.stem):
                raise InputError(f"{unsigned}. Write one there, or give the file alone with --name.")
            logger.warning("%s, and counts as %s.", unsigned, file.path.stem)
            return file.path.stem
        alike = [each for each in self.seen.values() if each["signed"].casefold() == file.signed.casefold()]
        if len(people := sorted({each["labeller"] for each in alike} - {""})) > 1:
            raise InputError(f"{file.path} may be from {' or '.join(people)}. Give it alone with --name.")
        return str(people[0]) if people else file.signed

    def _take_latest(self, labeller: str, files: list[File], replace: bool, alone: bool) -> None:
        """Of the new files take the one that was exported last, or that the teacher chose. Else ask."""
        stored, records = self.answers(labeller), self._records(labeller)
        settled = {key: each["exported"] for key, each in records.items() if stored and not each["waits"]}
        new = [file for file in files if file.key not in settled]
        before = list(settled.values()) or ([""] if stored else [])  # labels of no known file have no time
        if replace and alone:
            new = files
        elif new and all(times := before + [file.exported for file in new]):
            new = [file for file in new if file.exported == max(times)]
            replace = replace or max(times) not in before
        rivals = {file.answers: file.path for file in new if file.answers != stored}
        is_unclear = len(rivals) > 1 or bool(rivals and stored and not replace)
        for file in files:
            record = {"signed": file.signed, "exported": file.exported, "labeller": labeller}
            self.seen[file.key] = {**record, "waits": is_unclear and file.key not in settled}
        if is_unclear:
            cause = f"{labeller} has also handed in other labels, and nothing says which are the latest"
            self.refusals += [f"{path}: {cause}. {_REMEDY}" for path in rivals.values()]
            return
        for earlier in records.values():
            earlier["waits"] = earlier["waits"] and not replace
        if rivals:
            self._store(labeller, *rivals.popitem())
        for path in (file.path for file in files if file.answers != self.answers(labeller)):
            logger.warning("%s does not count: %s has later labels. Not so? %s", path, labeller, _REMEDY)

    def _store(self, labeller: str, answers: Answers, path: Path) -> None:
        if lost := len(self.answers(labeller) - answers):
            logger.warning("%s replaces %s's labels, and changes or clears %d.", path, labeller, lost)
        rows = pd.DataFrame(list(answers), columns=["id", "labels", "note"]).assign(labeller=labeller)
        others = self.labels[self.labels["labeller"] != labeller]
        self.labels = pd.concat([others, self.pairs[["id"]].merge(rows)], ignore_index=True)

    def _records(self, labeller: str) -> dict[str, dict[str, Any]]:
        return {key: record for key, record in self.seen.items() if record["labeller"] == labeller}

    def _spelt(self, name: str, *others: str) -> str:
        """Return the spelling that a name already has, apart from capitals, or else the name."""
        name, known = normalise(name), [*map(str, self.labels["labeller"].unique()), *others]
        alike = (each for each in known if each.casefold() == name.casefold())
        return name if name in known else next(alike, name)
