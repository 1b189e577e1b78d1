"""The chapters, in a real kernel. `make test` runs each of them once more, by building the book."""

import ast
import itertools
import re
import subprocess
import sys

import nbformat
import pandas as pd
import pytest
import scrapbook
from papermill import inspect_notebook

import paradox
from paradox import InputError, languages
from paradox.annotation import folder
from paradox.book import parameters
from paradox.book.plots import DATA_TYPE
from paradox.book.tables import TABLE_TYPE
from paradox.findings import causes
from paradox.findings.models import ITEMS
from paradox.io.files import read_table, write_lines
from paradox.site import PROJECT
from paradox.site.executing import execute, new_kernel
from paradox.suites import own
from paradox.systems.checkpoint import fairseq_available
from paradox.training.settings import SETTINGS
from paradox.training.toy import toy_corpus

NOTEBOOKS = sorted((PROJECT / "notebooks").glob("*.ipynb"))


def papermill(place, chapter, *options):
    """Returns the finished process, and all that the chapter showed."""
    command = [sys.executable, "-m", "papermill", PROJECT / f"notebooks/{chapter}.ipynb", "out.ipynb"]
    done = subprocess.run([*command, *map(str, options)], cwd=place, capture_output=True, text=True)
    cells = nbformat.read(place / "out.ipynb", 4).cells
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
    assert path.read_text().count('"book.glue(') == 1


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


@pytest.mark.slow
@pytest.mark.parametrize("chapter", ["03_systematicity", "04_substitutivity", "05_idioms", "07_your_system"])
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


# Systems at the two extremes. The first gives each English word a Dutch word of its own, and gives both
# sentences of a synonym pair one translation.
EXTREMES = """
import paradox
from paradox import book

def consistent(lines):
    swapped = [british.get(line, line).removesuffix(".").replace(",", " ,").lower() for line in lines]
    return [" ".join(map(dutch_for, line.split())) + "." for line in swapped]

def dutch_for(word):
    return lexicon[word] if word in lexicon else lexicon.setdefault(word, spare.pop())

def useless(lines):
    return [""] * len(lines)

dutch = book.languages.load("nl")
synonyms = paradox.load_suite("generated", size=1, tests=["substitutivity"]).items
british = dict(zip(synonyms["variant"], synonyms["source"]))
lexicon = {english: word for word, english in dutch.glosses.items()} | {"and": "en", "the": "de", ",": ","}
lexicon |= {word: forms[0] for word, forms in dutch.synonyms.items()}
spare = sorted(set(dutch.all_glosses()) - set(lexicon.values()))
"""


@pytest.fixture(scope="module")
def shared_kernel():
    with new_kernel() as shared:
        yield shared


def prose_of(kernel, tmp_path, chapter, system):
    """Runs a chapter up to its exercises, and gives its sections by heading, with what `say` showed."""
    notebook = nbformat.read(NOTEBOOKS[chapter - 1], 4)
    end = next(place for place, cell in enumerate(notebook.cells) if "## Exercises" in cell.source)
    notebook.cells[end:] = []
    notebook.cells.insert(2, nbformat.v4.new_code_cell(f"{EXTREMES}\nsystems, size = {system}, 1"))
    nbformat.write(notebook, tmp_path / "short.ipynb")
    execute(kernel, tmp_path / "short.ipynb", tmp_path / "out.ipynb", {})
    texts = []
    for cell in nbformat.read(tmp_path / "out.ipynb", 4).cells:
        shown = [output.get("data", {}) for output in cell.get("outputs", [])]
        texts += [cell.source] if cell.cell_type == "markdown" else []
        texts += [data.get("text/markdown") or data.get("text/plain", "") for data in shown]
    sections = "\n".join(texts).replace("\\", "").split("\n## ")
    return dict(section.split("\n", 1) for section in sections)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


# Sentences that interpret the live rates, and are true of a weak model only.
INTERPRETING = {
    3: ["Here is a failure", "An average can hide a lot"],
    4: ["The pairs of synonyms differ", "something else moved"],
    5: ["other idioms would give another average", "Over the other idioms"],
}


