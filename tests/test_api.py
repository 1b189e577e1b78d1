"""The declared calls, and every name of the first release."""

import doctest
import importlib
import inspect
import json
import operator
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import paradox

RELEASED = json.loads((Path(__file__).with_name("stored") / "released-names.json").read_text())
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
print([name for name in sys.modules if name.startswith(("paradox.study", "paradox.book", "paradox.compat"))])
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[]", done.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"run", "suite", "scores", "pairs"}


@pytest.mark.parametrize("path", RELEASED)
def test_a_released_module_has_its_names_and_their_parameters_in_order(path):
    try:
        module = importlib.import_module(path)
    except ModuleNotFoundError as error:
        if error.name not in ("torch", "fairseq", "transformers"):
            raise
        pytest.skip(f"this install has no {error.name}")
    for name, parameters in RELEASED[path].items():
        found = operator.attrgetter(name)(module)
        if parameters:
            now = inspect.signature(found).parameters
            named = [
                each
                for each in now.values()
                if each.name not in ("self", "cls") and "VAR" not in each.kind.name
            ]
            assert [each.name for each in named[: len(parameters)]] == parameters, name
            assert all(each.default is not each.empty for each in named[len(parameters) :]), name


def test_an_old_module_is_the_new_one_and_an_unknown_name_is_still_an_error():
    from paradox.evaluation import cache as new
    from paradox.study import cache as old
    from paradox.study import results

    assert old is new
    assert results.published_rates("idioms").equals(paradox.evaluation.published.rates("idioms"))
    with pytest.raises(ImportError):
        from paradox.study import nothing  # noqa: F401
    assert not hasattr(results, "nothing")
