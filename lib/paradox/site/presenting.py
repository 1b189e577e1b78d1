"""From executed notebooks to what a reader sees: pages with numbered tables and references, and slides."""

import base64
import copy
import itertools
import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from nbformat.v4 import new_markdown_cell

from paradox import InputError
from paradox.book.plots import DATA_TYPE, NARROW_TYPE
from paradox.book.prose import REFERENCE, TERM, literal
from paradox.book.tables import TABLE_TYPE
from paradox.io.files import write_text
from paradox.io.pages import render

_BADGES = {"Recorded": "secondary", "Computed now": "primary", "The paper's": "light"}


def presented(notebook: Any, name: str, folder: Path) -> Any:
    """Return a copy for Jupyter Book. The figures' data is written to `folder`, where the page will be."""
    page, count = copy.deepcopy(notebook), 0
    for cell in page.cells:
        tags = cell.metadata.get("tags", [])
        if "injected-parameters" in tags:
            tags.append("remove-cell")  # they can name the builder's own files
        if cell.cell_type == "markdown":
            cell.source = _typeset(_linked(cell.source))
        for data in (output["data"] for output in cell.get("outputs", []) if "data" in output):
            if "text/markdown" in data:
                data["text/markdown"] = _with_badge(_linked(data["text/markdown"]))
            values, table, narrow = (data.pop(kind, None) for kind in (DATA_TYPE, TABLE_TYPE, NARROW_TYPE))
            if values and (figure := cell.metadata.get("mystnb", {}).get("figure")):
                write_text(folder / f"{figure['name']}.tsv", values)
                if narrow:  # which book.js shows on a phone, by this class
                    (folder.parent / f"_static/{figure['name']}-narrow.png").write_bytes(
                        base64.b64decode(narrow)
                    )
                    figure["classes"] = "has-narrow"
                figure["caption"] = (
                    f"{_with_badge(figure['caption'])} {{download}}`Data <{figure['name']}.tsv>`"
                )
            if table and "solution" not in tags:
                count += 1
                data.clear()
                data["text/markdown"] = _directive(table, table["name"] or f"table-{name}-{count}")
    page.cells = _folded(page.cells)
    return page


def _folded(cells: list[Any]) -> list[Any]:
    """Put each run of cells tagged `folded` behind the `summary` in its first cell's metadata."""
    shown = []
    for is_folded, run in itertools.groupby(cells, lambda cell: "folded" in cell.metadata.get("tags", [])):
        own = list(run)
        if is_folded:
            opening = f'<details class="fold"><summary>{escape(own[0].metadata["summary"])}</summary>'
            own = [new_markdown_cell(opening), *own, new_markdown_cell("</details>")]
        shown += own
    return shown


def _linked(text: str) -> str:
    """Turn citations, and references to figures, tables and the glossary, into MyST."""
    text = re.sub(
        r'<cite data-cite="(\w+)">(.*?)</cite>',
        lambda found: f"{{cite:{'p' if found[2].startswith('(') else 't'}}}`{found[1]}`",
        text,
    )
    text = TERM.sub(r"{term}`\1 <\2>`", text)
    return REFERENCE.sub(r"{numref}`\1`", text)


def _typeset(text: str) -> str:
    """Turn written tables and formulas into the book's markup. MathML needs no script or font."""
    captioned = r"(?m)^Table: (.*) <!-- (\S+) -->\n\n((?:\|.*\n?)+)"
    text = re.sub(captioned, r"~~~{table} \1\n:name: \2\n\n\3\n~~~\n", text)
    return re.sub(
        r"(?m)^\$\$(.*)\$\$$",
        lambda found: f'<div class="formula">{convert(found[1], display="block")}</div>',
        text,
    )


def _directive(table: dict[str, Any], name: str) -> str:
    """Return a numbered table in MyST, from the `parts` of `tables.table`."""

    def markdown(cell: str) -> str:
        text = "<br>".join(map(literal, cell.split("\n")))
        return f"[{text}]({table['links'][cell]})" if cell in table.get("links", {}) else text

    cells = pd.DataFrame(table["body"], columns=list(map(markdown, table["head"]))).map(markdown)
    sides = ["right" if numeric else "left" for numeric in table["numeric"]] if len(cells) else None
    rows = cells.to_markdown(index=False, colalign=sides, disable_numparse=True)
    return f"~~~{{table}} {_with_badge(literal(table['caption']))}\n:name: {name}\n\n{rows}\n~~~"


def _with_badge(text: str) -> str:
    """Turn opening words that say whose numbers follow into a badge."""
    for words, colour in _BADGES.items():
        text = re.sub(rf"^(\*\*)?{words}\b(\\?:)?(?(1)\*\*)", f"{{bdg-{colour}}}`{words}`", text)
    return text


def slides(text: str, notebooks: Mapping[str, Any]) -> str:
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

    each_slide = [
        "".join(map(part, re.split(r"(?m)^(!\[\]\(.*\))$", each))) for each in text.split("\n---\n")
    ]
    return render("slides", slides=list(map(Markup, each_slide)))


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
