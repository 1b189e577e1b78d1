import contextlib
import re
import shutil
import threading
import time

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pypdf import PdfReader

from paradox import InputError, ToolError
from paradox.site import PROJECT, launching
from paradox.site.build import build


def write_project(folder, code, introduction="# Start\n"):
    for name in ("notebooks", "book"):
        (folder / name).mkdir(exist_ok=True)
    (folder / "_config.yml").write_text(
        'only_build_toc_files: true\nexecute: {execute_notebooks: "off"}\n'
        "sphinx: {config: {nb_render_markdown_format: myst}}\n"
    )
    (folder / "_toc.yml").write_text(
        "format: jb-book\nroot: book/start\nchapters: [file: book/chapters/one]\n"
    )
    (folder / "book/start.md").write_text(introduction)
    cells = [new_markdown_cell("# One"), new_code_cell("profile = ''", metadata={"tags": ["parameters"]})]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    notebook = new_notebook(cells=[*cells, new_code_cell(code)], metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / "notebooks/one.ipynb")


def test_a_failed_cell_or_a_warning_stops_the_build_and_leaves_the_last_book(tmp_path):
    out = tmp_path / "out"
    write_project(tmp_path, "print(profile.upper())")
    assert build(out, project=tmp_path) == out / "html/index.html"
    write_project(tmp_path, "1 / 0")
    with pytest.raises(ToolError, match=r"one\.ipynb, cell \[3\]: ZeroDivisionError"):
        build(out, project=tmp_path)
    write_project(tmp_path, "", "# Start\n\n[A link](nowhere.md)\n")
    with pytest.raises(ToolError, match="nowhere"):
        build(out, project=tmp_path)
    assert "QUICK" in (out / "html/book/chapters/one.html").read_text()


def test_only_a_changed_chapter_runs_again_and_its_table_and_figure_reach_the_page(tmp_path, capfd):
    code = """import pandas as pd
from paradox.book import plots, tables
rows = pd.DataFrame({"what": ["<b>|`x`"], "count": [7]})
tables.table(rows, "A *caption*")"""
    write_project(tmp_path, code)
    notebook = nbformat.read(tmp_path / "notebooks/one.ipynb", 4)
    notebook.cells.append(new_code_cell('plots.bars(rows, "count", "what", "")'))
    notebook.cells[-1].metadata["mystnb"] = {"figure": {"name": "bars", "caption": "Bars."}}
    nbformat.write(notebook, tmp_path / "notebooks/one.ipynb")
    build(tmp_path / "out", project=tmp_path)
    page = (tmp_path / "out/html/book/chapters/one.html").read_text()
    assert all(text in page for text in ("Table 1", "A *caption*", "<p>&lt;b&gt;|`x`</p>"))
    [data] = (tmp_path / "out/html").rglob("bars.tsv")
    assert data.read_text() == "what\tcount\n<b>|`x`\t7\n"
    assert str(tmp_path) not in page + (tmp_path / "out/html/_sources/book/chapters/one.ipynb").read_text()
    assert "unchanged" not in capfd.readouterr().err
    build(tmp_path / "out", project=tmp_path)
    assert "one ... unchanged" in capfd.readouterr().err


MEETING = """
import os, pathlib, time
folder = pathlib.Path({folder!r})
(folder / "{own}").write_text(str(os.getpid()))
for _ in range(600):
    if (folder / "{other}").exists():
        {then}
    time.sleep(0.1)
"""


def test_chapters_run_side_by_side_and_one_that_fails_ends_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr("paradox.site.build.cores", lambda: 2)
    write_project(tmp_path, MEETING.format(folder=str(tmp_path), own="a", other="b", then="time.sleep(600)"))
    (tmp_path / "notebooks/one.ipynb").rename(tmp_path / "notebooks/before.ipynb")
    write_project(tmp_path, MEETING.format(folder=str(tmp_path), own="b", other="a", then="1 / 0"))
    with pytest.raises(ToolError, match=r"one\.ipynb, cell \[3\]: ZeroDivisionError"):
        build(tmp_path / "out", project=tmp_path)
    with contextlib.suppress(psutil.NoSuchProcess):
        psutil.Process(int((tmp_path / "a").read_text())).wait(30)


