"""The book's two interactive pages.

The explorer shows some items of each test as each model translated them. The playground runs desk models in
the reader's browser.
"""

import base64
import dataclasses
import json
import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from paradox import System, findings, languages, suites, systems
from paradox.evaluation import verdicts_only
from paradox.findings import study, t5
from paradox.io import pages
from paradox.io.files import write_text
from paradox.names import TESTS, label
from paradox.scoring.rules import judge, translations_of, verdicts
from paradox.suites.suite import Item, Suite
from paradox.systems.model import RUN_ON
from paradox.systems.network import ROTARY_BASE, Encoder, read_weights
from paradox.text.sentences import words

_COLUMNS = [
    "condition",
    "word",
    "source",
    "variant",
    "translation",
    "variant_translation",
    "verdict",
    "reason",
]

PLAYING = ("desk-large", "desk-steady")  # each translates the reader's sentences


def explorer(systems: Sequence[System], language: str) -> str:
    """Return HTML for a page of the book. The `systems` translate now, and the rest is recorded."""
    logging.getLogger(RUN_ON).disabled = True  # a reader sees that
    german = [_thinned(t5.suite(test)) for test in TESTS]
    recorded = [_model(f"{name} (recorded)", t5.replayed(name), german) for name in t5.GERMAN]
    dutch = languages.load("nl")
    course = findings.read("study-examples").query("data == 'synthetic'")
    course = course.reindex(columns=[*Item._fields, "step", "translation"], fill_value="").assign(
        test="idioms"
    )
    by_step = [
        judge(rows, dict(zip(rows["source"], rows["translation"], strict=True)), dutch, "audited")
        for _, rows in course.groupby("step")
    ]
    suite = _thinned(suites.load_suite("generated", language, size=2))
    live = [_model(f"{each.name} (computed now)", each, [suite]) for each in systems]
    tests = {"systematicity": ["s1_prime", "s3", "np", "vp"], "substitutivity": ["sentence", "synonym"]}
    return pages.render(
        "explorer",
        tests={each: f"{test}: {label(each)}" for test in tests for each in tests[test]}
        | {"literal": "idioms"},
        watched=f"desk-{study.WATCHED}",
        data={
            "models": live + recorded,
            "course": _items(pd.concat(by_step)[["step", *_COLUMNS[1:]]]),
            "glosses": {each.code: each.all_glosses() for each in (suite.language, german[0].language)},
        },
    )


def _thinned(suite: Suite) -> Suite:
    """Keep all templates for systematicity, and the first for each synonym and idiom."""
    items = suite.items
    kept = (items["test"] == "systematicity") | items["template"].isin(["1", ""])
    return dataclasses.replace(suite, items=items[kept])


def _model(name: str, system: System, tested: Sequence[Suite]) -> dict[str, Any]:
    """Return what the page shows of one system."""
    items, language = pd.concat([suite.items for suite in tested], ignore_index=True), tested[0].language
    items, glosses = verdicts_only(system, items, language, "audited"), language.all_glosses()
    compared = verdicts(items, translations_of(items), language, "audited")["compared"]
    rows = zip(items.itertuples(), compared, strict=True)
    shown = items[_COLUMNS].assign(offending=[_offending(item, parts, glosses) for item, parts in rows])
    return {"name": name, "language": language.code, "items": _items(shown)}


def _offending(item: Any, compared: tuple[str, str, int] | None, english: dict[str, str]) -> list[list[int]]:
    """Return, for each translation of a failing pair, where the words start that should not have changed."""
    if not item.variant or pd.isna(item.verdict) or item.verdict:
        return [[], []]
    changed = set(words(item.source)) ^ set(words(item.variant))
    found = []
    for side, text in enumerate((item.translation, item.variant_translation)):
        tokens = list(re.finditer(r"\w+|\S", text))
        if item.condition in ("np", "vp"):  # the changed noun's own word may differ
            tokens = [each for each in tokens if not changed & set(words(english.get(each[0].lower(), "")))]
        elif compared and item.condition == "synonym":
            tokens = [each for each in tokens if each[0].lower() in words(compared[:2][side])]
        elif compared:  # the second clause, which ends the translation
            tokens = [each for each in tokens if each.start() >= len(text) - len(compared[:2][side])]
        found.append([each.start() for each in tokens])
    return found


def _items(items: pd.DataFrame) -> list[dict[str, Any]]:
    """The `reason` of a literal translation is its keyword."""
    is_literal = ((items["variant"] == "") & (items["verdict"] == 1)).fillna(False).astype(bool)
    items = items.assign(
        keyword=items["reason"].where(is_literal, ""), reason=items["reason"].mask(is_literal, "")
    )
    rows: list[dict[str, Any]] = items.astype(object).where(items.notna(), None).to_dict("records")
    return rows


def write_weights(book: Path, models: Sequence[str] = PLAYING) -> None:
    """Write a script for each model, with its float16 tensors in base64, and its subwords."""
    for name, script in _scripts(models).items():
        folder = systems.MODELS / name
        encoder, tensors = Encoder.load(folder), read_weights(folder / "model.bin")
        splitter = encoder.splitter
        ordinary = [i for i in range(len(splitter)) if not (splitter.is_control(i) or splitter.is_unknown(i))]
        model = {
            "weights": {
                key: base64.b64encode(each.astype("<f2").tobytes()).decode() for key, each in tensors.items()
            },
            "rotaryBase": ROTARY_BASE if encoder.rotary else 0,
            "window": encoder.window,
            "vocabulary": list(encoder.numbers),
            "pieces": [(splitter.id_to_piece(i), splitter.get_score(i)) for i in ordinary],
        }
        write_text(book / script, f"window.paradoxModel = {json.dumps(model)};\n")


def playground(models: Sequence[str] = PLAYING) -> str:
    """Return HTML for a page of the book."""
    data = {
        "models": _scripts(models),
        "translator": pages.script_of("translator"),
        "glosses": languages.load("nl").all_glosses(),
    }
    return pages.render("playground", data=data)


def _scripts(models: Sequence[str]) -> dict[str, str]:
    """Name each model's file. It is a script, since a page that is opened from a file can fetch nothing."""
    return {name: f"_static/playground-model-{name}.js" for name in models}
