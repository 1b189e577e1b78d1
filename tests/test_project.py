import ast
import graphlib
import inspect
import pydoc
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import paradox
from paradox.site import PROJECT
from paradox.site.pages import name_table, names_used

MODULES = {
    ".".join(path.relative_to(PROJECT / "lib").with_suffix("").parts).removesuffix(".__init__"): path
    for path in PROJECT.glob("lib/paradox/**/*.py")
}


def imports_of(path):
    """The package's modules that a file imports, also inside its functions."""
    names = set()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            names |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{each.name}" for each in node.names)
            names |= {name if name in MODULES else node.module for name in inner}
    return names & set(MODULES)


def test_each_folder_imports_only_what_the_architecture_page_allows():
    page = (PROJECT / "book/reference/architecture.md").read_text()
    rows = re.findall(r"(?m)^\| `(\w+)` \|.*\|(.*)\|$", page)
    folders = [name for name, _ in rows]
    assert set(folders) == {path.parent.name for path in PROJECT.glob("lib/paradox/*/__init__.py")}
    for place, (folder, allowed) in enumerate(rows):
        allowed = (
            [*folders[:place], "", "evaluation"] if "all above" in allowed else re.findall(r"\w+", allowed)
        )
        for path in (PROJECT / "lib/paradox" / folder).rglob("*.py"):
            used = {name.partition(".")[2].partition(".")[0] for name in imports_of(path)}
            assert used <= {folder, *allowed, "errors", "names", "cores", "fairseq_shim"}, path


def test_no_modules_import_each_other_in_a_circle():
    order = graphlib.TopologicalSorter({name: imports_of(path) for name, path in MODULES.items()})
    assert set(order.static_order()) == set(MODULES)


def test_the_pages_workflow_passes_actionlint():
    if not (program := shutil.which("actionlint", path=Path(sys.executable).parent)):
        pytest.skip("a pip install has no actionlint")
    done = subprocess.run([program, PROJECT / ".github/workflows/pages.yml"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(("platform", "tool"), [("Linux-x86_64", "env create"), ("Linux-aarch64", "-m venv")])
def test_set_up_takes_pip_where_conda_has_no_fairseq(platform, tool):
    command = ["make", "--dry-run", "--always-make", "setup", f"PLATFORM={platform}", "MAMBA_EXE=micromamba"]
    assert tool in subprocess.run(command, cwd=PROJECT, capture_output=True, text=True).stdout


@pytest.mark.parametrize("path", sorted(PROJECT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_chapter_imports_only_the_public_api_the_book_and_the_findings(path):
    code = "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom) and node.module == "paradox":
            assert {each.name for each in node.names} <= {*paradox.__all__, "book", "findings"}
    assert set(re.findall(r"(?:from|import) (paradox[\w.]*)", code)) <= {
        "paradox",
        "paradox.book",
        "paradox.findings",
    }
    assert set(re.findall(r"(?<![\w./`])paradox\.(\w+)", code)) <= {*paradox.__all__, "book", "findings"}
    things = {name: pydoc.locate(name) for name in names_used(path)}
    assert [name for name, thing in things.items() if callable(thing) and not inspect.getdoc(thing)] == []


def test_the_table_of_names_shows_no_address_in_memory():
    table = name_table(sorted(PROJECT.glob("notebooks/*.ipynb")))
    assert "A function for each of `autoencode, reverse" in table and " at 0x" not in table


def test_the_reading_order_names_files_that_exist():
    files = re.findall(r"\| \d\. `(.*?)`", (PROJECT / "book/reference/architecture.md").read_text())
    assert 0 < len(files) <= 8 and all((PROJECT / "lib/paradox" / name).is_file() for name in files)
