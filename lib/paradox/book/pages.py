"""Write the folder that Jupyter Book renders: the chapters as pages, and the pages that are generated."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import nbformat

from paradox.book import explorer, parameters, slides
from paradox.book.presenting import presented
from paradox.systems.system import System
from paradox.text.files import make_folder, write_text


def write(
    source: Path, project: Path, executed: Sequence[Path], systems: Sequence[System], language: str
) -> None:
    book = source / "book"
    shutil.copytree(project / "book", book, ignore=shutil.ignore_patterns("chapters"))
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(project / name, source)
    make_folder(book / "chapters")
    notebooks = {path.stem: nbformat.read(path, 4) for path in executed}
    for name, notebook in notebooks.items():
        nbformat.write(presented(notebook, name, book / "chapters"), book / f"chapters/{name}.ipynb")
    write_text(book / "reference/parameters.txt", parameters.table(sorted(project.glob("notebooks/*.ipynb"))))
    if (book / "explorer.md").exists():
        write_text(book / "explorer.html", explorer.fragment(systems, language))
    if (book / "slides.md").exists():
        text = (book / "slides.md").read_text(encoding="utf-8")
        write_text(book / "_static/slides.html", slides.page(text, notebooks))
