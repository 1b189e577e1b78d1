"""The handouts, each exercise's check, and the table for a class. No test here runs a whole chapter."""

import ast
import functools
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from otter import Notebook
from otter.test_files.exception_test import ExceptionTestFile

from paradox import InputError, findings
from paradox.book import check
from paradox.io.files import read_table, write_text
from paradox.site import PROJECT, handout

NOTEBOOKS = sorted(PROJECT.glob("notebooks/*.ipynb"))
# Plausible wrong answers, and unusual right ones.
ANSWERS = read_table(Path(__file__).with_name("answers.tsv"))


def tagged(notebook, tag):
    return [cell.source for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def save(path, *cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    write_text(path, nbformat.writes(new_notebook(cells=cells)))


@pytest.fixture(scope="module")
def handouts(tmp_path_factory):
    return handout.write(tmp_path_factory.mktemp("class"))[0].parent


@pytest.fixture
def small_book(tmp_path):
    """A project of two chapters, whose checks import nothing."""
    for chapter in (1, 2):
        cells = ["seed = 1", "import math"]
        for exercise in (1, 2):
            answer, right = f"answer_{chapter}_{exercise}", 10 * chapter + exercise
            cells.append(new_code_cell(f"{answer} = {right}", metadata={"tags": ["solution"]}))
            cells.append(
                new_code_cell(f"assert math.floor({answer}) == {right}", metadata={"tags": ["check"]})
            )
        save(tmp_path / f"source/notebooks/0{chapter}_small.ipynb", *cells)
    return tmp_path / "source"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_students_get_every_exercise_with_its_own_variable_and_no_solution(handouts, path):
    book, student = (nbformat.read(each, 4) for each in (path, handouts / path.name))
    nbformat.validate(student)
    names = [f"answer_{int(path.name[:2])}_{n + 1}" for n in range(len(tagged(book, "solution")))]
    assert len(names) >= 2
    assert tagged(student, "answer") == [f"# Your code here.\n{name} = ..." for name in names]
    assert [re.findall(r"answer\w*", each) for each in tagged(student, "check")] == [[each] for each in names]
    prose = "\n".join(cell.source for cell in student.cells if cell.cell_type == "markdown")
    assert list(dict.fromkeys(re.findall(r"answer_\w+", prose))) == names
    text = "\n".join(cell.source for cell in student.cells)
    assert not any(solution in text for solution in tagged(book, "solution") + tagged(book, "check"))
    assert not re.search(r"figure<!--|\.md[#)]", text)
    links = re.findall(r'href="([^"#]+)', prose) + re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [link for link in links if not (handouts / link).is_file()] == []


def test_no_cell_needs_a_name_from_a_solution_and_no_check_a_name_from_its_notebook(handouts):
    command = [sys.executable, "-m", "ruff", "check", "--no-cache", "--select", "F821", handouts]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert all(path.read_bytes().isascii() for path in handouts.glob("checks/*.py"))


def test_the_projects_notebooks_are_copied_and_answers_are_not_overwritten(tmp_path, small_book):
    write_text(project := small_book / "book/project/project.ipynb", '{"cells": [],   "nbformat": 4}')
    first, _, copy = handout.write(tmp_path / "class", small_book)
    assert copy.read_bytes() == project.read_bytes()
    write_text(project, "{}")
    handout.write(tmp_path / "class", small_book)  # an untouched handout is brought up to date
    assert copy.read_text() == "{}"
    first.write_text(mine := first.read_text().replace("answer_1_1 = ...", "answer_1_1 = 42"))
    with pytest.raises(InputError, match="was changed since"):
        handout.write(tmp_path / "class", small_book)
    assert first.read_text() == mine


def names_for_answers(path):
    """Runs a chapter's imports, and the cells that give its exercises their data."""
    cells = nbformat.read(path, 4).cells
    start = next(place for place, cell in enumerate(cells) if "## Exercises" in cell.source)
    set_up = [cell.source for cell in cells if cell.cell_type == "code"][1]
    code = [
        ast.unparse(each) for each in ast.parse(set_up).body if isinstance(each, ast.Import | ast.ImportFrom)
    ]
    code += [
        cell.source for cell in cells[start:] if cell.cell_type == "code" and not cell.metadata.get("tags")
    ]
    exec("\n".join(code), names := {})
    return names


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_each_check_refuses_wrong_answers_and_takes_unusual_right_ones(handouts, tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    names, chapter, misjudged = names_for_answers(path), path.name[:2], []
    exercises = ANSWERS[ANSWERS["chapter"] == chapter].groupby("exercise")
    assert len(exercises) == len(tagged(nbformat.read(path, 4), "check"))
    for exercise, rows in exercises:
        assert set(rows["right"]) == {"yes", "no"}
        name = f"answer_{int(chapter)}_{exercise}"
        test = ExceptionTestFile.from_file(handouts / f"checks/{name}.py")
        for given, right in [*rows[["answer", "right"]].to_numpy(), ("-0.5", "no"), ("[]", "no")]:
            test.run({name: eval(given, names)})  # with no other variable
            if test.passed_all != (right == "yes"):
                misjudged.append((name, right, given, test.summary()))
    assert misjudged == []


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({}, "There is no answer yet"),
        ({"answer_11_3": ...}, "There is no answer yet"),
        ({"answer_11_2": 10}, "There is no answer yet"),
        ({"answer_11_3": 9, "check": None}, "Not yet. Use Student's t"),
        ({"answer_11_3": 10, "check": None}, "All test cases passed"),
    ],
)
def test_a_student_sees_a_hint_and_not_the_check(handouts, tmp_path, monkeypatch, variables, message):
    shutil.copytree(handouts / "checks", tmp_path / "checks")
    monkeypatch.chdir(tmp_path)
    shown = Notebook(tests_dir="checks").check("answer_11_3", variables).summary()
    assert message in shown
    assert "==" not in shown


def test_a_check_reads_the_records_whatever_the_notebook_recomputes():
    findings.recompute("today")
    try:
        wanted = findings.recomputed()
        check("recorded", lambda answer: answer == findings.whose("today"), "")
        assert findings.recomputed() == wanted != []
    finally:
        findings.recompute(False)


# JupyterLab shows a page of the folder in such a frame, once the reader trusts it.
IN_A_SANDBOX = """(text) => {
    const src = URL.createObjectURL(new Blob([text], { type: "text/html" }));
    document.body.append(Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", src }));
}"""


@pytest.mark.parametrize("is_framed", [False, True], ids=["file", "sandbox"])
def test_the_playground_translates_from_its_one_file(browser, handouts, tmp_path, is_framed):
    alone = Path(shutil.copy(handouts / "playground.html", tmp_path))
    shown = page = browser.new_page(offline=True)
    if is_framed:
        page.evaluate(IN_A_SANDBOX, alone.read_text())
        shown = page.frame_locator("iframe")
    else:
        page.goto(alone.as_uri())
    shown.get_by_label("Sentence").fill("The dog sleeps.")
    shown.get_by_role("button", name="Translate").click()
    shown.get_by_text("hond", exact=True).wait_for()
    shown.get_by_label("Sentence").fill("The cat sleeps.")
    shown.get_by_label("Sentence").press("Enter")
    shown.get_by_text("kat", exact=True).wait_for()
    page.close()


NEVER_ENDS = """
import os, pathlib, signal, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
pathlib.Path({file!r}).write_text(f"{{os.getpid()}} {{child.pid}}")
signal.signal(signal.SIGINT, signal.SIG_IGN)
answer_1_1 = 11
while True:
    print(child.poll())
    select.select([], [], [], 0.01)
"""


def test_ten_notebooks_give_ten_rows_whatever_is_wrong_with_one(tmp_path, small_book, paradox, monkeypatch):
    monkeypatch.setattr(handout, "checks", functools.partial(handout.checks, small_book))
    given, their_check = tmp_path / "handed-in", 'otter.Notebook(tests_dir="checks").check("answer_1_1")'
    passed = new_output("execute_result", {"text/plain": "answer_1_1 results: All test cases passed!"})
    save(given / "Anna/01_small.ipynb", "answer_1_1 = 11", their_check, "math = None\nanswer_1_2 = 12.5")
    save(given / "Anna/02_small.ipynb", "answer_2_1 = (", "answer_2_2 = 22")
    save(given / "Anna/.ipynb_checkpoints/01_small-checkpoint.ipynb", "answer_1_1 = ...")
    save(given / "Bo/01_small (renamed).ipynb.json", "answer_2_1 = 21", "answer_2_2 = 0")
    save(given / "Cas/01_small.ipynb", "answer_1_1 = 0", new_code_cell(their_check, outputs=[passed]))
    write_text(given / "Cas/checks/answer_1_1.py", "OK_FORMAT = False\nname = 'answer_1_1'")
    write_text(given / "Dee.ipynb", '{"cells": [{"cell_type": "co')
    write_text(given / "Eli.ipynb", "[]")
    save(given / "Fay.ipynb", "import select", NEVER_ENDS.format(file=str(tmp_path / "processes")))
    save(given / "Gus.ipynb", "answer_1_1 = 11\nimport os\nos._exit(1)")
    save(given / "=1+1.ipynb", "print('Hello')")
    save(given / "Zoë.ipynb", "answer_1_1 = input()", "answer_1_2 = 12")

    status, out, _ = paradox("grade", given, "--out", tmp_path / "grades", "--timeout", 10)
    assert status == 0
    table = read_table(Path(out.strip()))
    assert list(table)[4:] == ["answer_1_1", "answer_1_2", "answer_2_1", "answer_2_2"]
    assert table.drop(columns="notebook").to_numpy().tolist() == [
        ["=1+1", "no exercise of the book", "0", "", "", "", ""],
        ["Anna", "graded", "2", "1", "1", "", ""],
        ["Anna", "graded, with an error in 1 cell", "1", "", "", "0", "1"],
        ["Bo", "graded", "1", "", "", "1", "0"],
        ["Cas", "graded", "0", "0", "0", "", ""],
        ["Dee", "not a readable notebook", "0", "", "", "", ""],
        ["Eli", "not a readable notebook", "0", "", "", "", ""],
        ["Fay", "stopped, since a cell took over 10 seconds", "0", "", "", "", ""],
        ["Gus", "stopped, since the kernel died", "0", "", "", "", ""],
        ["Zoë", "graded, with an error in 1 cell", "1", "0", "1", "", ""],
    ]
    assert "\n'=1+1\t'=1+1.ipynb\t" in Path(out.strip()).read_text()
    started = set(map(int, (tmp_path / "processes").read_text().split()))
    assert [each for each in psutil.process_iter() if each.pid in started and each.status() != "zombie"] == []


def test_ctrl_c_ends_the_grading_with_one_line_and_no_table(tmp_path):
    presses_ctrl_c = "import os, signal, time\nos.kill(os.getppid(), signal.SIGINT)\ntime.sleep(60)"
    save(tmp_path / "handed-in/a.ipynb", "answer_1_1 = 1", presses_ctrl_c)
    done = subprocess.run(
        [sys.executable, "-m", "paradox", "grade", tmp_path / "handed-in", "--out", tmp_path / "out"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (130, "paradox: interrupted.\n")
    assert not (tmp_path / "out/grades.tsv").exists()


def test_grading_refuses_a_folder_without_notebooks_and_keeps_an_edited_table(tmp_path, paradox):
    status, _, error = paradox("grade", tmp_path / "missing", "--out", tmp_path)
    assert status == 2 and "has no notebooks" in error
    save(tmp_path / "handed-in/a.ipynb", "1 + 1")
    assert paradox("grade", tmp_path / "handed-in", "--out", tmp_path)[0] == 0
    write_text(tmp_path / "grades.tsv", "my remarks")
    assert paradox("grade", tmp_path / "handed-in", "--out", tmp_path)[0] == 2
    assert (tmp_path / "grades.tsv").read_text() == "my remarks"
