"""`paradox handout`: the chapters for students, without the solutions."""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_markdown_cell

from paradox.book.exercises import hidden
from paradox.book.prose import REFERENCE
from paradox.errors import InputError
from paradox.io.files import write_text
from paradox.site import PROJECT

BLANK = "# Your code here.\nanswer = ..."
_LOCAL = r"(?:\.\./|\d\d_)"  # how the address of a page or a chapter begins


def write(out: Path, project: Path = PROJECT) -> list[Path]:
    """Write the notebooks, and return their paths.

    One that is there may hold answers, and is never replaced.
    """

    sources = sorted((project / "notebooks").glob("*.ipynb"))
    texts = {out / path.name: nbformat.writes(for_students(nbformat.read(path, 4))) for path in sources}
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise InputError(f"{path} exists and differs, so it may hold answers. Choose another --out.")
    for path, text in texts.items():
        write_text(path, text)
    return list(texts)


def for_students(notebook: Any) -> Any:
    """Blank the solutions of a notebook, and number its figures as JupyterLab can show them."""

    cells = []
    settings = [cell.metadata.get("mystnb", {}) for cell in notebook.cells]
    figures = [each.figure.name for each in settings if "figure" in each]
    for cell in notebook.cells:
        tags, figure = cell.metadata.get("tags", []), cell.metadata.pop("mystnb", {}).get("figure")
        cell.metadata.tags = [tag for tag in tags if tag in ("parameters", "check")]
        if "solution" in tags:
            cell.source, cell.metadata.tags = BLANK, ["answer"]
        elif {"remove-input", "remove-cell", "check"} & set(tags):
            cell.metadata.jupyter = {"source_hidden": True}
        if "check" in tags:
            cell.source = hidden(cell.source)
        cell.source = _plain(cell.source, figures)
        cells.append(cell)
        if figure:
            caption = f"*Figure {figures.index(figure.name) + 1}.* {figure.caption}"
            cells.append(new_markdown_cell(caption, id=f"{cell.id}-caption"))
    notebook.cells = cells
    return notebook


def _plain(text: str, figures: list[str]) -> str:
    """Put in the figures' numbers, and take out links to the pages that a handout lacks."""
    numbered = {name: f"Figure {number}" for number, name in enumerate(figures, 1)}
    text = REFERENCE.sub(lambda found: numbered.get(found[1], found[0]), text)
    return _unlinked(text, r"\.\./")


def standalone(path: Path) -> str:
    """Return an executed notebook as a reader downloads it: alone, so without links to any other file."""

    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _unlinked(cell.source, _LOCAL)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "text/markdown" in data:
                data["text/markdown"] = _unlinked(data["text/markdown"], _LOCAL)
    return str(nbformat.writes(notebook))


def _unlinked(text: str, start: str) -> str:
    """Leave only the words of each link whose address begins with the pattern `start`."""
    text = re.sub(rf'<a href="{start}[^"]*">(.*?)</a>', r"\1", text)
    return re.sub(rf"\[([^\]]*)\]\({start}[^)]*\)", r"\1", text)
