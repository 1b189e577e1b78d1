"""`paradox score`: judge translations that were made elsewhere."""

import re
from collections.abc import Sequence
from pathlib import Path

from paradox.errors import InputError
from paradox.evaluation.judging import evaluation_of, judge_and_count
from paradox.evaluation.result import Evaluation, check_names, combine
from paradox.scoring.rules import check_rules
from paradox.suites.suite import read
from paradox.text.encodings import recoded
from paradox.text.files import lines_of, read_bytes, read_lines
from paradox.text.translations import translations_in

_WESTERN = re.compile("af|ca|da|de|es|eu|fi|fr|ga|gl|is|it|nb|nl|no|pt|sv")
_NOT_WESTERN = re.compile("[^\x00-\x7fÀ-ÖØ-öø-ÿŒœ«»€–—…„“”’\xa0]|(?<=[a-z])[«»–—…„“”](?=[a-z])")
_GUESS = "the file was read as Windows-1252, which does not seem to fit it: give its --encoding"


def score(
    folder: Path, files: Sequence[Path], names: Sequence[str] = (), rules: str = "audited", encoding: str = ""
) -> Evaluation:
    """Evaluate `files`, each of which translates the source.txt in `folder` line by line."""
    check_rules(rules)
    if names and len(names) != len(files):
        raise InputError(f"Got {len(names)} names for {len(files)} files. Give one --name a file, or none.")
    stems = [file.stem for file in files]
    names = names or (stems if len(set(stems)) == len(stems) else [str(file) for file in files])
    check_names(names)
    suite = read(folder)
    source, english = folder / "source.txt", suite.lines()
    if source.exists() and read_lines(source) != english:
        raise InputError(f"{source} has changed since it was exported. Export it again, and translate that.")
    # An export of format 1 has no controls, and its translations must serve for a new export of that suite.
    outputs, warnings = [], []
    for file in files:
        data, is_guess = recoded(read_bytes(file), file, True, encoding)
        outputs.append(translations_in(lines_of(data, file), file, english, source, len(suite.controls)))
        unfit = is_guess and (
            not _WESTERN.fullmatch(suite.language.code) or _NOT_WESTERN.search(data.decode())
        )
        warnings.append(_GUESS if unfit else "")
    done = []
    for name, file, lines, warning in zip(names, files, outputs, warnings, strict=True):
        judged, removed = judge_and_count(suite, dict(zip(english, lines, strict=False)), rules, name)
        about = {"name": name, "kind": "file", "file": str(file), "held_out_only": False, "removed": removed}
        done.append(evaluation_of(judged, suite, rules, about, warning))
    return combine(done)
