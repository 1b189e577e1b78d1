"""The playground: desk models in the reader's browser. Their weights are made from the shipped models."""

import base64
import json
from pathlib import Path
from typing import Any

from paradox import languages, systems
from paradox.book.glossing import glosses
from paradox.figures import pages
from paradox.scoring import conjuncts, keywords, nouns, output, pairs, partners
from paradox.suites import generated
from paradox.systems.encoder import Encoder, read_weights
from paradox.text.files import read_json, write_text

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
            "vocabulary": list(encoder.numbers),
            "pieces": [(splitter.id_to_piece(i), splitter.get_score(i)) for i in ordinary],
        }
        write_text(book / script, f"window.paradoxModel = {json.dumps(model)};\n")


def fragment() -> str:
    """Return HTML for a page of the book."""
    data = {
        "models": _scripts(),
        "translator": pages.script_of("translator"),
        "rules": _rules(),
        "glosses": glosses(languages.load("nl")),
        "words": read_json(Path(__file__).with_name("words.json"), 1),
        "synonyms": generated.synonyms()[["british", "american"]].to_numpy().tolist(),
    }
    parts = [pages.script_of(f"playground-{part}") for part in ("rules", "english", "variants")]
    return pages.render("playground", data=data, parts=parts)


def _scripts() -> dict[str, str]:
    """Name each model's file. It is a script, since a page that is opened from a file can fetch nothing."""
    return {name: f"_static/playground-model-{name}.js" for name in MODELS}


def _rules() -> Any:
    """Return the constants of each module of the audited rules, and the Dutch lists, as plain data."""
    dutch = languages.load("nl")
    rules = {
        module.__name__.split(".")[-1]: {
            name.lstrip("_"): value for name, value in vars(module).items() if name.isupper()
        }
        for module in (conjuncts, keywords, nouns, output, pairs, partners)
    }
    rules["dutch"] = {
        "conjunction": dutch.conjunction,
        "articles": nouns._articles(tuple(dutch.articles.items())),
        "glosses": dutch.glosses,
        "idioms": {name: vars(keywords._signs(name, tuple(own), "nl")) for name, own in dutch.idioms.items()},
    }
    return json.loads(json.dumps(rules, default=lambda each: getattr(each, "pattern", None) or sorted(each)))
