"""`paradox handout` and `paradox grade`: the chapters for students, and a table of what they solved.

Otter-Grader runs the checks, both for the student and for the teacher. Its own command for a whole class
needs Docker, and its function for one notebook has no time limit, so nbclient runs what was handed in.
"""

import ast
import re
import shutil
import tempfile
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import jinja2
import nbformat
import pandas as pd
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from tqdm import tqdm

from paradox import InputError
from paradox.book.measurement import MODEL
from paradox.book.prose import REFERENCE, count
from paradox.io import outputs
from paradox.io.files import write_table, write_text
from paradox.site import PROJECT, executing, interactive
from paradox.site.launching import unlinked

ANSWER = re.compile(r"\banswer_(\d+)_\d+\b")  # with the chapter's number, and then the exercise's
PLAYGROUND = "playground.html"
_CHECK = 'otter.Notebook(tests_dir="checks").check("{}")'
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("paradox.book", "handout"))
# What a student prints is discarded, or a loop that never ends could fill the teacher's memory.
_SILENCE = "import os, sys; sys.stdout = sys.stderr = open(os.devnull, 'w', encoding='utf-8')"


def write(out: Path, project: Path = PROJECT) -> list[Path]:
    """Write the notebooks, their checks and the playground, and return the notebooks' paths.

    A file that was changed since may hold answers, and then nothing is replaced.
    """
    with outputs.writing(out, []) as staging:
        for path in project.glob("notebooks/*.ipynb"):
            nbformat.write(for_students(nbformat.read(path, 4)), staging / path.name)
        for path in project.glob("book/project/*.ipynb"):
            shutil.copyfile(path, staging / path.name)
        _write_checks(staging, checks(project))
        write_text(staging / PLAYGROUND, _playground())
        return sorted(out / path.name for path in staging.glob("*.ipynb"))


def checks(project: Path = PROJECT) -> dict[str, str]:
    """Return Otter's test file for each answer's name. It has the check and its chapter's imports."""
    files, template = {}, _TEMPLATES.get_template("check.py.jinja")
    for path in sorted(project.glob("notebooks/*.ipynb")):
        code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        set_up = ast.parse(code[1].source).body
        imports = [ast.unparse(each) for each in set_up if isinstance(each, ast.Import | ast.ImportFrom)]
        for cell in code:
            if "check" in cell.metadata.get("tags", []):
                answer = _answer_of(cell)
                files[answer] = template.render(answer=answer, imports=imports, source=cell.source)
    return files


def _write_checks(folder: Path, files: dict[str, str]) -> None:
    for answer, text in files.items():
        write_text(folder / f"checks/{answer}.py", text)


def _answer_of(cell: Any) -> str:
    return next(ANSWER.finditer(cell.source))[0]


def _playground() -> str:
    with tempfile.TemporaryDirectory() as scratch:
        interactive.write_weights(Path(scratch), [MODEL])
        (weights,) = (path.read_text(encoding="utf-8") for path in Path(scratch).rglob("*.js"))
    page = _TEMPLATES.get_template("playground.html.jinja")
    return page.render(weights=weights, playground=interactive.playground([MODEL]))


def for_students(notebook: Any) -> Any:
    """Blank the solutions of a notebook, hand its checks to Otter, and number its figures."""
    cells = []
    settings = [cell.metadata.get("mystnb", {}) for cell in notebook.cells]
    figures = [each.figure.name for each in settings if "figure" in each]
    for cell in notebook.cells:
        tags, figure = cell.metadata.get("tags", []), cell.metadata.pop("mystnb", {}).get("figure")
        cell.metadata.tags = [tag for tag in tags if tag in ("parameters", "check")]
        if "solution" in tags:
            cell.source, cell.metadata.tags = f"# Your code here.\n{_answer_of(cell)} = ...", ["answer"]
        elif "check" in tags:
            cell.source = f"import otter\n\n{_CHECK.format(_answer_of(cell))}"
        elif {"remove-input", "remove-cell"} & set(tags):
            cell.metadata.jupyter = {"source_hidden": True}
        cell.source = _plain(cell.source, figures)
        cells.append(cell)
        if figure:
            caption = f"*Figure {figures.index(figure.name) + 1}.* {figure.caption}"
            cells.append(new_markdown_cell(caption, id=f"{cell.id}-caption"))
    notebook.cells = cells
    return notebook


