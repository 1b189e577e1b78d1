"""Let a reader run a chapter from its page: in Colab, or as a download that says what to install.

Colab opens notebooks only from GitHub. So the workflow that publishes the site also pushes the notebooks that
it offers for download to the branch `BRANCH`, and the buttons lead there.
"""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from paradox import InputError

BRANCH = "built-for-colab"
_LOCAL = r"(?:\.\./|\d\d_)"  # how the address of a page or a chapter begins
_INSTALL = """import importlib.util

if not importlib.util.find_spec("paradox"):
    %pip install --quiet "paradox-mt[{extras}] @ git+{repository}"
"""
_INSTALL_FAIRSEQ = "    %pip install --quiet --no-deps fairseq==0.12.2\n"
_NOTE = "To run this notebook, install the package from a copy of the project: `pip install '.[book]'`."


def address(repository: str) -> str:
    """Return the plain address of a repository on GitHub, or nothing if none is given."""
    found = re.fullmatch(r"(https://github\.com/[\w.-]+/[\w.-]+?)(\.git)?/?", repository.strip())
    if repository and not found:
        raise InputError(
            "--repository must be like https://github.com/OWNER/NAME, since Colab opens no other."
        )
    return found[1] if found else ""


def buttons(repository: str) -> dict[str, Any]:
    """Return the settings that make Jupyter Book put a Colab button on each chapter."""
    if not repository:
        return {}
    return {
        "repository": {"url": repository, "branch": BRANCH},
        "launch_buttons": {"colab_url": "https://colab.research.google.com"},
    }


def standalone(path: Path, repository: str) -> str:
    """Return an executed notebook as a reader gets it: with its installation, and without links to files."""
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = unlinked(cell.source, _LOCAL)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "text/markdown" in data:
                data["text/markdown"] = unlinked(data["text/markdown"], _LOCAL)
    if not repository:
        first = new_markdown_cell(_NOTE)
    elif any(re.search(r"paradox\.train\(|fairseq_available", cell.source) for cell in notebook.cells):
        first = new_code_cell(_INSTALL.format(extras="book,train", repository=repository) + _INSTALL_FAIRSEQ)
    else:
        first = new_code_cell(_INSTALL.format(extras="book", repository=repository))
    first.id = "installation"  # in place of a random one, so that a build repeats
    notebook.cells.insert(0, first)
    return str(nbformat.writes(notebook))


def unlinked(text: str, start: str) -> str:
    """Leave only the words of each link whose address begins with the pattern `start`."""
    text = re.sub(rf'<a href="{start}[^"]*">(.*?)</a>', r"\1", text)
    return re.sub(rf"\[([^\]]*)\]\({start}[^)]*\)", r"\1", text)
