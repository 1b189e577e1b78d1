"""Write the chapters and the other pages into one folder, and render it as HTML with Jupyter Book."""

import ast
import inspect
import io
import pydoc
import re
import shutil
import textwrap
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd
import papermill
import yaml
from jupyter_book.sphinx import build_sphinx
from sphinx.util.console import nocolor
from sphinx_external_toc.parsing import parse_toc_yaml

from paradox import ToolError, findings
from paradox.book import parameters
from paradox.io.files import make_folder, write_text
from paradox.site import interactive, presenting
from paradox.site.presenting import presented

_EXPLORER = "<!-- explorer -->"  # a placeholder, which `insert_explorer` replaces
_SETTINGS = {"external_toc_path": "_toc.yml", "nitpicky": True, "latex_individualpages": False}
# These only give errors: font preloads under file://, and Thebe, whose script comes twice.
_UNWANTED = re.compile(
    r'<link rel="preload" as="font"[^>]*>|<script[^>]*?(>const THEBE_|sphinx-thebe).*?</script>'
)
_WITH_PDF = '<a href="../paradox.pdf">Download the chapters as one PDF</a>, with every fold open.\n'
_WITHOUT_PDF = "The command `make pdf` writes the chapters as one PDF, with every fold open.\n"


def write_other_pages(source: Path, project: Path, pdf: bool) -> None:
    """Fill `source` with all the pages that do not depend on an executed chapter."""
    book = source / "book"
    shutil.copytree(project / "book", book, ignore=shutil.ignore_patterns("chapters"))
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(project / name, source)
    make_folder(book / "chapters")
    make_folder(book / "_static")
    ours = sorted(project.glob("notebooks/*.ipynb"))
    write_text(book / "reference/parameters.txt", parameter_table(ours))
    write_text(book / "reference/names.txt", name_table(ours))
    write_text(book / "reference/tables.txt", findings_table())
    write_text(book / "explorer.html", _EXPLORER)
    write_text(book / "pdf.txt", _WITH_PDF if pdf else _WITHOUT_PDF)
    if (book / "playground.md").exists():
        write_text(book / "playground.html", interactive.playground())
        interactive.write_weights(book)


def write_chapters(source: Path, executed: Sequence[Path]) -> None:
    """Add the `executed` chapters to `source`, and the slides that show their cells."""
    book = source / "book"
    if own := [f"book/chapters/{path.stem}" for path in executed if path.name.startswith("own_")]:
        contents = yaml.safe_load((source / "_toc.yml").read_bytes())
        part = {"caption": "Your chapters", "numbered": 1, "chapters": [{"file": each} for each in own]}
        contents["parts"].insert(sum("numbered" in each for each in contents["parts"]), part)
        write_text(source / "_toc.yml", yaml.safe_dump(contents))
    notebooks = {path.stem: nbformat.read(path, 4) for path in executed}
    for name, notebook in notebooks.items():
        nbformat.write(presented(notebook, name, book / "chapters"), book / f"chapters/{name}.ipynb")
    if (book / "slides.md").exists():
        text = (book / "slides.md").read_text(encoding="utf-8")
        write_text(book / "_static/slides.html", presenting.slides(text, notebooks))


def printed(source: Path) -> list[str]:
    """Name the pages that the PDF has: the first page, the chapters, and what they refer to."""
    contents = parse_toc_yaml(source / "_toc.yml")
    chapters = sorted(name for name in contents if name.startswith("book/chapters/"))
    ends = [name for name in ("book/glossary", "book/cite", "book/bibliography") if name in contents]
    return [contents.root.docname, *chapters, *ends]


def parameter_table(notebooks: Sequence[Path]) -> str:
    """Return Markdown with one row per parameter. Its meaning is the comment behind it in the notebook."""
    uses = []
    for number, path in enumerate(notebooks, 1):
        for name, found in papermill.inspect_notebook(str(path)).items():
            uses.append((name, found["help"], found["default"], f"[{number}](../chapters/{path.name})"))
    rows = []
    for name, own in pd.DataFrame(uses, columns=["name", "meaning", "default", "link"]).groupby(
        "name", sort=False
    ):
        expected = re.sub(r"-y '.*'", r"`\g<0>`", parameters.EXPECTED[name].expected)
        links = own.groupby("default", sort=False)["link"].agg(", ".join)
        where = "<br>".join(f"`{default}` in {chapters}" for default, chapters in links.items())
        rows.append((f"`{name}`", "; ".join(own["meaning"].unique()), expected, where))
    table = pd.DataFrame(rows, columns=["Parameter", "Meaning", "Must be", "Default, by notebook"])
    return str(table.to_markdown(index=False)) + "\n"


def names_used(notebook: Path) -> set[str]:
    """Return the full name of each thing that a chapter uses from the modules of `book` and `findings`."""
    code = "\n".join(cell.source for cell in nbformat.read(notebook, 4).cells if cell.cell_type == "code")
    nodes, names = list(ast.walk(ast.parse(code))), set()
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    full_name = {
        each.asname or each.name: f"{node.module}.{each.name}" for node in imports for each in node.names
    }
    for node in nodes:
        if isinstance(node, ast.Name | ast.Attribute):
            first, dot, rest = ast.unparse(node).partition(".")
            names.add(full_name.get(first, "") + dot + rest)
    ours = filter(re.compile(r"paradox\.(book|findings)\.[\w.]+").fullmatch, names)
    return {name for name in ours if inspect.ismodule(pydoc.locate(name.rpartition(".")[0]))}


def name_table(notebooks: Sequence[Path]) -> str:
    """Return Markdown with a row for each of those names."""
    names = sorted(set().union(*map(names_used, notebooks)), key=str.lower)
    rows = [(f"`{name.removeprefix('paradox.')}`", _summary(pydoc.locate(name))) for name in names]
    return str(pd.DataFrame(rows, columns=["Name", "What it is"]).to_markdown(index=False)) + "\n"


def findings_table() -> str:
    """Return Markdown with a row for each table of each finding."""
    methods = {name: findings.method(name) for name in findings.tables_of(True)}
    rows = [(f"`{name}`", _summary(how.function), how.minutes) for name, how in methods.items()]
    return (
        str(pd.DataFrame(rows, columns=["Table", "Its function", "Minutes"]).to_markdown(index=False)) + "\n"
    )


def _summary(thing: object) -> str:
    """Return the first line of a docstring, or a constant's value."""
    if callable(thing) or inspect.ismodule(thing):
        return (inspect.getdoc(thing) or "").partition("\n")[0]
    if isinstance(thing, Path):
        return f"The file `{thing.name}`"
    if isinstance(thing, dict) and any(map(callable, thing.values())):
        return f"A function for each of `{', '.join(thing)}`"
    return f"`{textwrap.shorten(repr(thing), 90)}`"


def render(source: Path, further_settings: dict[str, Any]) -> None:
    """Write `source`/_build/html, with `further_settings` for _config.yml. A warning counts as a failure."""
    html, config = source / "_build/html", source / "_config.yml"
    write_text(config, yaml.safe_dump(yaml.safe_load(config.read_bytes()) | further_settings))
    nocolor()
    with redirect_stdout(io.StringIO()), redirect_stderr(log := io.StringIO()):
        failure = build_sphinx(
            source,
            html,
            noconfig=True,
            path_config=config,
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


def insert_explorer(source: Path, explorer: str) -> None:
    """Put the explorer's HTML into its rendered page, so that rendering need not wait for translations."""
    page = source / "_build/html/book/explorer.html"
    write_text(page, page.read_text(encoding="utf-8").replace(_EXPLORER, explorer))
