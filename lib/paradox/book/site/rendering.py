"""From the book's pages to HTML, by Jupyter Book."""

import io
import re
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from jupyter_book.sphinx import build_sphinx
from sphinx.util.console import nocolor

from paradox.errors import ToolError
from paradox.text.files import write_text

_SETTINGS = {"external_toc_path": "_toc.yml", "nitpicky": True, "latex_individualpages": False}
# These only give errors: font preloads under file://, and Thebe, whose script comes twice.
_UNWANTED = re.compile(
    r'<link rel="preload" as="font"[^>]*>|<script[^>]*?(>const THEBE_|sphinx-thebe).*?</script>'
)


def render(source: Path) -> None:
    """Write `source`/_build/html. A warning counts as a failure."""
    html = source / "_build/html"
    nocolor()
    with redirect_stdout(io.StringIO()), redirect_stderr(log := io.StringIO()):
        failure = build_sphinx(
            source,
            html,
            noconfig=True,
            path_config=source / "_config.yml",
            confoverrides=dict(_SETTINGS),
            warningiserror=True,
            keep_going=True,
            quiet=True,
        )
    if isinstance(failure, KeyboardInterrupt):  # which it hands back
        raise failure
    if failure:
        report = log.getvalue().strip().replace(f"{source}/", "")
        raise ToolError(f"Jupyter Book failed, and warnings count as failures:\n{report}")
    for page in html.rglob("*.html"):
        write_text(page, _UNWANTED.sub("", page.read_text(encoding="utf-8")))
