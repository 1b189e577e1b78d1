"""Build the book: check its inputs, have the chapters executed, and render them with Jupyter Book."""

import importlib.util
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from paradox import languages
from paradox.book import INSTALLED, PROJECT
from paradox.cores import cores
from paradox.errors import InputError, ToolError
from paradox.evaluation.runs import choose
from paradox.sources import authors
from paradox.study import reference, series
from paradox.systems import shipped
from paradox.systems.system import System
from paradox.text import outputs
from paradox.text.files import hash_files, make_folder, write_text
from paradox.training.recipes import TRAIN_SIZES

MOST_AT_ONCE = 4  # chapters, each of which can take a gigabyte


def build(
    out: Path,
    profile: str = "quick",
    systems: Sequence[str] = (),
    runs: Path | None = None,
    project: Path = PROJECT,
    language: str = "nl",
) -> Path:
    """Build the book, and return its first page. `out/html` is replaced only if there was no warning."""
    if not all(
        map(importlib.util.find_spec, ("papermill", "jupyter_book", "scrapbook", "seaborn", "latex2mathml"))
    ):
        raise InputError("The book needs more packages. Install paradox-mt with its `book` extra.")
    if not (project / "_toc.yml").is_file():
        raise InputError("The book's sources are not installed. Install paradox-mt again.")
    if profile == "paper" and runs is None:
        raise InputError("The paper profile tests the systems of a runs table. Give one with --runs.")
    html, chapters = out / "html", out / "chapters" if project == INSTALLED else project / "book/chapters"
    pages_before = list(outputs.written(html))
    outputs.claim(html, [".buildinfo", "index.html", *pages_before])
    for executed in (chapters / path.name for path in project.glob("notebooks/*.ipynb")):
        if executed.exists() and b'"papermill"' not in executed.read_bytes():
            raise InputError(f"{executed} exists, and no build wrote it. Move it, or choose another --out.")
    inputs, explored = _check_inputs(profile, systems, runs, language)
    import joblib

    from paradox.book.site import executing

    make_folder(out)
    given = {"profile": profile, "systems": list(systems), "runs": str(runs or ""), "language": language}
    notebooks, package = sorted((project / "notebooks").resolve().glob("*.ipynb")), _package_hash()
    # Other systems may fill the memory or a GPU, or be a command that must not run twice at once.
    at_once = 1 if systems or runs or profile != "quick" else min(cores(), len(notebooks), MOST_AT_ONCE)
    with joblib.parallel_config("loky", inner_max_num_threads=1), tempfile.TemporaryDirectory() as claims:
        settings = notebooks, chapters.resolve(), Path(claims), given, package, inputs
        parallel = joblib.Parallel(at_once, batch_size=1, return_as="generator" if at_once > 1 else "list")
        workers = parallel([joblib.delayed(executing.take_turns)(*settings)] * at_once)
        from paradox.book.site import explorer, handout, pages  # meanwhile, if there are several

        exploring = explorer.fragment(explored, language) if (project / "book/explorer.md").exists() else ""
        list(workers)
    # Jupyter Book walks every file below its source folder, so it gets one without .venv and runs.
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch)
        pages.write(source, project, [chapters / each.name for each in notebooks], exploring)
        _render(source)
        for notebook in notebooks:  # a reader downloads the notebook as it ran
            copy = source / "_build/html/_sources/book/chapters" / notebook.name
            write_text(copy, handout.standalone(chapters / notebook.name))
            script = f"saveNotebook({json.dumps(copy.read_text(encoding='utf-8'))});"  # for book.js
            write_text(copy.with_suffix(".ipynb.js"), script)
        _quieten(source / "_build/html")
        with outputs.writing(html, pages_before) as staging:
            shutil.copytree(source / "_build/html", staging, dirs_exist_ok=True)
    return (html / "index.html").resolve()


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
    explored = [system for system, _ in series.last_models(chosen)]
    if runs and (checkpoints := runs.with_name("checkpoints.tsv")).is_file():
        chosen += choose([], checkpoints, target.code)
    if profile != "quick":
        authors.release()
    if profile == "full" and reference.runnable():
        reference.load(reference.T5)
    known = all(system.is_model for system, _ in chosen)
    inputs = repr([target, [(system.settings, columns) for system, columns in chosen]])
    return inputs if known else None, explored


def _package_hash() -> str:
    """Hash the package's code, data and models, and the versions of all that is installed beside it."""
    package = INSTALLED.parents[1]
    files = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc")
    versions = sorted(f"{each.name} {each.version}" for each in metadata.distributions())
    return hash_files(sorted(path for path in files if INSTALLED not in path.parents)) + repr(versions)


def _quieten(html: Path) -> None:
    """Take out what only gives errors: font preloads under file://, and Thebe, whose script comes twice."""
    unwanted = re.compile(
        r'<link rel="preload" as="font"[^>]*>|<script[^>]*?(>const THEBE_|sphinx-thebe).*?</script>'
    )
    for page in html.rglob("*.html"):
        write_text(page, unwanted.sub("", page.read_text(encoding="utf-8")))


def _render(source: Path) -> None:
    """Run Jupyter Book on `source`. A warning counts as a failure."""
    from paradox.book.site.executing import COLLECT_SELDOM

    program = f"{COLLECT_SELDOM}; from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", program, "build", str(source)]
    command += ["--warningiserror", "--keep-going", "--nitpick", "--quiet"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode or not (source / "_build/html/index.html").is_file():
        report = (done.stderr.split("Traceback")[0].strip() or done.stderr).replace(f"{source}/", "")
        raise ToolError(f"Jupyter Book failed, and warnings count as failures:\n{report}")
