"""`paradox score`: judge translations that were made elsewhere."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from paradox.errors import InputError
from paradox.evaluation.judging import evaluation_of, judge_and_count
from paradox.evaluation.quality import sample_quality
from paradox.evaluation.result import Evaluation, combine, names_or
from paradox.scoring.rules import check_rules
from paradox.suites.suite import read
from paradox.text.files import read_lines
from paradox.text.translations import read_translations


def score(
    folder: Path, files: Sequence[Path], names: Sequence[str] = (), rules: str = "audited"
) -> Evaluation:
    """Evaluate `files`, each of which translates the source.txt in `folder` line by line."""
    check_rules(rules)
    stems = [file.stem for file in files]
    names = names_or(stems if len(set(stems)) == len(stems) else list(map(str, files)), names)
    suite = read(folder)
    source, english = folder / "source.txt", suite.lines()
    if source.is_file() and not _holds(source, english):
        raise InputError(f"{source} has changed since it was exported. Export it again, and translate that.")
    # An export of format 1 has no controls, and its translations must serve for a new export of that suite.
    outputs = [read_translations(file, english, source, len(suite.controls)) for file in files]
    done = []
    for name, file, lines in zip(names, files, outputs, strict=True):
        translations = dict(zip(english, lines, strict=False))
        judged, removed = judge_and_count(suite, translations, rules, name)
        about = {"name": name, "kind": "file", "file": str(file), "held_out_only": False, "removed": removed}
        if suite.references:
            own = [translations[source] for source, _ in suite.references]
            about["quality"] = sample_quality(suite.references, own, is_own=True)
        done.append(evaluation_of(judged, suite, rules, about, ""))
    return combine(done)


def _holds(path: Path, lines: list[str]) -> bool:
    """Whether the file has these lines. As a rule it is as it was written, which is far quicker to see."""
    with path.open("rb") as file:
        is_untouched = all(found == f"{line}\n".encode() for found, line in zip_longest(file, lines))
    return is_untouched or read_lines(path) == lines
