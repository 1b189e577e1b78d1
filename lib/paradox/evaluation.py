"""The whole path of a test: load, translate, clean, score and summarise. Start reading at `run`."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from paradox.errors import RULE_SETS, TEXT, WHOLE, InputError
from paradox.io.files import read_lines
from paradox.io.translations import read_translations
from paradox.languages import Language
from paradox.names import EDITS, TESTS
from paradox.results.judging import clean, evaluation_of, with_verdicts
from paradox.results.margins import with_margins
from paradox.results.noise import SENTENCES, noise_floor
from paradox.results.quality import flores_sample, sample_quality, with_edits
from paradox.results.result import Evaluation, combine
from paradox.scoring import rules as scoring
from paradox.suites import load_suite
from paradox.suites.suite import Suite, read, sentences
from paradox.systems import SystemLike, load_system
from paradox.systems.cache import translate
from paradox.systems.runs import named, names_or
from paradox.systems.system import System


def evaluate(
    system: SystemLike | Sequence[SystemLike],
    suite: str | Path | pd.DataFrame | Suite = "generated",
    language: str | Path | None = None,
    size: int | str | None = None,
    seed: int = 1,
    rules: str = "audited",
    *,
    tests: Sequence[str] = TESTS,
    slots: Mapping[str, Iterable[str]] | None = None,
    text: str | Path | None = None,
    edits: Sequence[str] = EDITS,
    references: str | Path | None = None,
    source_language: str = "en",
    beam: int = 5,
    device: str = "auto",
    prompt: str | None = None,
    trust_checkpoint: bool = False,
    fast: bool = False,
    workers: int = 4,
    timeout: int | None = None,
    cache: bool = True,
    cache_key: str | None = None,
    noise: int = SENTENCES,
    quality: bool = False,
    explain: bool = False,
    encoding: str = "",
) -> Evaluation:
    """Test one translation system or several, as `paradox run` does.

    It loads the suite and the systems, translates, and then calls `judge` and `summarise`.
    The arguments that are not listed here are those of `load_suite` and `load_system`.

    Args:
        system: What `load_system` takes, or a list of those.
        suite: What `load_suite` takes, or a `Suite` that it made.
        rules: `audited`, or `paper`, with the quirks that made the published numbers.
        cache: Whether to read and keep translations on disk.
        cache_key: The version of a function, command or server. Without one, only models are cached.
        noise: How many sentences to translate a second time, for the noise floor.
        quality: Whether to add chrF and `carried` on a sample of FLORES, which is downloaded once.
        explain: Whether to add each failing pair's margins to the items.

    Returns:
        An `Evaluation`.

    Example:
        >>> result = paradox.evaluate("desk-large", size=1, tests=["systematicity"])
        >>> list(result.summary["condition"])
        ['np', 'vp', 's1_prime', 's3']
        >>> result.write("out/first")
    """
    RULE_SETS.check(rules=rules)
    if not isinstance(suite, Suite):
        own: dict[str, Any] = {"slots": slots, "text": text, "edits": edits, "references": references}
        own |= {"source_language": source_language, "encoding": encoding}
        suite = load_suite(suite, language, size, seed, tests, **own)
    given: Sequence[Any] = system if isinstance(system, list | tuple) else [system]
    options: dict[str, Any] = {"prompt": prompt, "trust_checkpoint": trust_checkpoint, "fast": fast}
    options |= {"workers": workers, "timeout": timeout, "source_language": suite.source_language}
    chosen = named([load_system(each, suite.language.code, beam, device, **options) for each in given])
    settings: dict[str, Any] = {"cache": cache, "cache_key": cache_key, "noise": noise, "quality": quality}
    return combine([run(each, suite, rules, explain=explain, **settings) for each in chosen])


def run(
    system: System,
    suite: Suite,
    rules: str,
    *,
    cache: bool = True,
    cache_key: str | None = None,
    noise: int = 0,
    quality: bool = False,
    explain: bool = False,
) -> Evaluation:
    """Test one system on a suite. The options are those of `evaluate`."""
    TEXT.or_none().check(cache_key=cache_key)
    WHOLE.check(noise=noise)

    # 1. Choose the items, and the sentences with references on which quality is measured.
    sample = suite.references or (flores_sample(suite) if quality else [])
    tested = with_edits(suite, sample) if quality else suite
    items = testable(system, tested)

    # 2. Translate each sentence once.
    english = list(dict.fromkeys(sentences(items) + _controls(suite, rules)))
    outputs = dict(zip(english, translate(system, english, cache_key, keep=cache), strict=True))

    # 3. Remove what is no part of a translation.
    cleaned = clean(outputs)

    # 4. Give each item its verdict.
    judged = with_verdicts(items, tested, cleaned, rules, system.name)
    if explain:
        judged = with_margins(judged, system, suite.language, rules)

    # 5. Measure the system itself: how well it repeats its translations, and how good they are.
    floor = {}
    if noise and system.can_repeat:
        floor = noise_floor(system, cleaned.translations, noise, suite.seed)
    about = {"name": system.name, **system.settings, **system.observed}
    about |= {"held_out_only": system.desk_trained, "removed": cleaned.removed}
    if floor:
        about["noise_floor"] = floor
    if sample:
        lacking = [source for source in dict.fromkeys(each for each, _ in sample) if source not in outputs]
        outputs |= zip(lacking, translate(system, lacking, cache_key, keep=cache), strict=True)
        own = [outputs[source] for source, _ in sample]
        about["quality"] = sample_quality(sample, own, is_own=bool(suite.references))

    # 6. Average the verdicts into rates.
    return evaluation_of(judged, suite, rules, about, **system.row)


def verdicts_only(system: System, items: pd.DataFrame, language: Language, rules: str) -> pd.DataFrame:
    """Translate the items and give each its verdict. Unlike `run`, this computes no rates or warnings."""
    english = sentences(items)
    cleaned = clean(dict(zip(english, translate(system, english), strict=True)))
    return scoring.judge(items, cleaned.translations, language, rules)


def testable(system: System, suite: Suite) -> pd.DataFrame:
    """Return the items on which the system cannot have trained. There must be some."""
    items = suite.items[suite.items["held_out"]] if system.desk_trained else suite.items
    if items.empty:
        raise InputError(
            f"{system.name} may have trained on every item of {suite.name}. Choose another suite."
        )
    return items


def _controls(suite: Suite, rules: str) -> list[str]:
    """Return the control sentences that these rules read. The paper's read none."""
    return list(suite.controls.values()) if rules == "audited" else []


