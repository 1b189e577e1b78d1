"""The package outside its checkout, in a new environment without conda."""

import os
import subprocess
import sys

import pytest

from paradox.book import PROJECT

# Other interpreters to try, separated as in PATH.
PYTHONS = [sys.executable, *filter(None, os.environ.get("PARADOX_TEST_PYTHONS", "").split(os.pathsep))]


@pytest.mark.slow
@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_runs_the_shipped_model_the_book_and_the_handouts(tmp_path, in_lab, python, origin):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    pip, paradox = (tmp_path / "venv/bin" / name for name in ("pip", "paradox"))
    run(python, "-m", "venv", "venv")
    address = "git+" + PROJECT.as_uri().replace("://", "://localhost")  # an older pip needs the host
    if origin == "wheel":
        run(pip, "wheel", "--quiet", "--no-deps", PROJECT)
        address = next(tmp_path.glob("*.whl")).as_uri()
    run(pip, "install", "--quiet", f"paradox-mt @ {address}")
    run(paradox, "run", "--system", "desk-full", "--size", "1", "--out", "results")
    assert (tmp_path / "results/report.html").is_file()
    run(pip, "install", "--quiet", f"paradox-mt[book] @ {address}")
    run(paradox, "book", "--out", "book")
    assert (tmp_path / "book/html/book/chapters/07_your_system.html").is_file()
    run(paradox, "handout", "--out", "class")
    shown = in_lab([tmp_path / "venv/bin/jupyter", "lab", "class"], "03_systematicity.ipynb")
    assert "Computed now" in shown
    assert "There is no answer yet" in shown
