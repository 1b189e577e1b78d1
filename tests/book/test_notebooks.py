"""The chapters, in a real kernel. `make test` runs each of them once more, by building the book."""

import ast
import itertools
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
import scrapbook
from papermill import inspect_notebook

import paradox
from paradox import InputError
from paradox.book import parameters
from paradox.book.plots import DATA_TYPE
from paradox.book.tables import TABLE_TYPE
from paradox.findings.models import ITEMS
from paradox.io.files import read_table, write_lines
from paradox.site import PROJECT
from paradox.site.executing import execute, new_kernel
from paradox.suites import own
from paradox.systems.checkpoint import fairseq_available
from paradox.training.settings import SETTINGS
from paradox.training.toy import toy_corpus

NOTEBOOKS = sorted((PROJECT / "notebooks").glob("*.ipynb"))


def papermill(folder, chapter, *options):
    """Returns the finished process, and all that the chapter showed."""
    command = [sys.executable, "-m", "papermill", PROJECT / f"notebooks/{chapter}.ipynb", "out.ipynb"]
    done = subprocess.run([*command, *map(str, options)], cwd=folder, capture_output=True, text=True)
    cells = nbformat.read(folder / "out.ipynb", 4).cells
    shown = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    return done, [data.get("text/markdown") or data.get("text/plain", "") for data in shown]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_source_notebook_is_clean_and_checks_every_parameter_first(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    # JupyterLab would show the book's own markup as it is.
    assert not any(re.search(r"\{[a-z:]+\}+`[^ ]+`|```\{", cell.source) for cell in notebook.cells)
    assert [cell for cell in code if "parameters" in cell.metadata.get("tags", [])] == code[:1]
    names = re.findall(r"^(\w+) =", code[0].source, re.MULTILINE)
    assert all("  # " in line for line in code[0].source.splitlines())  # for the page of parameters
    assert names[:2] == ["profile", "seed"]
    assert all(f"{name}={name}" in code[1].source for name in names if name not in SETTINGS)
    assert f"book/chapters/{path.stem}\n" in (PROJECT / "_toc.yml").read_text()


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_no_cell_overwrites_a_parameter(path):
    def assigned(cell):
        nodes = list(ast.walk(ast.parse(cell.source)))
        stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        return stored | {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}

    first, *rest = (assigned(cell) for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    assert not first & set().union(*rest)


@pytest.mark.parametrize(
    "given",
    [
        {"profile": "fast"},
        {"seed": "2"},
        {"seed": True},
        {"size": 0},
        {"size": 2.5},
        {"size": 2**31},
        {"systems": "[a, b]"},
        {"systems": []},
        {"suite": 7},
        {"rules": "strict"},
        {"recipe": "huge"},
        {"slurm": "false"},
        {"figures": True},
        {"dropout": [0.1, 1]},
        {"seeds": []},
        {"files": "text.en"},
    ],
)
def test_an_ill_typed_parameter_is_named(given):
    with pytest.raises(InputError, match=f"The parameter {next(iter(given))} must be"):
        parameters.check(**given)


@pytest.mark.parametrize(
    ("chapter", "options", "message"),
    [
        ("03_systematicity", ["-p", "sede", 2], "Unknown parameter 'sede'. Did you mean 'seed'?"),
        ("02_training", ["-p", "seed", "two"], "The parameter seed must be a whole number"),
        ("02_training", ["-p", "architecture", "lstm", "-p", "window", 4], "An LSTM has no self-attention"),
    ],
)
def test_a_wrong_parameter_stops_the_notebook_before_it_shows_anything(tmp_path, chapter, options, message):
    done, shown = papermill(tmp_path, chapter, *options)
    assert done.returncode != 0
    assert message in done.stderr
    assert not any(shown)


def test_the_recorded_sizes_are_the_chapters_defaults():
    for path, size in zip(NOTEBOOKS[2:5], ITEMS.values(), strict=True):
        assert f"size = {size} " in path.read_text()


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_chapter_saves_each_figure_under_its_name_and_glues_one_table(path):
    for cell in nbformat.read(path, 4).cells:
        name = cell.metadata.get("mystnb", {}).get("figure", {}).get("name")
        if name and not cell.source.startswith("Image("):
            assert cell.source.endswith(f'saved(figure, "{name}", figures)')
    assert path.read_text().count('"glue(') == 1


def test_a_chapter_gives_its_figures_and_the_unrounded_rates_of_ones_own_pairs(tmp_path):
    options = ["-p", "suite", own.EXAMPLE, "-p", "size", 3, "-p", "figures", "mine"]
    done, shown = papermill(tmp_path, "03_systematicity", *options)
    assert done.returncode == 0, done.stderr
    summary = scrapbook.read_notebook(str(tmp_path / "out.ipynb")).scraps["summary"].data
    assert summary.equals(paradox.evaluate("desk-large", own.EXAMPLE, size=3, noise=0).summary)
    assert any("because.tsv" in text for text in shown)
    assert len(list(tmp_path.glob("mine/[!.]*"))) == 9
    assert ">consistency</text>" in (tmp_path / "mine/by-template.svg").read_text()
    assert (tmp_path / "mine/by-template.pdf").read_bytes().startswith(b"%PDF")
    assert len(read_table(tmp_path / "mine/by-template.tsv", ["value"])) == 40


def test_the_chapter_on_training_takes_every_setting():
    assert set(SETTINGS) <= set(inspect_notebook(str(NOTEBOOKS[1])))


@pytest.mark.skipif(not fairseq_available(), reason="fairseq is not installed")
def test_the_chapter_on_training_tests_and_compares_what_it_trained(tmp_path):
    pairs = toy_corpus(train=300, valid=0).train
    write_lines(tmp_path / "text.en", pairs["english"])
    write_lines(tmp_path / "text.nl", pairs["dutch"])
    given = "{recipe: desk, files: [text.en, text.nl], width: 32, dropout: [0, 0.3], max_updates: 3, size: 1}"
    done, shown = papermill(tmp_path, "02_training", "-y", given)
    assert done.returncode == 0, done.stderr
    rates = scrapbook.read_notebook(str(tmp_path / "out.ipynb")).scraps["tests"].data
    assert list(rates["group"].unique()) == ["full+width=32", "full+width=32+dropout=0.3", "desk-large"]
    shipped = rates[rates["group"] == "desk-large"].reset_index(drop=True)
    expected = paradox.evaluate("desk-large", size=1, noise=0).summary
    assert shipped[expected.columns].equals(expected)
    for caption in ("translation quality on your validation pairs", "each rate", "paired differences"):
        assert any(text.startswith(f"Computed now: {caption}") for text in shown)


def test_a_parameter_that_is_changed_later_gives_no_stale_result(tmp_path):
    notebook = nbformat.read(NOTEBOOKS[2], 4)
    later = "chapter.translate(['Go.', 'Stop.'])\nsize = 2\nchapter.measure('systematicity')"
    notebook.cells[3:] = [nbformat.v4.new_code_cell(later)]
    nbformat.write(notebook, tmp_path / "short.ipynb")
    with new_kernel() as kernel, pytest.raises(InputError, match="parameter size has changed"):
        execute(kernel, tmp_path / "short.ipynb", tmp_path / "out.ipynb", {})


@pytest.mark.slow
def test_seed_and_size_each_change_the_rates(tmp_path):
    tables = set()
    for seed, size in [(1, 2), (2, 2), (2, 3)]:
        done, shown = papermill(tmp_path, "03_systematicity", "-p", "seed", seed, "-p", "size", size)
        assert done.returncode == 0, done.stderr
        table = next(text for text in shown if text.startswith("Computed now: suite"))
        tables.add(tuple(re.findall(r"\d\.\d\d", table)))
        summary = scrapbook.read_notebook(str(tmp_path / "out.ipynb")).scraps["summary"].data
        assert all(f"{value:.2f}" in table for value in summary["value"]) and len(summary) == 4
    assert len(tables) == 3


@pytest.mark.parametrize(
    "chapter",
    [
        "03_systematicity",
        pytest.param("04_substitutivity", marks=pytest.mark.slow),
        pytest.param("05_idioms", marks=pytest.mark.slow),
        pytest.param("07_your_system", marks=pytest.mark.slow),
    ],
)
def test_a_chapter_runs_on_other_systems_even_useless_ones(tmp_path, chapter):
    systems = "systems: ['cmd:sed s/.*//', 'cmd:cat']"
    done, shown = papermill(tmp_path, chapter, "-y", systems, "-p", "size", 1)
    assert done.returncode == 0, done.stderr
    assert "100% of items have an empty translation" in " ".join(shown)
    assert not re.search(r"\bnan\b", " ".join(shown))


@pytest.mark.parametrize("chapter", ["11_verdict", pytest.param("05_idioms", marks=pytest.mark.slow)])
def test_a_runs_table_replaces_the_recorded_study(tmp_path, chapter):
    commands = ["cmd:tr a-m n-z", "cmd:tr n-z a-m", "cmd:tr a-e v-z", "cmd:tr v-z a-e"]
    rows = [
        f"{name} #{step}\t{group}\t{seed}\t{step}"
        for name, (group, seed) in zip(commands, itertools.product(["1k", "2k"], "12"), strict=True)
        for step in (10, 20)
    ]
    (tmp_path / "mine.tsv").write_text("\n".join(["system\tgroup\tseed\tstep", *rows]))
    done, shown = papermill(tmp_path, chapter, "-p", "runs", "mine.tsv", "-p", "size", 1)
    assert done.returncode == 0, done.stderr
    assert "Your runs table has 2 runs of *1k* and 2 runs of *2k*." in " ".join(shown)


WRONG = """
for answer in (..., None, 12345, -0.5, "no", [], ["a", "b"]):
    for source in {checks!r}:
        try:
            exec(source)
        except AssertionError:
            continue
        raise RuntimeError(f"{{answer!r}} passes {{source}}")
for number, given, is_right in {answers!r}:
    try:
        exec({checks!r}[number - 1], globals() | {{"answer": eval(given)}})
        passes = True
    except AssertionError:
        passes = False
    assert passes == is_right, (number, given)
"""
# Plausible wrong answers, and unusual right ones.
ANSWERS = read_table(Path(__file__).with_name("answers.tsv"))


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_second_run_has_the_books_tables_and_its_checks_refuse_wrong_answers(tmp_path, monkeypatch, path):
    def tables(path):
        outputs = [each for cell in nbformat.read(path, 4).cells for each in cell.get("outputs", [])]
        return [
            each.data[kind]
            for each in outputs
            for kind in (TABLE_TYPE, DATA_TYPE)
            if kind in each.get("data", {})
        ]

    notebook = nbformat.read(path, 4)
    checks = [cell.source for cell in notebook.cells if "check" in cell.metadata.get("tags", [])]
    own = ANSWERS[ANSWERS["chapter"] == path.name[:2]].itertuples()
    answers = [(int(row.exercise), row.answer, row.right == "yes") for row in own]
    notebook.cells.append(nbformat.v4.new_code_cell(WRONG.format(checks=checks, answers=answers)))
    nbformat.write(notebook, tmp_path / path.name)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # as in the build, since threads change the order of a sum
    with new_kernel() as kernel:  # in the build, other chapters have used it
        execute(kernel, tmp_path / path.name, tmp_path / "again.ipynb", {})
    assert tables(tmp_path / "again.ipynb") == tables(PROJECT / "_build/chapters" / path.name) != []
