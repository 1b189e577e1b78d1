"""Public models on the generated suite, to stand beside the desk models. They need the extra `hf`.

`t5-german` has what t5-small and flan-t5-small write in German. `t5-sizes` has two sizes of T5, in German and
in French, with their chrF. Both tables hold translations, so that a chapter can score them by any rules.
"""

import dataclasses
import importlib.util
from collections.abc import Iterable, Sequence

import pandas as pd

from paradox import Suite, judge, load_suite
from paradox.findings import computes, desk, read, signature, whose
from paradox.names import TESTS
from paradox.results import noise
from paradox.results.quality import flores_sample, sample_quality
from paradox.systems import cache, huggingface, load_system
from paradox.systems.system import Options, System, replay

T5, FLAN = "t5-small", "flan-t5-small"
GERMAN = {T5: "google-t5/t5-small", FLAN: "google/flan-t5-small"}
SIZES, LANGUAGES = (T5, "t5-base"), {"de": "German", "fr": "French"}
ITEMS = {"systematicity": 15, "substitutivity": 2, "idioms": 2}  # per cell: few, as these models are slow
_SAMPLE = {"parts": range(50)}


def suite(*tests: str, language: str = "de") -> Suite:
    """Return the items of some tests. The idioms come last, and bring their controls."""
    parts = [load_suite("generated", language, ITEMS[test], tests=[test]) for test in tests]
    return dataclasses.replace(parts[-1], items=pd.concat([part.items for part in parts], ignore_index=True))


def runnable() -> bool:
    """Whether the packages that run these models are installed."""
    return all(map(importlib.util.find_spec, ("transformers", "torch")))


def load_german(name: str) -> System:
    """Load one of the `GERMAN` models, which is downloaded. It runs in transformers itself."""
    return huggingface.make(name, GERMAN[name], Options("de"), convert=False)


def load(size: str, language: str) -> System:
    """Load one of the `SIZES`, which is downloaded."""
    system = load_system(f"hf:google-t5/{size}", language)
    return dataclasses.replace(system, name=f"{size}, {LANGUAGES[language]}")


def _translated(loaded: Iterable[tuple[System, str]], parts: Sequence[int] | None) -> pd.DataFrame:
    """Return a column of translations for each system: of all sentences, or of some fiftieths of them."""
    columns, described = {}, []
    for system, language in loaded:
        whole = suite(*TESTS, language=language)
        english = [line for place, line in enumerate(whole.lines()) if not parts or place % 50 in parts]
        columns[system.name] = dict(zip(english, cache.translate(system, english), strict=True))
        if not parts:
            floor = noise.noise_floor(system, columns[system.name], noise.SENTENCES, 1)
            sample = flores_sample(whole)
            chrf = sample_quality(sample, cache.translate(system, [source for source, _ in sample]))
            described.append({"name": system.name, **system.settings, "noise_floor": floor, "quality": chrf})
    return desk.signed(pd.DataFrame(columns).rename_axis("source").reset_index(), systems=described)


@computes("t5-german", 45, sample=_SAMPLE | {"names": list(GERMAN)})
def german(names: Iterable[str] = GERMAN, parts: Sequence[int] | None = None) -> pd.DataFrame:
    """Translate the suite into German."""
    return _translated(((load_german(name), "de") for name in names), parts)


@computes("t5-sizes", 60, sample=_SAMPLE | {"sizes": SIZES, "codes": list(LANGUAGES)})
def by_size(
    sizes: Sequence[str] = SIZES, codes: Iterable[str] = LANGUAGES, parts: Sequence[int] | None = None
) -> pd.DataFrame:
    """Translate the suite with each size, into each language."""
    return _translated(((load(size, code), code) for size in sizes for code in codes), parts)


def replayed(name: str) -> System:
    """Return a system that gives the translations in `t5-german`."""
    kind = "recorded" if whose("t5-german") == "recorded" else "hf"
    return replay(name, read("t5-german").set_index("source")[name].to_dict(), kind)


def judged(language: str, rules: str) -> pd.DataFrame:
    """Judge the translations of both sizes. Returns one row per item, as `paradox.judge` does."""
    table, items = read("t5-sizes").set_index("source"), suite(*TESTS, language=language)
    names = [f"{size}, {LANGUAGES[language]}" for size in SIZES]
    return pd.concat([judge(items, table[name].to_dict(), rules, system=name) for name in names])


def chrf() -> dict[str, float]:
    """Return the chrF of each size in each language, by its name."""
    return {each["name"]: each["quality"]["chrf"] for each in signature("t5-sizes")["systems"]}
