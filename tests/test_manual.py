"""Every command and program in the README and the manual, a page at a time, in a folder of its own.

A reader's files, translator and chat server have stand-ins. Training stops after two updates, and the
paper's recipe is one run on small archives. `paradox book` builds a book of one short chapter, since
`make test` builds the real one. Recording a finding can take hours and rewrites the package, so that
command only reads its arguments.

`make test` leaves out what downloads or trains, and runs suites at size 1. `make test-slow` does neither.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from paradox import cli
from paradox.book.labelling import own_labels
from paradox.io.files import read_table, write_lines, write_text
from paradox.site import PROJECT
from paradox.suites.corpus import reading
from paradox.suites.text import EXAMPLE
from paradox.training.toy import toy_corpus

BLOCK = re.compile(r"(?ms)^ *```(sh|python|text)\n(.*?)^ *```")
MANUAL = [PROJECT / "README.md", PROJECT / "book/teaching.md", *sorted(PROJECT.glob("book/reference/*.md"))]
PAGES = [page for page in MANUAL if re.search("```(sh|python)", page.read_text())]
SLOW = re.compile(
    r"hf:|--quality|baseline|prompts.csv|--suite paper|PROFILE=full|--profile paper"
    r"|wmt24|paradox train|recipe desk|runs/desk/runs"
)
# `make test` runs this file, test_check.py the check, test_install.py pip, and test_lab.py JupyterLab.
ELSEWHERE = re.compile(r"make test|make check|pip install|make lab|jupyter lab")

PARADOX = """#!{python}
import functools, os, pathlib, sys
from paradox import cli
from paradox.site import build

arguments = sys.argv[1:]
build.build = functools.partial(build.build, project=pathlib.Path("one-chapter").resolve())
if arguments[0] == "train":
    arguments += ["--max-updates", "2"]
    if "paper" in arguments:
        arguments += ["--train-size", "small", "--seed", "1"]
        os.environ["PARADOX_MIRROR"] = {archives!r}
        os.environ["PATH"] = os.path.dirname(sys.executable)  # without Slurm, which test_grid.py starts
if {quick} and arguments[0] in ("run", "export"):
    arguments += ["--size", "1"]
sys.exit(cli.main(arguments))
"""
# What the labellers do, once there are pairs.
LABELLERS = """
import pathlib, pandas
for sheet in pathlib.Path("out").glob("*/sheet.csv"):
    rows = pandas.read_csv(sheet).assign(labels="rephrasing")
    pathlib.Path("labels").mkdir(exist_ok=True)
    for name in ("labels-Anna.csv", "labels/a.csv", "labels/b.csv"):
        rows.assign(labeller=pathlib.Path(name).stem).to_csv(name, index=False)
    rows.assign(labeller="Bo").to_excel("Bo.xlsx", index=False)