def test_a_failed_build_leaves_no_thread_translating(tmp_path, monkeypatch):
    """Python aborts if it ends while a thread is inside CTranslate2."""
    failed, finished = threading.Event(), []

    def explorer(*_):
        failed.wait(60)
        time.sleep(1)
        finished.append(True)

    def render(*_):
        failed.set()
        raise ToolError("a warning")

    monkeypatch.setattr("paradox.site.build.cores", lambda: 2)
    monkeypatch.setattr("paradox.site.interactive.explorer", explorer)
    monkeypatch.setattr("paradox.site.pages.render", render)
    write_project(tmp_path, "")
    shutil.copy(tmp_path / "notebooks/one.ipynb", tmp_path / "notebooks/two.ipynb")
    (tmp_path / "book/explorer.md").touch()
    with pytest.raises(ToolError, match="a warning"):
        build(tmp_path / "out", project=tmp_path)
    assert finished


def test_another_site_is_not_replaced(tmp_path):
    (tmp_path / "html").mkdir()
    (tmp_path / "html/.buildinfo").write_text("of another Sphinx site")
    with pytest.raises(InputError, match="did not write it"):
        build(tmp_path)


def test_a_build_keeps_added_files_and_writes_no_key(tmp_path):
    write_project(tmp_path, "print(len(systems))")
    notebook = nbformat.read(tmp_path / "notebooks/one.ipynb", 4)
    notebook.cells[1].source += "\nsystems = []"
    nbformat.write(notebook, tmp_path / "notebooks/one.ipynb")
    (tmp_path / "out/html").mkdir(parents=True)
    (tmp_path / "out/html/CNAME").write_text("book.invalid")
    build(tmp_path / "out", systems=["cmd:API_KEY=only-for-a-test cat"], project=tmp_path)
    assert (tmp_path / "out/html/CNAME").read_text() == "book.invalid"
    assert "cmd:cat #" in (tmp_path / "out/chapters/one.ipynb").read_text()
    assert not any(b"only-for-a-test" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize(("profile", "remedy"), [("full", "PARADOX_MIRROR"), ("paper", "--runs")])
def test_a_profile_that_lacks_its_input_fails_before_any_chapter(tmp_path, profile, remedy):
    with pytest.raises(InputError, match=remedy):
        build(tmp_path, profile)


def test_a_chapter_meets_no_name_of_the_one_before_it_in_its_kernel(tmp_path, monkeypatch):
    monkeypatch.setattr("paradox.site.build.cores", lambda: 1)
    write_project(tmp_path, "left_behind = 1")
    (tmp_path / "notebooks/one.ipynb").rename(tmp_path / "notebooks/before.ipynb")
    write_project(tmp_path, "left_behind")
    with pytest.raises(ToolError, match=r"one\.ipynb, cell \[3\]: NameError"):
        build(tmp_path / "out", project=tmp_path)


def test_a_kernel_that_dies_names_its_chapter(tmp_path):
    write_project(tmp_path, "import os; os._exit(9)")
    with pytest.raises(ToolError, match=r"kernel died in one\.ipynb"):
        build(tmp_path / "out", project=tmp_path)


def test_each_build_has_its_own_chapters_and_a_new_name_runs_them_again(tmp_path):
    write_project(tmp_path, "print(open(runs).read())")
    notebook = nbformat.read(tmp_path / "notebooks/one.ipynb", 4)
    notebook.cells[1].source += "\nruns = ''"
    nbformat.write(notebook, tmp_path / "notebooks/one.ipynb")
    for out, name in (("a", "Ada"), ("a", "Bea"), ("b", "Cor")):
        (tmp_path / "runs.tsv").write_text(f"system\tname\ndesk-small\t{name}\n")
        build(tmp_path / out, runs=tmp_path / "runs.tsv", project=tmp_path)
    for out, name in (("a", "Bea"), ("b", "Cor")):
        assert name in (tmp_path / out / "chapters/one.ipynb").read_text()


@pytest.mark.skipif(not shutil.which("chromium"), reason="the PDF needs Chromium")
def test_the_pdf_has_contents_open_folds_and_no_link_to_this_machine(tmp_path):
    write_project(
        tmp_path,
        "print('behind' + 'a fold')",
        "# Start\n\nSee [it](chapters/one.ipynb) and {download}`a file <start.md>`.\n",
    )
    notebook = nbformat.read(tmp_path / "notebooks/one.ipynb", 4)
    notebook.cells[-1].metadata.update(tags=["folded"], summary="More")
    nbformat.write(notebook, tmp_path / "notebooks/one.ipynb")
    build(tmp_path / "out", project=tmp_path, pdf=True)
    reader = PdfReader(tmp_path / "out/html/paradox.pdf")
    contents, _, chapter = (page.extract_text() for page in reader.pages)
    assert re.search(r"Start\s*2\s*One\s*3", contents) and "behinda fold" in chapter
    links = [each.get_object() for page in reader.pages for each in page.annotations or []]
    assert links and not any("/A" in link for link in links)
    build(tmp_path / "out", project=tmp_path)
    assert not (tmp_path / "out/html/paradox.pdf").exists()


def test_with_a_repository_a_chapter_opens_in_colab_and_installs_the_package(tmp_path):
    write_project(tmp_path, "")
    build(tmp_path / "out", project=tmp_path, repository="https://github.com/some-one/a.book.git")
    page = (tmp_path / "out/html/book/chapters/one.html").read_text()
    path = re.search(r'colab.research.google.com/github/some-one/a.book/blob/built-for-colab/([^"]+)"', page)[
        1
    ]
    first = nbformat.read(tmp_path / "out/html/_sources" / path, 4).cells[0]
    assert '%pip install --quiet "paradox-mt[book] @ git+https://github.com/some-one/a.book"' in first.source
    assert f"refs/heads/{launching.BRANCH}\n" in (PROJECT / ".github/workflows/pages.yml").read_text()


@pytest.mark.parametrize(
    ("chapter", "trains"), [("02_training", True), ("05_idioms", True), ("09_tre", False)]
)
def test_a_chapter_that_trains_installs_fairseq(chapter, trains):
    text = launching.standalone(PROJECT / f"notebooks/{chapter}.ipynb", "https://github.com/a/b")
    assert ("fairseq==" in nbformat.reads(text, 4).cells[0].source) == trains


@pytest.mark.parametrize("address", ["a/b", "https://example.org/a/b", 'https://github.com/a/b"; rm x'])
def test_an_address_that_colab_cannot_open_is_refused_at_once(tmp_path, address):
    with pytest.raises(InputError, match=r"https://github\.com/OWNER/NAME"):
        build(tmp_path, repository=address)


def test_a_readers_own_notebook_runs_in_its_folder_and_becomes_a_chapter(tmp_path):
    write_project(tmp_path, "")
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: book/start\n"
        "parts: [{caption: A, numbered: 1, chapters: [file: book/chapters/one]}]"
    )
    (mine := tmp_path / "mine").mkdir()
    (mine / "word.txt").write_text("aardvark")
    cells = [new_markdown_cell("# My test"), new_code_cell("print(open('word.txt').read())")]
    nbformat.write(new_notebook(cells=cells), mine / "my test.ipynb")
    build(tmp_path / "out", project=tmp_path, own_chapters=[mine / "my test.ipynb"])
    assert "aardvark" in (tmp_path / "out/html/book/chapters/own_1_my_test.html").read_text()
    assert "My test" in (tmp_path / "out/html/book/start.html").read_text()
