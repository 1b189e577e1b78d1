"""The slides: headings and questions from a Markdown file, with what the chapters showed."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup

from paradox.errors import InputError
from paradox.io import pages


def page(text: str, notebooks: Mapping[str, Any]) -> str:
    """Return the slides as HTML.

    A line of `---` starts one, and `![](NAME)` shows the cell or figure NAME.
    """
    cells = {
        cell.metadata.get("name") or cell.metadata.get("mystnb", {}).get("figure", {}).get("name"): cell
        for notebook in notebooks.values()
        for cell in notebook.cells
    }
    markdown = MarkdownIt("js-default")  # which shows any HTML in the text as text

    def part(piece: str) -> str:
        if not (match := re.fullmatch(r"!\[\]\((.*)\)", piece)):
            return str(markdown.render(piece))
        if match[1] not in cells:
            raise InputError(f"The slides show {match[1]!r}, and no chapter has a cell of that name.")
        return _shown(cells[match[1]], markdown)

    slides = ["".join(map(part, re.split(r"(?m)^(!\[\]\(.*\))$", each))) for each in text.split("\n---\n")]
    return pages.render("slides", slides=list(map(Markup, slides)))


def _shown(cell: Any, markdown: MarkdownIt) -> str:
    parts, book = [], cell.metadata.get("mystnb", {})
    for data in (output["data"] for output in cell.outputs if "data" in output):
        if "image/png" in data:
            parts.append(
                f'<img alt="{escape(book["image"]["alt"])}" src="data:image/png;base64,{data["image/png"]}">'
                f"<small>{markdown.renderInline(book['figure']['caption'])}</small>"
            )
        else:
            parts.append(data.get("text/html") or markdown.render(data.get("text/markdown", "")))
    return "".join(parts)
