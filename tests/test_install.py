"""The package outside its checkout, in a new environment without conda."""

import os
import subprocess
import sys

import pytest
import scrapbook

from paradox.site import PROJECT

# Other interpreters to try, separated as in PATH.
PYTHONS = [sys.executable, *filter(None, os.environ.get("PARADOX_TEST_PYTHONS", "").split(os.pathsep))]
GIT_ADDRESS = "git+" + PROJECT.as_uri().replace("://", "://localhost")  # an older pip needs the host


@pytest.mark.slow
@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_runs_the_shipped_model_the_book_and_the_handouts(tmp_path, in_lab, python, origin):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    pip, paradox = (tmp_path / "venv/bin" / name for name in ("pip", "paradox"))
    run(python, "-m", "venv", "venv")
    address = GIT_ADDRESS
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


def newest_python():
    """Returns the newest of the interpreters, among those on which training is supported."""
    program = "import sys; print(sys.version_info.minor)"
    minors = {each: int(subprocess.check_output([each, "-c", program])) for each in PYTHONS}
    return max((each for each in minors if minors[each] <= 13), key=minors.get)


@pytest.mark.slow
def test_after_two_pip_commands_the_chapter_trains_on_the_desk_corpus_and_tests_its_model(tmp_path):
    def run(program, *arguments, check=True):
        path = os.pathsep.join([str(tmp_path / "venv/bin"), os.environ["PATH"]])
        options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "stderr": subprocess.PIPE}
        done = subprocess.run([program, *arguments], text=True, **options)
        assert not (check and done.returncode), done.stderr[-3000:]
        return done.stderr

    run(newest_python(), "-m", "venv", "venv")
    run("pip", "install", "--quiet", f"paradox-mt[book,train] @ {GIT_ADDRESS}")
    advice = run("paradox", "train", "--out", "runs", check=False)
    assert "[book,train] @ git+file://" in advice and "pip install --no-deps fairseq==0.12.2" in advice
    run("pip", "install", "--quiet", "--no-deps", "fairseq==0.12.2")
    run("paradox", "handout", "--out", "class")
    given = "{recipe: desk, train_size: small, positions: rotary, max_updates: 200, size: 1}"
    notebook = next(tmp_path.glob("venv/lib/*/site-packages/paradox/site/sources/notebooks/02_*"))
    run("papermill", notebook, "out.ipynb", "-y", given)
    rates = scrapbook.read_notebook(str(tmp_path / "out.ipynb")).scraps["tests"].data
    trained = rates[rates["group"] == "small+positions=rotary"]
    assert set(trained["test"]) == {"systematicity", "substitutivity", "idioms"}
    assert trained["value"].notna().any()
