"""`paradox handout`: the chapters for students, without the solutions."""

import base64
import importlib.util
import re
from pathlib import Path
from typing import Any

from paradox.book.build import PROJECT
from paradox.errors import InputError
from paradox.text.files import write_text

BLANK = "# Your code here.\nanswer = ..."


def write(out: Path, project: Path = PROJECT) -> list[Path]:
    """A notebook that is there already is never replaced, since it may hold someone's answers."""
    if not importlib.util.find_spec("nbformat"):
        raise InputError("The notebooks need more packages. Install paradox-mt with its `book` extra.")
    import nbformat

    sources = sorted((project / "notebooks").glob("*.ipynb"))
    texts = {
        out / path.name: nbformat.writes(for_students(nbformat.read(path, 4), project)) for path in sources
    }
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise InputError(f"{path} exists and differs, so it may hold answers. Choose another --out.")
    for path, text in texts.items():
        write_text(path, text)
    return list(texts)


def for_students(notebook: Any, project: Path) -> Any:
    from nbformat.v4 import new_markdown_cell

    citations, cells = _citations(project), []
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
        cell.source = _plain(cell.source, figures, citations)
        cells.append(_with_pictures(cell, project) if cell.cell_type == "markdown" else cell)
        if figure:
            caption = f"*Figure {figures.index(figure.name) + 1}.* {figure.caption}"
            cells.append(new_markdown_cell(caption, id=f"{cell.id}-caption"))
    notebook.cells = cells
    return notebook


def _plain(text: str, figures: list[str], citations: dict[str, tuple[str, str]]) -> str:
    """Without the book's own markup, which JupyterLab would show as it is."""

    def figure(match: re.Match[str]) -> str:
        if match[1] in figures:
            return f"Figure {figures.index(match[1]) + 1}"
        opens = re.search(r"(^|[.?!]\s+|\n\n|[\"'])$", match.string[: match.start()])
        return f"{'The' if opens else 'the'} {'table' if match[1].startswith('table-') else 'picture'}"

    def cited(match: re.Match[str]) -> str:
        return ("{} ({})" if match[1] == "t" else "({} {})").format(*citations[match[2]])

    text = re.sub(r"\{+numref\}+`(.*?)`", figure, re.sub(r"\{cite:([tp])\}`(.*?)`", cited, text))
    text = re.sub(r"\{term\}`([^<`]*?)( <.*?>)?`", r"\1", text)
    return re.sub(r"\[([^\]]*)\]\(\.\./[^)]*\.md[^)]*\)", r"\1", text)


def _with_pictures(cell: Any, project: Path) -> Any:
    def attached(match: re.Match[str]) -> str:
        picture = base64.b64encode((project / "book/_static" / match["file"]).read_bytes()).decode()
        cell.setdefault("attachments", {})[match["file"]] = {"image/png": picture}
        return f"![{match['alt']}](attachment:{match['file']})\n\n{match['caption']}"

    directive = (
        r"(?s)```\{figure\} \.\./_static/(?P<file>\S+).*?:alt: (?P<alt>[^\n]*).*?\n\n(?P<caption>.*?)```"
    )
    cell.source = re.sub(directive, attached, cell.source)
    return cell


def _citations(project: Path) -> dict[str, tuple[str, str]]:
    from pybtex.database import parse_file

    found = {}
    for key, entry in parse_file(project / "book/references.bib").entries.items():
        names = [person.last_names[-1] for person in entry.persons["author"]]
        found[key] = (" and ".join(names) if len(names) < 3 else f"{names[0]} et al.", entry.fields["year"])
    return found
