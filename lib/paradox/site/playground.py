"""The playground: desk models in the reader's browser. Their weights are made from the shipped models."""

import base64
import json
from pathlib import Path

from paradox import languages, systems
from paradox.io import pages
from paradox.io.files import write_text
from paradox.systems.network import ROTARY_BASE, Encoder, read_weights

MODELS = ("desk-large",)  # each translates the reader's sentences


def write_weights(book: Path) -> None:
    """Write a script for each model, with its float16 tensors in base64, and its subwords."""
    for name, script in _scripts().items():
        folder = systems.MODELS / name
        encoder, tensors = Encoder.load(folder), read_weights(folder / "model.bin")
        splitter = encoder.splitter
        ordinary = [i for i in range(len(splitter)) if not (splitter.is_control(i) or splitter.is_unknown(i))]
        model = {
            "weights": {
                key: base64.b64encode(each.astype("<f2").tobytes()).decode() for key, each in tensors.items()
            },
            "rotaryBase": ROTARY_BASE if encoder.rotary else 0,
            "vocabulary": list(encoder.numbers),
            "pieces": [(splitter.id_to_piece(i), splitter.get_score(i)) for i in ordinary],
        }
        write_text(book / script, f"window.paradoxModel = {json.dumps(model)};\n")


def fragment() -> str:
    """Return HTML for a page of the book."""
    data = {
        "models": _scripts(),
        "translator": pages.script_of("translator"),
        "glosses": languages.load("nl").all_glosses(),
    }
    return pages.render("playground", data=data)


def _scripts() -> dict[str, str]:
    """Name each model's file. It is a script, since a page that is opened from a file can fetch nothing."""
    return {name: f"_static/playground-model-{name}.js" for name in MODELS}
