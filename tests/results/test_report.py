"""report.html, in Chromium."""

import re
import shutil
import subprocess

import pytest

import paradox
from paradox.systems.system import System

MARKUP = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1><!--"
NAME = "<b>50%_of $x$</b>"


def unsteady(texts):
    words = {
        "and": "en",
        "heart": "hart",
        'heart"': 'hart"',
        'heart".': 'hart".',
        "donut": MARKUP,
        "donut.": MARKUP,
    }
    return [" ".join(words.get(word, word[::-1]) for word in text.split()) for text in texts]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    result = paradox.evaluate([System(NAME, unsteady, {}), "cmd:sed s/.*//"], size=1)
    result.write(folder)
    return folder / "report.html", result


@pytest.fixture
def page(browser, report):
    page, faults = browser.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    page.goto(report[0].as_uri())
    yield page
    assert not faults
    page.close()


def test_markup_in_a_translation_or_a_name_stays_text(page):
    page.select_option("[name=word]", "doughnut")
    assert MARKUP in page.inner_text("#list")
    assert NAME in page.inner_text(".systems")
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 2]


def test_filters_narrow_the_failures_and_differences_are_marked(page, report):
    items = report[1].items
    page.select_option("[name=system]", NAME)
    page.select_option("[name=condition]", "sentence")
    failures = items[(items["system"] == NAME) & (items["condition"] == "sentence") & (items["verdict"] == 0)]
    assert page.inner_text("#count").startswith(f"{len(failures)} of ")
    page.click("#more")
    assert page.locator("article").count() == 50
    page.fill("[name=text]", "EGGPLANT")
    assert page.locator("article").count() == 10
    marks = page.locator("article").first.locator("mark").all_inner_texts()
    assert marks[::2] == ["aubergine", "eggplant"]
    assert [mark.strip(".") for mark in marks[1::2]] == ["enigrebua", "tnalpgge"]


def test_the_keyword_that_fired_is_marked(page):
    page.select_option("[name=word]", "by heart")
    first = page.locator("article").first
    assert first.locator(".translation mark").all_inner_texts() == ["hart"]
    assert "“hart”" in first.locator(".evidence").inner_text()


def test_the_papers_figures_warnings_and_latex_are_there(page):
    assert "0.73 / 0.84 / 0.84" in page.locator("#paper ~ .rates section").first.inner_text()
    assert re.search(r"cmd:sed #\w+ has a warning on 10", page.locator("[role=note]").last.inner_text())
    latex = page.inner_text("#table")
    assert r"\textless{}b\textgreater{}50\%\_of \$x\$" in latex
    assert r"systematicity & NP $\to$ NP$'$ & synthetic & 1.00 [" in latex
    assert r"& --$^\dagger$ \\" in latex


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_filters_are_in_the_address_and_offer_what_is_left(page):
    page.select_option("[name=test]", "idioms")
    shown = page.inner_text("#count")
    assert page.locator("[name=word] option[value=doughnut]").get_attribute("hidden") is not None
    page.goto("about:blank")
    page.go_back()
    assert "test=idioms" in page.url
    assert (page.input_value("[name=test]"), page.inner_text("#count")) == ("idioms", shown)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no TeX")
def test_the_latex_compiles(page, tmp_path):
    table = page.inner_text("#table").replace("% \\usepackage{booktabs}", "")
    start = "\\documentclass{article}\\usepackage{booktabs}\\begin{document}"
    (tmp_path / "table.tex").write_text(f"{start}{table}\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "table.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and (tmp_path / "table.pdf").exists(), done.stdout[-1000:]
