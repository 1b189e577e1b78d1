"""The built book, in Chromium and from file://. `make test` builds it first."""

import json
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
import yaml
from pypdf import PdfReader

import paradox
from paradox import findings, systems
from paradox.book import verdicts
from paradox.site import PROJECT

SITE = PROJECT / "_build/html"
PAGES = re.findall(r"(?:file|root): (\S+)", (PROJECT / "_toc.yml").read_text())
CHAPTERS = [name for name in PAGES if "chapters" in name]
DRAWINGS = {"01_data": 2, "08_tpdn": 1}  # figures that keep their layout on a phone
OVERFLOWING = """() => {
  const scrolls = (node) => node && (/auto|scroll/.test(getComputedStyle(node).overflowX) || scrolls(node.parentElement?.closest("article *")));
  const edge = (document.querySelector("article") ?? document.body).getBoundingClientRect().right + 2;
  const wide = [...document.querySelectorAll("article *")].filter((node) => node.checkVisibility() && node.getBoundingClientRect().right > edge);
  const names = wide.filter((node) => !scrolls(node.parentElement) && !node.closest(".headerlink, .row")).map((node) => node.outerHTML.slice(0, 80));
  return document.documentElement.scrollWidth > innerWidth ? ["the page", ...names] : names;
}"""  # noqa: E501

IN_VIEW = """(claim) => [...document.querySelectorAll("td")].some((cell) => {
  const { top, bottom } = cell.getBoundingClientRect();
  return cell.textContent.trim() === claim && top >= 0 && bottom <= innerHeight;
})"""

pytestmark = pytest.mark.skipif(not SITE.is_dir(), reason="`make book` has not run")


