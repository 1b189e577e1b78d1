"""Write the folder that Jupyter Book renders: the chapters as pages, and the pages that are generated."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

import nbformat
import pandas as pd
import papermill

from paradox.book import parameters
from paradox.book.site import playground, slides
from paradox.book.site.presenting import presented
from paradox.text.files import make_folder, write_text


def write(source: Path, project: Path, executed: Sequence[Path], explorer: str) -> None:
    """Fill `source` with the project's pages, the `executed` chapters, and the `explorer`'s HTML."""
    book = source / "book"
    shutil.copytree(project / "book", book, ignore=shutil.ignore_patterns("chapters"))
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(project / name, source)
    make_folder(book / "chapters")
    make_folder(book / "_static")
    notebooks = {path.stem: nbformat.read(path, 4) for path in executed}
    for name, notebook in notebooks.items():
        nbformat.write(presented(notebook, name, book / "chapters"), book / f"chapters/{name}.ipynb")
    write_text(book / "reference/parameters.txt", parameter_table(sorted(project.glob("notebooks/*.ipynb"))))
    write_text(book / "explorer.html", explorer)
    if (book / "playground.md").exists():
        write_text(book / "playground.html", playground.fragment())
        playground.write_weights(book)
    if (book / "slides.md").exists():
        text = (book / "slides.md").read_text(encoding="utf-8")
        write_text(book / "_static/slides.html", slides.page(text, notebooks))


def parameter_table(notebooks: Sequence[Path]) -> str:
    """Return Markdown with a row a parameter. Its meaning is the comment behind it in the notebook."""
    uses = []
    for number, path in enumerate(notebooks, 1):
        for name, found in papermill.inspect_notebook(str(path)).items():
            uses.append((name, found["help"], found["default"], f"[{number}](../chapters/{path.name})"))
    rows = []
    for name, own in pd.DataFrame(uses, columns=["name", "meaning", "default", "link"]).groupby(
        "name", sort=False
    ):
        expected = re.sub(r"-y '.*'", r"`\g<0>`", parameters.EXPECTED[name][1])
        links = own.groupby("default", sort=False)["link"].agg(", ".join)
        where = "<br>".join(f"`{default}` in {chapters}" for default, chapters in links.items())
        rows.append((f"`{name}`", "; ".join(own["meaning"].unique()), expected, where))
    table = pd.DataFrame(rows, columns=["Parameter", "Meaning", "Must be", "Default, by notebook"])
    return str(table.to_markdown(index=False)) + "\n"
