import shutil
import sys

import nbformat
import pytest

from paradox.io.files import read_table
from paradox.site import PROJECT


@pytest.mark.slow
def test_make_lab_opens_a_chapter_that_runs(tmp_path, in_lab):
    shutil.copytree(PROJECT / "notebooks", tmp_path / "notebooks")
    command = ["make", "-f", PROJECT / "Makefile", "lab", "READY=", f"VENV={sys.prefix}"]
    shown = in_lab(command, "01_data.ipynb")
    assert shown.count("Right.") == 3
    assert "traceback" not in shown


@pytest.mark.slow
def test_a_handout_checks_an_answer_in_jupyterlab_and_is_graded(tmp_path, in_lab, paradox):
    paradox("handout", "--out", tmp_path / "class")
    notebook = nbformat.read(path := tmp_path / "class/01_data.ipynb", 4)
    first, second, _ = (cell for cell in notebook.cells if "answer" in cell.metadata.get("tags", []))
    first.source, second.source = "answer_1_1 = 1960", "answer_1_2 = ['One.', 'Two.']"
    nbformat.write(notebook, path)
    shown = in_lab([sys.executable, "-m", "jupyterlab", "class"], path.name)
    assert [each for each in ("passed!", "Not yet", "There is no answer yet") if each not in shown] == []
    assert "traceback" not in shown
    (tmp_path / "handed-in").mkdir()
    shutil.copy(path, tmp_path / "handed-in/Anna.ipynb")
    paradox("grade", tmp_path / "handed-in", "--out", tmp_path / "grades")
    (row,) = read_table(tmp_path / "grades/grades.tsv").to_numpy().tolist()
    assert row == ["Anna", "Anna.ipynb", "graded", "1", "1", "0", "0"]