@contextmanager
def visit(browser, path, width=1280, scheme="light", query=""):
    """Yields the page, and a list that gathers what goes wrong on it."""
    page, faults = browser.new_page(viewport={"width": width, "height": 720}, color_scheme=scheme), []
    page.route(re.compile("^(?!file:)"), lambda route: (faults.append("remote request"), route.abort()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.goto(path.as_uri() + query)
    try:
        yield page, faults
    finally:
        page.close()


def broken_links(page):
    broken = []
    for link in map(urlsplit, set(page.eval_on_selector_all("a[href]", "all => all.map((a) => a.href)"))):
        if link.scheme == "file":
            path = Path(url2pathname(link.path))
            if not path.is_file() or (
                link.fragment and f'id="{unquote(link.fragment)}"' not in path.read_text()
            ):
                broken.append(link.geturl())
    return broken


def test_the_checks_see_each_kind_of_fault(browser, tmp_path):
    (tmp_path / "bad.html").write_text(
        '<article><p style="width:900px"><a href="#none">a</a><a href="none.html">b</a></article>'
        '<img src="https://book.invalid/a.png"><script>undefinedName</script>'
    )
    with visit(browser, tmp_path / "bad.html", 375) as (page, faults):
        assert "remote request" in faults
        assert "undefinedName is not defined" in faults
        assert len(broken_links(page)) == 2
        assert page.evaluate(OVERFLOWING)


@pytest.mark.parametrize("name", [*PAGES, "genindex", "search", "_static/slides"])
def test_a_page_works_offline_on_a_laptop_in_light_and_on_a_phone_in_dark(browser, name):
    for width, scheme in [(1280, "light"), (375, "dark")]:
        with visit(browser, SITE / f"{name}.html", width, scheme) as (page, faults):
            page.evaluate(
                "document.querySelectorAll('article details').forEach((each) => (each.open = true))"
            )
            assert page.evaluate(OVERFLOWING) == []
            assert faults == []
            if width == 1280:
                assert broken_links(page) == []


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_shows_what_a_reader_needs_and_nothing_of_its_making(browser, name):
    with visit(browser, SITE / f"{name}.html") as (page, _):
        article = page.locator("article.bd-article")
        page.evaluate("document.querySelectorAll('details.fold').forEach((each) => (each.open = true))")
        text = article.text_content()
        assert "In this chapter you will" in text
        assert re.search(r"Time: about \d+ minutes", text)
        assert article.locator(".tag_solution details:not([open])").count() >= 3
        assert article.locator(".stderr, .traceback").count() == 0
        assert not re.search(r"Warning:|<IPython|it/s|\$\$|\{numref\}|\bnan\b", article.inner_text())
        assert not any(
            str(folder) in text for folder in (PROJECT, f"{Path.home()}/", f"{tempfile.gettempdir()}/")
        )
        for picture in article.locator("img").all():
            figure = picture.locator("xpath=ancestor::figure")
            assert len(picture.get_attribute("alt").split()) > 4
            assert re.match(r"\s*Fig\. \d+\.\d+", figure.locator("figcaption").inner_text())
            assert article.locator(f"a[href='#{figure.get_attribute('id')}'] .std-numref").count()
        for table in article.locator("table:not(.tag_solution table)").all():
            assert re.match(r"Table \d+\.\d+", table.locator("caption").inner_text())
            assert article.locator(f"a[href='#{table.get_attribute('id')}'] .std-numref").count()
            assert table.evaluate("(table) => table.offsetWidth <= table.parentElement.clientWidth + 2")
        assert page.locator(f"a[href$='_sources/{name}.ipynb']").count()
    download = (SITE / f"_sources/{name}.ipynb").read_text()
    assert str(PROJECT) not in download
    prose = ["".join(c["source"]) for c in json.loads(download)["cells"] if c["cell_type"] == "markdown"]
    assert not re.search(
        r"\.(md|ipynb|html)\b[^`\s]*[)\s\"]", re.sub("(?s)```.*?```|`.*?`", "", " ".join(prose))
    )
    plots = [c for c in json.loads(download)["cells"] if "text/tab-separated-values" in str(c.get("outputs"))]
    for cell in plots:
        assert list(SITE.glob(f"_downloads/*/{cell['metadata']['mystnb']['figure']['name']}.tsv"))


@pytest.mark.parametrize("name", PAGES)
def test_on_a_phone_every_cell_plot_and_caption_is_whole_on_screen(browser, name):
    outside = """() => [...document.querySelectorAll("article :is(td, .has-narrow img, .caption-text, math)")]
        .filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > 391)
        .map((each) => each.textContent || each.alt)"""
    shrunk = """() => [...document.querySelectorAll("figure.has-narrow img")]
        .filter((each) => each.checkVisibility())
        .filter((each) => !(each.currentSrc.endsWith("-narrow.png") && each.naturalWidth))
        .map((each) => each.alt)"""
    with visit(browser, SITE / f"{name}.html", 390) as (page, _):
        page.evaluate("document.querySelectorAll('article details').forEach((each) => (each.open = true))")
        page.wait_for_timeout(100)
        assert page.evaluate(outside) + page.evaluate(shrunk) == []
        plots = page.locator("figure", has=page.locator("a.download")).count()
        assert page.locator("figure.has-narrow").count() >= plots - DRAWINGS.get(Path(name).name, 0)
        for drawing in page.locator("figure:has(a.download):not(.has-narrow) img").all():
            assert drawing.bounding_box()["width"] > 700  # at which its labels can be read


def test_on_a_phone_a_wide_table_names_each_cell_and_the_contents_close(browser):
    with visit(browser, SITE / "book/chapters/03_systematicity.html", 390) as (page, _):
        page.evaluate("document.querySelectorAll('article details').forEach((each) => (each.open = true))")
        page.wait_for_selector("table.stacked td[data-heading*='336k']")
        page.locator(".secondary-toggle:visible").click()
        (link := page.locator(".toc-entry a:visible", has_text="Limits")).click()
        page.wait_for_timeout(500)
        assert link.count() == 0 or link.bounding_box()["x"] >= 390


def test_on_a_phone_the_menu_of_chapters_opens(browser):
    with visit(browser, SITE / "book/chapters/03_systematicity.html", 390) as (page, _):
        page.locator(".primary-toggle:visible").click()
        page.locator(".toctree-l1 a:visible", has_text="Glossary").click()
        page.wait_for_url("**/glossary.html")


def test_the_download_button_saves_the_notebook(browser):
    with visit(browser, SITE / f"{CHAPTERS[2]}.html") as (page, faults):
        page.hover(".dropdown-download-buttons button")
        with page.expect_download() as download:
            page.click("a.btn-download-source-button")
        assert download.value.suggested_filename == "03_systematicity.ipynb" and faults == []
        assert download.value.path().read_bytes() == (SITE / f"_sources/{CHAPTERS[2]}.ipynb").read_bytes()


def test_search_finds_a_chapter(browser):
    with visit(browser, SITE / "search.html", query="?q=overgeneralised") as (page, faults):
        page.wait_for_selector("#search-results a[href*='05_idioms']")
        assert faults == []


def test_a_search_hit_opens_its_fold_and_printing_opens_all(browser):
    closed = "article details:not([open])"
    with visit(browser, SITE / "book/chapters/12_idioms_in_use.html", query="?highlight=trouwring") as (
        page,
        _,
    ):
        page.wait_for_selector(".highlighted", state="visible")
        assert page.locator(closed).count()
        page.pdf()
        assert not page.locator(closed).count()


@pytest.mark.skipif(not (SITE / "paradox.pdf").exists(), reason="the book was built without --pdf")
def test_the_pdf_has_every_chapter_on_the_page_that_its_contents_give():
    pages = [page.extract_text() for page in PdfReader(SITE / "paradox.pdf").pages]
    listed = re.findall(r"(?m)^(\d+)\. .*?(\d+)$", pages[0])
    assert len(listed) == len(CHAPTERS)
    assert all(pages[int(start) - 1].startswith(f"{start}\n{number}. ") for number, start in listed)
    assert "Dankers" in pages[-2] + pages[-1]


def test_the_page_on_citing_agrees_with_the_citation_file():
    cited, page = (
        yaml.safe_load((PROJECT / "CITATION.cff").read_text()),
        (PROJECT / "book/cite.md").read_text(),
    )
    assert all(text in page for text in (cited["title"], cited["version"], cited["authors"][0]["name"]))


def test_a_formula_is_typeset(browser):
    with visit(browser, SITE / "book/chapters/03_systematicity.html") as (page, _):
        above, below = (each.bounding_box() for each in page.locator("mfrac").first.locator("> *").all())
        assert above["y"] + above["height"] <= below["y"]


def test_the_first_pages_example_is_real(browser):
    with visit(browser, SITE / "book/introduction.html") as (page, _):
        english, dutch = (page.locator(f".glossed > {tag}").all_inner_texts() for tag in "bi")
    assert len(english) == 2
    assert systems.load_system("desk-large").translate(english) == dutch


@pytest.mark.parametrize("name", ["book/introduction", *CHAPTERS[2:5]])
def test_a_page_links_to_the_playground_with_its_own_example(browser, name):
    with visit(browser, SITE / f"{name}.html") as (page, faults):
        assert "playground-model" not in page.content()
        text = page.inner_text("article.bd-article")
        page.click("article a[href*='playground.html?']")
        page.wait_for_selector(".changes")
        assert page.input_value("[name=sentence]") in text and faults == []


def test_the_explorers_address_restores_its_view(browser):
    with visit(browser, SITE / "book/explorer.html") as (page, faults):
        page.select_option("#explorer-test", "s3")
        page.select_option("#explorer-model", "t5-small (recorded)")
        page.click("#explorer-next")
        shown = page.inner_text("#explorer-pair")
        page.goto((SITE / "book/glossary.html").as_uri())
        page.go_back()
        assert page.inner_text("#explorer-pair") == shown and "The second clause:" in shown
        assert page.input_value("#explorer-model") == "t5-small (recorded)" and faults == []


def test_the_explorer_shows_what_the_models_said(browser):
    def words(selector):
        return [
            "".join(each.locator("i").all_inner_texts()).replace(" ", "")
            for each in page.locator(selector).all()
        ]

    with visit(browser, SITE / "book/explorer.html") as (page, faults):
        page.select_option("#explorer-test", "sentence")
        english = page.locator("#explorer-pair b").all_inner_texts()
        assert "Inconsistent" in page.inner_text("#explorer-pair")
        assert page.locator("#explorer-pair mark.word").count()
        for name in ("desk-medium", "desk-large"):
            page.select_option("#explorer-model", f"{name} (computed now)")
            said = systems.load_system(name).translate(english)
            assert words("#explorer-pair .glossed") == [each.replace(" ", "") for each in said]
        page.click("#explorer-next")
        assert page.locator("#explorer-pair b").all_inner_texts() != english

        page.select_option("#explorer-idiom", "by heart")
        recorded = findings.read("study-examples").query("word == 'by heart' and data == 'synthetic'")
        assert len(recorded) >= 10
        for row in recorded.itertuples():
            assert page.inner_text("#explorer-step") == f"{row.step:,}"
            assert words("#explorer-course .glossed") == [row.translation.replace(" ", "")]
            page.press("#explorer-slider", "ArrowRight")
        assert faults == []


def test_each_slide_fits_a_screen_and_the_keys_turn_them(browser):
    with visit(browser, SITE / "_static/slides.html") as (page, _):
        heights = page.eval_on_selector_all("section", "all => all.map((each) => each.offsetHeight)")
        assert set(heights) == {720}
        assert page.locator("img").count() >= 3
        for key, top in (("ArrowRight", 720), ("ArrowRight", 1440), ("ArrowLeft", 720)):
            page.keyboard.press(key)
            page.wait_for_function(f"() => scrollY === {top}")


def test_each_verdict_links_to_a_section_that_prints_its_numbers(browser):
    def numbers(text):
        return set(re.findall(r"[+−]?\d+\.\d+(?![\dM])", text))

    with visit(browser, SITE / "book/chapters/11_verdict.html") as (page, _):
        rows = page.locator("#table-verdict tbody tr, #table-inner-verdict tbody tr").all()
        links = [
            (row.locator("a").evaluate("(a) => a.href"), row.locator("a").inner_text(), row.inner_text())
            for row in rows
        ]
        assert len(links) == len(verdicts.CLAIMS)
        for address, claim, row in links:
            assert "11_verdict" not in address
            page.goto(address)
            section = page.locator(f"#{urlsplit(address).fragment}").inner_text()
            assert claim in section
            page.wait_for_function(IN_VIEW, arg=claim)
            assert numbers(row) and numbers(row) <= numbers(section), claim


def test_recorded_and_fresh_numbers_have_different_badges(browser):
    with visit(browser, SITE / "book/chapters/03_systematicity.html") as (page, _):
        colours = {
            page.locator(".sd-badge", has_text=words).first.evaluate(
                "(each) => getComputedStyle(each).backgroundColor"
            )
            for words in ("Recorded", "Computed now")
        }
    assert len(colours) == 2


def test_the_api_page_has_each_declared_name(browser):
    with visit(browser, SITE / "book/reference/api.html") as (page, _):
        assert [name for name in paradox.__all__ if not page.locator(f"[id='paradox.{name}']").count()] == []
