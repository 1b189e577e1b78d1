"""Print the chapters of a built book as one PDF, with Chromium."""

import io
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urldefrag, urljoin

import jinja2
from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Browser, Error, sync_playwright
from pypdf import PdfReader

from paradox import InputError

PDF = "paradox.pdf"
_ONLY_ON_SCREEN = f".headerlink, a.download, .hide > summary, .toctree-wrapper, p:has(a[href$='{PDF}'])"
_TEMPLATE = Path(__file__).with_name("print.html")


@contextmanager
def chromium() -> Iterator[Browser]:
    """Start the system's Chromium, or else the one that Playwright installs."""
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            raise InputError(
                "--pdf needs Chromium. Install it, or run: playwright install chromium"
            ) from None
        yield browser


def require_chromium() -> None:
    """Refuse now, and not after the chapters have run, if nothing could print them."""
    with chromium():
        pass


def write_pdf(html: Path, names: Sequence[str]) -> None:
    """Print the pages of the site in `html` that have these `names`, after a title and the contents."""
    addresses = {(html / f"{name}.html").resolve().as_uri(): Path(name).name for name in names}
    pages = [BeautifulSoup((html / f"{name}.html").read_bytes(), "html.parser") for name in names]
    articles = [_article(page, address, addresses) for page, address in zip(pages, addresses, strict=True)]
    styles = [
        urljoin(next(iter(addresses)), str(link["href"])) for link in pages[0].select("link[rel=stylesheet]")
    ]
    template = jinja2.Template(_TEMPLATE.read_text(encoding="utf-8"), autoescape=True)
    whole = html / "print.html"
    starts: dict[str, int | None] = {}
    with chromium() as browser:
        tab = browser.new_page()
        for _ in range(2):  # the first printing tells the second on which page each chapter starts
            whole.write_text(
                template.render(articles=articles, styles=styles, starts=starts), encoding="utf-8"
            )
            tab.goto(whole.resolve().as_uri(), timeout=0)
            printed = tab.pdf(prefer_css_page_size=True, print_background=True, outline=True, tagged=True)
            reader = PdfReader(io.BytesIO(printed))
            starts = {
                name.removeprefix("/"): reader.get_destination_page_number(place)
                for name, place in reader.named_destinations.items()
            }
    whole.unlink()
    (html / PDF).write_bytes(printed)


def _article(page: BeautifulSoup, address: str, addresses: dict[str, str]) -> Tag:
    """Return a page's text with its folds open, and with links that work among the pages at `addresses`."""
    article = page.select("article")[0]
    for control in article.select(_ONLY_ON_SCREEN):
        control.decompose()
    for hidden_code in article.select("details.hide"):
        hidden_code.unwrap()
    for fold in article.select("details"):
        fold["open"] = ""
    for target in article.select("[id]"):
        target["id"] = f"{addresses[address]}-{target['id']}"
    article["id"] = addresses[address]
    for image in article.select("img"):
        image["src"] = urljoin(address, str(image["src"]))
    for link in article.select("a[href]"):
        leads_to, place = urldefrag(urljoin(address, str(link["href"])))
        if leads_to in addresses:
            link["href"] = f"#{addresses[leads_to]}-{place}".removesuffix("-")
        elif leads_to.startswith("file:"):  # it would lead nowhere, and name a folder of this machine
            link.unwrap()
    return article
