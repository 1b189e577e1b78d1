"""Pages that need nothing else. Jinja escapes all text, and their scripts set it as text."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup

from paradox.names import label

_FOLDER = Path(__file__).with_name("page")


def render(name: str, **values: Any) -> str:
    """Fill in `name`.html, with the script `name`.js and the marking of differences that all pages share."""
    script = script_of("differences") + script_of(name)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"label": label, "number": _number}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = environment.get_template(f"{name}.html")
    return template.render(script=Markup(script), script_hash=digest, **values)


def script_of(name: str) -> str:
    """Return the text of `name`.js."""
    return (_FOLDER / f"{name}.js").read_text(encoding="utf-8")


def _number(value: float, decimals: int = 2) -> str:
    return "–" if pd.isna(value) else f"{value:.{decimals}f}".replace("-", "−")