def _plain(text: str, figures: list[str]) -> str:
    """Put in the figures' numbers, link to the handouts' playground, and unlink the book's other pages."""
    numbered = {name: f"Figure {number}" for number, name in enumerate(figures, 1)}
    text = REFERENCE.sub(lambda found: numbered.get(found[1], found[0]), text)
    # JupyterLab would take the sentences in an address for a part of the file's name.
    text = re.sub(r'\.\./playground\.(md|html)[^")]*', PLAYGROUND, text)
    return unlinked(text, r"\.\./")


def write_grades(folder: Path, out: Path, seconds: int) -> Path:
    """Run each notebook in `folder`, for at most so many `seconds` per cell, and return the table's path.

    A row is a notebook, with `student notebook outcome solved` and a column for each answer. That has 1 if
    the answer is right and 0 if it is not, and is empty if it was not checked.
    """
    found = sorted(path.relative_to(folder) for path in folder.rglob("*.ipynb*"))
    # Jupyter and macOS keep hidden copies.
    names = [name for name in found if not any(part.startswith(".") for part in name.parts)]
    if not names:
        raise InputError(f"{folder} has no notebooks. Give the folder with the students' .ipynb files.")
    files, rows = checks(), []
    with outputs.writing(out, ["grades.tsv"]) as staging:
        for name in tqdm(names, unit="notebook", disable=None):
            outcome, marks = _graded(folder / name, files, seconds)
            about = {"student": name.parts[0].partition(".ipynb")[0], "notebook": name.as_posix()}
            rows.append(about | {"outcome": outcome, "solved": sum(marks.values())} | marks)
        answers = [answer for answer in files if any(answer in row for row in rows)]
        write_table(staging / "grades.tsv", pd.DataFrame(rows)[[*about, "outcome", "solved", *answers]])
    return out / "grades.tsv"


def _graded(path: Path, files: dict[str, str], seconds: int) -> tuple[str, dict[str, int]]:
    """Run one notebook's code, and then our checks of the chapter that it answers."""
    try:
        code = [str(cell.source) for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    except Exception:  # nbformat raises errors of many kinds for a damaged file
        return "not a readable notebook", {}
    chapters = ANSWER.findall("\n".join(code))
    answers = [each for each in files if ANSWER.findall(each)[0] in chapters]
    if not answers:
        return "no exercise of the book", {}
    theirs = [re.sub(r"otter\.Notebook\(.*", "pass", source) for source in code]
    ours = [f"import otter; assert {_CHECK.format(answer)}.passed_all" for answer in answers]
    try:
        failed = _failing([_SILENCE, *theirs, *ours], files, seconds)
    except CellTimeoutError:
        return f"stopped, since a cell took over {count(seconds, 'second')}", {}
    except DeadKernelError:
        return "stopped, since the kernel died", {}
    errors, wrong = sum(failed[: -len(ours)]), failed[-len(ours) :]
    outcome = f"graded, with an error in {count(errors, 'cell')}" if errors else "graded"
    return outcome, {answer: int(not each) for answer, each in zip(answers, wrong, strict=True)}


def _failing(code: list[str], files: dict[str, str], seconds: int) -> list[bool]:
    """Run each cell in a new kernel, in a folder that has only the checks, and say which raised an error."""
    notebook = new_notebook(cells=list(map(new_code_cell, code)))
    with tempfile.TemporaryDirectory() as scratch, executing.new_kernel() as kernel:
        _write_checks(Path(scratch), files)
        client = NotebookClient(notebook, kernel, timeout=seconds, allow_errors=True)
        # `client.execute` would swallow the teacher's Ctrl-C. `new_kernel` kills a kernel that will not end.
        with client.setup_kernel(cwd=scratch, stdout=DEVNULL, stderr=DEVNULL):
            try:
                done = [client.execute_cell(cell, place) for place, cell in enumerate(notebook.cells)]
            finally:
                kernel.connected.stop_channels()
    return [any(output.output_type == "error" for output in cell.outputs) for cell in done]