"""


def stand_ins(folder, page, archives, quick):
    programs = {
        "paradox": PARADOX.format(python=sys.executable, archives=str(archives), quick=quick),
        "my-translator": f"#!{sys.executable}\nimport sys\nfor line in sys.stdin: print(line.strip()[::-1])",
    }
    for name, text in programs.items():
        write_text(folder / ".venv/bin" / name, text)
        (folder / ".venv/bin" / name).chmod(0o755)
    for name in ("notebooks", "lib"):
        (folder / name).symlink_to(PROJECT / name)
    shutil.copy(PROJECT / "Makefile", folder)
    write_text(folder / "labellers.py", LABELLERS)
    pairs = toy_corpus(1).train
    shutil.copy(EXAMPLE, folder / "my-sentences.txt")
    write_lines(folder / "text.en", pairs["english"])
    write_lines(folder / "text.de", pairs["dutch"])
    if page.stem == "corpus":
        shutil.copy(reading.EXAMPLES, folder / "text.en")
    if saved_as := re.search(r"[Ss]ave (?:it|this) as `(\w+\.csv)`", page.read_text()):
        write_text(folder / saved_as[1], BLOCK.search(page.read_text(), saved_as.end())[2])
    if page.stem == "teaching":
        answered = nbformat.v4.new_notebook(cells=[new_code_cell("answer_13_1 = 20")])
        write_text(folder / "handed-in/Anna.ipynb", nbformat.writes(answered))
    if page.stem == "book":
        own = [new_markdown_cell("# Mine"), new_code_cell("1 + 1")]
        write_text(folder / "mine.ipynb", nbformat.writes(nbformat.v4.new_notebook(cells=own)))
        write_text(folder / "runs/desk/runs.tsv", "system\tgroup\tseed\tstep\ndesk-small\tsmall\t1\t400\n")

    book = folder / "one-chapter"
    chapter = nbformat.read(PROJECT / "notebooks/03_systematicity.ipynb", 4)
    chapter.cells = [
        new_markdown_cell("# One"),
        *chapter.cells[1:3],
        new_code_cell("chapter.translate('Go.')"),
    ]
    write_text(book / "notebooks/one.ipynb", nbformat.writes(chapter))
    write_text(book / "book/start.md", "# Start\n")
    write_text(book / "_config.yml", 'only_build_toc_files: true\nexecute: {execute_notebooks: "off"}\n')
    write_text(
        book / "_toc.yml",
        "format: jb-book\nroot: book/start\nparts: [{caption: A, chapters: [file: book/chapters/one]}]\n",
    )


def script(page, folder, quick):
    lines = []
    for number, (kind, text) in enumerate(BLOCK.findall(page.read_text())):
        if kind == "python" and not (quick and re.search(r"import papermill|paradox\.train", text)):
            write_text(folder / f"program{number}.py", text)
            lines.append(f"python program{number}.py")
        for line in textwrap.dedent(text).splitlines() if kind == "sh" else ():
            if not (ELSEWHERE.match(line) or (quick and SLOW.search(line))):
                line = line.replace("http://localhost:8000/v1", os.environ["OPENAI_BASE_URL"])
                line = line.replace(".venv/bin/papermill", "papermill").replace("updates 800", "updates 2")
                if "annotate collect" in line:
                    lines.append(f"python {folder / 'labellers.py'}")
                if "paradox grade" in line:
                    lines.append(f"cp -r {folder / 'handed-in'} .")
                lines.append(f"{line} --help" if line.startswith("python -m paradox.findings") else line)
    return [line for line in lines if not (quick and line.startswith("papermill"))]  # test_notebooks.py does


@pytest.mark.parametrize("quick", [True, pytest.param(False, marks=pytest.mark.slow)], ids=["quick", "whole"])
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands_of_a_page_run(tmp_path, server, archives, page, quick):
    stand_ins(tmp_path, page, archives, quick)
    if not (lines := script(page, tmp_path, quick)):
        pytest.skip("all its commands are slow")
    path = os.pathsep.join(
        [str(tmp_path / ".venv/bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    done = subprocess.run(
        ["bash", "-exc", "\n".join(lines)],
        cwd=tmp_path,
        env=os.environ | {"PATH": path, "MAKEFLAGS": "READY="},  # so that make sets nothing up
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    if page.stem == "teaching":  # a handout runs in its own folder, and must find the page's paths from there
        sample = re.search(r'`sample = "(.*?)"`', page.read_text())[1]
        assert len(own_labels(str(tmp_path / "class" / sample), None).labels) > 0
        assert list(read_table(tmp_path / "class/grades/grades.tsv")["solved"]) == ["1"]


def test_the_manual_has_every_command_and_option():
    def names(parser, command):
        yield command
        for action in parser._actions:
            yield from (flag for flag in action.option_strings if flag not in ("-h", "--help", "--version"))
            if isinstance(action, argparse._SubParsersAction):
                for name, each in action.choices.items():
                    yield from names(each, f"{command} {name}")

    text = "".join(page.read_text() for page in MANUAL)
    assert [name for name in names(cli.parser(), "paradox") if not re.search(rf"{name}\b", text)] == []
