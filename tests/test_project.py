import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from paradox.book.build import PROJECT


def test_each_folder_imports_only_what_the_architecture_page_allows():
    page = (PROJECT / "book/reference/architecture.md").read_text()
    rows = re.findall(r"(?m)^\| `(\w+)` \|.*\|(.*)\|$", page)
    folders = [name for name, _ in rows]
    assert set(folders) == {path.parent.name for path in PROJECT.glob("lib/paradox/*/__init__.py")}
    for place, (folder, allowed) in enumerate(rows):
        allowed = folders[:place] if "all above" in allowed else re.findall(r"\w+", allowed)
        for path in (PROJECT / "lib/paradox" / folder).rglob("*.py"):
            imports = [
                node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)
            ]
            names = [f"{node.module}.{each.name}".split(".") for node in imports for each in node.names]
            used = {name[1] for name in names if name[0] == "paradox"}
            assert used <= {folder, *allowed, "errors", "checks", "cores"}, path


def test_the_pages_workflow_passes_actionlint():
    if not (program := shutil.which("actionlint", path=Path(sys.executable).parent)):
        pytest.skip("a pip install has no actionlint")
    done = subprocess.run([program, PROJECT / ".github/workflows/pages.yml"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
