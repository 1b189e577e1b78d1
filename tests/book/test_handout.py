import re
import subprocess
import sys

import nbformat
import pytest

from paradox.book.exercises import check, hidden, swaps_a_synonym
from paradox.site import PROJECT, handout


def tagged(notebook, tag):
    return [cell.source for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def test_students_get_every_exercise_with_its_check_and_no_solution(tmp_path, paradox):
    status, out, _ = paradox("handout", "--out", tmp_path)
    assert status == 0
    assert len(out.splitlines()) == 15
    for source in (PROJECT / "notebooks").glob("*.ipynb"):
        book, student = (nbformat.read(path, 4) for path in (source, tmp_path / source.name))
        nbformat.validate(student)
        assert len(tagged(book, "solution")) == len(tagged(student, "check")) >= 3
        assert set(tagged(student, "answer")) == {handout.BLANK}
        text = "\n".join(cell.source for cell in student.cells)
        assert not any(solution in text for solution in tagged(book, "solution") + tagged(book, "check"))
        assert not re.search(r"figure<!--|\.md[#)]", text)


def test_no_cell_of_a_handout_needs_a_name_from_a_solution(tmp_path, monkeypatch):
    monkeypatch.setattr(handout, "hidden", str)  # so that the checks are read too
    handout.write(tmp_path)
    done = subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--select", "F821", tmp_path], capture_output=True
    )
    assert done.returncode == 0, done.stdout.decode()


def test_a_students_answers_are_not_overwritten(tmp_path, paradox):
    first = handout.write(tmp_path)[0]
    assert paradox("handout", "--out", tmp_path)[0] == 0
    first.write_text(mine := first.read_text().replace("answer = ...", "answer = 42"))
    assert paradox("handout", "--out", tmp_path)[0] == 2
    assert first.read_text() == mine


@pytest.mark.parametrize(
    ("answer", "message"), [(..., "no answer yet"), (1, "Not yet. Hint"), ("2", "TypeError")]
)
def test_a_check_fails_on_a_wrong_answer(answer, message):
    check(2, lambda a: a + 1 == 3, "Hint")
    with pytest.raises(AssertionError, match=message):
        check(answer, lambda a: a + 1 == 3, "Hint")


def test_a_failed_check_shows_only_its_hint_and_leaves_no_variable():
    from nbclient import NotebookClient

    source = "secret = 42\ncheck(answer, lambda a: a == secret, 'Think of a book.')"
    cells = ["from paradox.book.exercises import check", hidden(source), "answer = 41", hidden(source)]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, [*cells, "secret"])))
    done = NotebookClient(notebook, allow_errors=True).execute()
    blank, wrong, last = (done.cells[place].outputs[0] for place in (1, 3, 4))
    assert len(blank.traceback) == 1 and "no answer yet" in blank.traceback[0]
    assert wrong.traceback == ["Not yet. Think of a book."] and last.ename == "NameError"


@pytest.mark.parametrize(
    ("british", "american", "expected"),
    [
        ("a car park", "a parking lot", True),
        ("an apartment", "a flat", True),
        ("the colour", "the color", True),
        ("a cow", "a house", False),
        ("a lorry", "the truck", False),
        ("a lorry", "a lorry", False),
    ],
)
def test_a_british_and_an_american_word(british, american, expected):
    assert swaps_a_synonym(f"We see {british}.", f"We see {american}.") is expected