@pytest.mark.parametrize("chapter", [slow(3), 4])
def test_the_prose_finds_no_failure_in_a_perfectly_consistent_system(shared_kernel, tmp_path, chapter):
    text = " ".join(prose_of(shared_kernel, tmp_path, chapter, "consistent").values())
    assert re.search(r"consistent has a consistency of 1\.00", text)
    assert [sentence for sentence in INTERPRETING[chapter] if sentence in text] == []
    assert not re.search(r"\bnan\b|not measured|from 1\.00[^.]* to 1\.00", text)


@pytest.mark.slow
def test_the_prose_calls_a_word_by_word_system_literal(shared_kernel, tmp_path):
    text = " ".join(prose_of(shared_kernel, tmp_path, 5, "consistent").values())
    assert float(re.search(r"consistent has a literal rate of (\d\.\d\d)", text)[1]) > 0.5
    assert not re.search(r"\bnan\b|not measured|also takes", text)


@pytest.mark.parametrize("chapter", [3, slow(4), slow(5)])
def test_the_prose_interprets_no_rate_of_a_useless_system(shared_kernel, tmp_path, chapter):
    text = " ".join(prose_of(shared_kernel, tmp_path, chapter, "useless").values())
    assert "100% of items have an empty translation" in text
    assert [sentence for sentence in INTERPRETING[chapter] if sentence in text] == []
    assert not re.search(r"\bnan\b|not measured", text)


@pytest.mark.slow
@pytest.mark.parametrize("chapter", [3, 4, 5])
def test_the_prose_names_the_model_that_was_tested(shared_kernel, tmp_path, chapter):
    sections = prose_of(shared_kernel, tmp_path, chapter, "'desk-full'")
    assert "desk-full" in sections["Beside the paper"]
    assert any(sentence in text for sentence in INTERPRETING[chapter] for text in sections.values())
    sections.pop("Over training", None)  # whose recorded figure is of desk-large, and says so
    assert [heading for heading, text in sections.items() if "desk-large" in text] == []


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_second_run_has_the_books_tables(tmp_path, monkeypatch, path):
    def tables(path):
        outputs = [each for cell in nbformat.read(path, 4).cells for each in cell.get("outputs", [])]
        return [
            each.data[kind]
            for each in outputs
            for kind in (TABLE_TYPE, DATA_TYPE)
            if kind in each.get("data", {})
        ]

    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # as in the build, since threads change the order of a sum
    with new_kernel() as kernel:  # in the build, other chapters have used it
        execute(kernel, path, tmp_path / "again.ipynb", {})
    assert tables(tmp_path / "again.ipynb") == tables(PROJECT / "_build/chapters" / path.name) != []


def test_disputed_pairs_are_glossed_and_marked(shared_kernel, tmp_path):
    pairs = causes.load().pairs.head(2)
    folder.write(tmp_path / "pairs", pairs, languages.load("nl"), 1)
    for name, label in (("Anna", "rephrasing"), ("Bo", "target_error")):
        sheet = pd.read_csv(tmp_path / "pairs/sheet.csv").assign(labeller=name, labels=[label, "rephrasing"])
        sheet.to_csv(tmp_path / f"{name}.csv", index=False)
    notebook = nbformat.read(NOTEBOOKS[5], 4)
    notebook.cells[3:] = [cell for cell in notebook.cells[3:] if re.search("yours =|disputes", cell.source)]
    nbformat.write(notebook, tmp_path / "short.ipynb")
    given = {"sample": str(tmp_path / "pairs"), "labels": list(map(str, tmp_path.glob("*.csv")))}
    execute(shared_kernel, tmp_path / "short.ipynb", tmp_path / "out.ipynb", given)
    _, pair = nbformat.read(tmp_path / "out.ipynb", 4).cells[-1].outputs
    for part in ("<small>the</small>", "background:", "rephrasing: Anna", "target_error: Bo"):
        assert part in pair.data["text/html"]
