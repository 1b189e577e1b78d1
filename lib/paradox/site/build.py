"""Build the book: check its inputs, have the chapters executed, and render them with Jupyter Book."""

import json
import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import metadata
from pathlib import Path

import nbformat

from paradox import InputError, System, languages
from paradox.cores import cores
from paradox.findings import series, t5
from paradox.io import datasets, outputs
from paradox.io.encodings import as_utf8
from paradox.io.files import hash_files, make_folder, read_bytes, write_text
from paradox.site import INSTALLED, PROJECT, executing, launching, printing
from paradox.systems import shipped
from paradox.systems.runs import choose
from paradox.training.recipes import TRAIN_SIZES

MOST_AT_ONCE = 4  # chapters, each of which can take a gigabyte


def build(
    out: Path,
    profile: str = "quick",
    systems: Sequence[str] = (),
    runs: Path | None = None,
    project: Path = PROJECT,
    language: str = "nl",
    own_chapters: Sequence[Path] = (),
    pdf: bool = False,
    repository: str = "",
) -> Path:
    """Build the book, and return its first page. `out/html` is replaced only if there was no warning."""
    if not (project / "_toc.yml").is_file():
        raise InputError("The book's sources are not installed. Install paradox-mt again.")
    if profile == "paper" and runs is None:
        raise InputError("The paper profile tests the systems of a runs table. Give one with --runs.")
    repository = launching.address(repository)
    if pdf:
        printing.require_chromium()
    html, chapters = out / "html", out / "chapters"
    pages_before = list(outputs.written(html))
    outputs.claim(html, [".buildinfo", "index.html", *pages_before])
    notebooks = sorted((project / "notebooks").resolve().glob("*.ipynb"))
    added = _named(own_chapters)
    executed_files = [chapters / name for name in [*(path.name for path in notebooks), *added]]
    for executed in executed_files:
        if executed.exists() and b'"papermill"' not in executed.read_bytes():
            raise InputError(f"{executed} exists, and no build wrote it. Move it, or choose another --out.")
    inputs, explored = _check_inputs(profile, systems, runs, language)
    make_folder(out)
    given = {"profile": profile, "systems": list(systems), "runs": str(runs or ""), "language": language}
    for name, notebook in added.items():  # first, since a fault in one of these is the likeliest
        with executing.new_kernel() as kernel:
            executing.execute(kernel, notebook, chapters.resolve() / name, given, folder=notebook.parent)
    package = _package_hash()
    # Other systems may fill the memory or a GPU, or be a command that must not run twice at once.
    at_once = 1 if systems or runs or profile != "quick" else min(cores(), len(notebooks), MOST_AT_ONCE)
    # Jupyter Book walks every file below its source folder, so it gets one without .venv and runs.
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as background:
        source = Path(scratch)
        with executing.started(notebooks, at_once, chapters.resolve(), given, package, inputs) as kernels:
            from paradox.site import interactive, pages  # slow to import, so the chapters start first

            pages.write_other_pages(source, project, pdf)
            has_explorer = (project / "book/explorer.md").exists()
            explorer: Callable[[], str] = partial(interactive.explorer, explored, language)
            # Even Ctrl-C waits for the background thread, so only the quick desk models translate there.
            if has_explorer and at_once > 1:
                next(kernels)  # Wait until one kernel has finished, and its core is free.
                explorer = background.submit(explorer).result
            list(kernels)
        pages.write_chapters(source, executed_files)
        pages.render(source, launching.buttons(repository))

        if pdf:
            printing.write_pdf(source / "_build/html", pages.printed(source))
        for notebook in executed_files:  # a reader downloads the notebook as it ran
            copy = source / "_build/html/_sources/book/chapters" / notebook.name
            write_text(copy, launching.standalone(notebook, repository))
            script = f"saveNotebook({json.dumps(copy.read_text(encoding='utf-8'))});"  # for book.js
            write_text(copy.with_suffix(".ipynb.js"), script)
        if has_explorer:
            pages.insert_explorer(source, explorer())
        with outputs.writing(html, pages_before) as staging:
            shutil.copytree(source / "_build/html", staging, dirs_exist_ok=True)
    return (html / "index.html").resolve()


def _named(own_chapters: Sequence[Path]) -> dict[str, Path]:
    """Check the user's own notebooks, and name each so that it is safe in an address and follows ours."""
    named = {}
    for number, path in enumerate(own_chapters, 1):
        try:
            notebook = nbformat.reads(as_utf8(read_bytes(path), path).decode(), 4)
        except (nbformat.ValidationError, nbformat.reader.NotJSONError, AttributeError):
            raise InputError(f"{path} is no Jupyter notebook. Give a file that JupyterLab saved.") from None
        if not any(
            cell.cell_type == "markdown" and re.search("(?m)^# ", cell.source) for cell in notebook.cells
        ):
            raise InputError(f"{path} has no title. Begin it with a Markdown cell such as: # My test")
        named[f"own_{number}_{re.sub('[^A-Za-z0-9]+', '_', path.stem)}.ipynb"] = path.resolve()
    return named


def _check_inputs(
    profile: str, systems: Sequence[str], runs: Path | None, language: str
) -> tuple[str | None, list[System]]:
    """Fail now, and not minutes later in the first chapter that translates.

    Returns what the parameters' files hold, or None for a system that can change unseen. Also the systems
    that the explorer shows.
    """
    target = languages.load(language)
    by_size = [f"desk-{size}" for size in reversed(TRAIN_SIZES) if f"desk-{size}" in shipped()]
    chosen = choose(systems or by_size, runs, target.code)
    explored = series.last_models(chosen)
    if runs and (checkpoints := runs.with_name("checkpoints.tsv")).is_file():
        chosen += choose([], checkpoints, target.code)
    if profile != "quick":
        datasets.release()
    if profile == "full" and t5.runnable():
        t5.load_german(t5.T5)
    known = all(system.is_model for system in chosen)
    inputs = repr([target, [(system.name, system.settings, system.row) for system in chosen]])
    return inputs if known else None, explored


def _package_hash() -> str:
    """Hash the package's code, data and models, and the versions of all that is installed beside it."""
    package = INSTALLED.parents[1]
    files = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc")
    versions = sorted(f"{each.name} {each.version}" for each in metadata.distributions())
    return hash_files(sorted(path for path in files if INSTALLED not in path.parents)) + repr(versions)
