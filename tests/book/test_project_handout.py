import ast
import re

import nbformat
import pytest
from nbclient import NotebookClient

import paradox
from paradox.site import PROJECT
from paradox.systems.checkpoint import fairseq_available

NO_FAIRSEQ = "import sys; sys.modules['fairseq'] = None"


def read(name):
    return nbformat.read(PROJECT / f"book/project/{name}.ipynb", 4)


def run(name, folder, parameters, check):
    """Run a notebook with more code after its parameters and at its end, and return what it shows."""
    notebook = read(name)
    (cell,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
    cell.source += f"\n{parameters}"
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    NotebookClient(notebook, timeout=300).execute(cwd=folder)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "\n".join(each.get("text") or each.data.get("text/markdown", "") for each in outputs)


@pytest.mark.parametrize("name", ["project", "example"])
def test_a_notebook_stands_alone_on_the_public_api(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert not any(cell.get("outputs") or "](" in cell.source for cell in notebook.cells)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    imports = [
        ast.unparse(each)
        for each in ast.walk(ast.parse(code))
        if isinstance(each, ast.Import | ast.ImportFrom)
    ]
    assert [each for each in imports if "paradox" in each] == ["import paradox"]
    used = set(re.findall(r"\bparadox\.(\w+)", code))
    assert "evaluate" in used and used <= set(paradox.__all__)


def test_the_handout_runs_as_it_is_without_fairseq(tmp_path):
    shown = run("project", tmp_path, NO_FAIRSEQ, "assert 0 < low < table['value'].item() < high <= 1")
    assert re.search(r"Interval: 0\.\d\d to [01]\.\d\d\. Prediction: above 0\.9\.", shown)


@pytest.mark.skipif(not fairseq_available(), reason="no fairseq")
def test_the_training_track_subtracts_the_control_from_the_changed_model(tmp_path):
    check = """
row = table.iloc[0]
assert "rotary" in row.system_a and "rotary" not in row.system_b
assert row.n > 0 and low <= row.difference <= high
"""
    shown = run("project", tmp_path, "track, control['max_updates'] = 'training', 100", check)
    assert "Interval: " in shown and len(list(tmp_path.glob("runs/*/runs.tsv"))) == 2


def test_the_examples_conclusion_is_true_of_its_run(tmp_path):
    check = """
assert rate.value < threshold and 2 <= failed["template"].nunique() < len(rows) / 2
both = result.items["translation"] + result.items["variant_translation"]
assert rate.excluded and both[result.items["verdict"].isna()].str.contains("Petrus").all()
shown = both[failed.drop_duplicates("template").index[0]]
assert "heeft een nieuwe auto gekocht" in shown and "kocht een nieuwe auto" in shown
"""
    assert "Outcome: **undecided**" in run("example", tmp_path, NO_FAIRSEQ, check)


def test_the_timetable_fills_the_class_and_each_point_has_a_criterion():
    page = (PROJECT / "book/project.md").read_text()
    assert sum(map(int, re.findall(r"(?m)^\| (\d+) \|", page))) == 90
    rows = re.findall(r"(?m)^\| (\w+)[^|]* \| (\d+) \| (.*) \|$", page)
    assert all(int(points) == len(criteria.split(". ")) for _, points, criteria in rows)
    assert sum({name: int(points) for name, points, _ in rows}.values()) == 20
