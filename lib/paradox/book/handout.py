"""`paradox handout`: the chapters for students, without the solutions."""

import importlib.util
import re
from pathlib import Path
from typing import Any

from paradox.book.build import PROJECT
from paradox.book.prose import REFERENCE
from paradox.errors import InputError
from paradox.text.files import write_text

BLANK = "# Your code here.\nanswer = ..."


def write(out: Path, project: Path = PROJECT) -> list[Path]:
    """A notebook that is there already is never replaced, since it may hold someone's answers."""
    if not importlib.util.find_spec("nbformat"):
        raise InputError("The notebooks need more packages. Install paradox-mt with its `book` extra.")
    import nbformat

    sources = sorted((project / "notebooks").glob("*.ipynb"))
    texts = {out / path.name: nbformat.writes(for_students(nbformat.read(path, 4))) for path in sources}
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise InputError(f"{path} exists and differs, so it may hold answers. Choose another --out.")
    for path, text in texts.items():
        write_text(path, text)
    return list(texts)


def for_students(notebook: Any) -> Any:
    from nbformat.v4 import new_markdown_cell

    cells = []
    figures = [
        cell.metadata.mystnb.figure.name
        for cell in notebook.cells
        if "figure" in cell.metadata.get("mystnb", {})
    ]
    for cell in notebook.cells:
        tags, figure = cell.metadata.get("tags", []), cell.metadata.pop("mystnb", {}).get("figure")
        cell.metadata.tags = [tag for tag in tags if tag in ("parameters", "check")]
        if "solution" in tags:
            cell.source, cell.metadata.tags = BLANK, ["answer"]
        elif "remove-input" in tags or "check" in tags:
            cell.metadata.jupyter = {"source_hidden": True}
        cell.source = _plain(cell.source, figures)
        cells.append(cell)
        if figure:
            caption = f"*Figure {figures.index(figure.name) + 1}.* {figure.caption}"
            cells.append(new_markdown_cell(caption, id=f"{cell.id}-caption"))
    notebook.cells = cells
    return notebook


def _plain(text: str, figures: list[str]) -> str:
    """With the figures' numbers, and without links to the pages that a handout lacks."""
    text = REFERENCE.sub(
        lambda found: f"Figure {figures.index(found[1]) + 1}" if found[1] in figures else found[0], text
    )
    return re.sub(r"\[([^\]]*)\]\(\.\./[^)]*\.md[^)]*\)", r"\1", text)