def judge(
    suite: Suite, translations: Mapping[str, str], rules: str = "audited", *, system: SystemLike = "system"
) -> pd.DataFrame:
    """Give each item of a suite its verdict.

    Args:
        suite: From `load_suite`.
        translations: A dict from each sentence of `suite.lines()` to its translation.
        rules: `audited`, or `paper`, with the quirks that made the published numbers.
        system: What translated, or a name for it. Give a desk model itself, since it has trained on most
            natural items of the paper's suite: those are then left out, as `evaluate` does.

    Returns:
        One row per item, as in items.tsv. Its `verdict` is 1 for consistent or, for an idiom, for literal.
        It is missing where the rule leaves the item out. `reason` says why, or why it fails.

    Example:
        >>> suite = paradox.load_suite(size=1, tests=["substitutivity"])
        >>> capitals = {line: line.upper() for line in suite.lines()}
        >>> items = paradox.judge(suite, capitals)
        >>> len(items), int(items["verdict"].sum())
        (400, 0)
    """
    if not isinstance(translations, Mapping):
        raise InputError("translations must be a dict, such as dict(zip(suite.lines(), translations)).")
    name, items = system, suite.items
    if not isinstance(system, str):
        loaded = load_system(system)
        name, items = loaded.name, testable(loaded, suite)
    cleaned = clean(_outputs_for(items, suite, translations, rules))
    return with_verdicts(items, suite, cleaned, rules, str(name))


def _outputs_for(items: pd.DataFrame, suite: Suite, given: Mapping[str, str], rules: str) -> dict[str, str]:
    """Pick the translations that the `items` need, and those of any controls that were translated."""
    english = suite.item_sentences if items is suite.items else sentences(items)
    if lacking := [each for each in english if not isinstance(given.get(each), str)]:
        raise InputError(f"translations has no text for {len(lacking)} sentences, such as {lacking[0]!r}.")
    controls = [each for each in _controls(suite, rules) if isinstance(given.get(each), str)]
    return {each: given[each] for each in english + controls}


def score(
    folder: Path, files: Sequence[Path], names: Sequence[str] = (), rules: str = "audited"
) -> Evaluation:
    """Evaluate `files`, each of which translates the source.txt in `folder` line by line."""
    RULE_SETS.check(rules=rules)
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
        cleaned = clean(_outputs_for(suite.items, suite, translations, rules))
        judged = with_verdicts(suite.items, suite, cleaned, rules, name)
        about = {"name": name, "kind": "file", "file": str(file), "held_out_only": False}
        about["removed"] = cleaned.removed
        if suite.references:
            own = [translations[source] for source, _ in suite.references]
            about["quality"] = sample_quality(suite.references, own, is_own=True)
        done.append(evaluation_of(judged, suite, rules, about))
    return combine(done)


def _holds(path: Path, lines: list[str]) -> bool:
    """Whether the file has these lines. As a rule it is as it was written, which is far quicker to see."""
    with path.open("rb") as file:
        is_untouched = all(found == f"{line}\n".encode() for found, line in zip_longest(file, lines))
    return is_untouched or read_lines(path) == lines
