import shutil
import sys

import pytest

from paradox.site import PROJECT


@pytest.mark.slow
def test_make_lab_opens_a_chapter_that_runs(tmp_path, in_lab):
    shutil.copytree(PROJECT / "notebooks", tmp_path / "notebooks")
    command = ["make", "-f", PROJECT / "Makefile", "lab", "READY=", f"VENV={sys.prefix}"]
    shown = in_lab(command, "01_data.ipynb")
    assert shown.count("Right.") == 3
    assert "traceback" not in shown
