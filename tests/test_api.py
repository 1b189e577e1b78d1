"""The declared calls."""

import doctest
import subprocess
import sys

import pandas as pd
import pytest

import paradox

FUNCTIONS = [name for name in paradox.__all__ if name.islower()]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_call_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = doctest.DocTestFinder().find(getattr(paradox, name), globs={"paradox": paradox})
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed


@pytest.mark.parametrize("rules", ["paper", "audited"])
@pytest.mark.parametrize("name", ["generated", "authors"])
def test_the_steps_give_exactly_what_evaluate_gives(authors_folder, name, rules):
    where, size = (authors_folder, 40) if name == "authors" else (name, 1)
    suite, system = paradox.load_suite(where, size=size), paradox.load_system("desk-medium", beam=1)
    translations = dict(zip(suite.lines(), system.translate(suite.lines()), strict=True))
    items = paradox.judge(suite, translations, rules, system=system)
    whole = paradox.evaluate(system, where, size=size, rules=rules)
    pd.testing.assert_frame_equal(items, whole.items)
    pd.testing.assert_frame_equal(paradox.summarise(items), whole.summary)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda suite: paradox.judge(suite, ["Ja."]), "must be a dict"),
        (lambda suite: paradox.judge(suite, {}), "has no text for"),
        (lambda suite: paradox.summarise(suite.items), "as `judge` gives it"),
        (
            lambda suite: paradox.compare(paradox.judge(suite, {line: line for line in suite.lines()})),
            "two or more",
        ),
        (lambda suite: paradox.compare(), "two or more"),
    ],
)
def test_a_step_refuses_what_is_not_the_last_steps_result(call, message):
    with pytest.raises(paradox.InputError, match=message):
        call(paradox.load_suite(size=1, tests=["systematicity"]))


def test_the_toolkit_loads_nothing_of_the_book(tmp_path):
    program = """
import sys, paradox
from paradox.cli import main
[getattr(paradox, name) for name in paradox.__all__]
main("run --system desk-small cmd:cat --beam 1 --size 1 --rules audited --out run".split())
main("export --size 1 --out suite".split())
main("score suite suite/source.txt --out scores".split())
main("annotate sample run --systematicity 2 --substitutivity 2 --out pairs".split())
print([name for name in sys.modules if name.startswith(("paradox.findings", "paradox.book"))])
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[]", done.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"run", "suite", "scores", "pairs"}
