"""The playground as a reader uses it, in Chromium, and its translator against the package."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import paradox
from paradox.io.files import write_text
from paradox.site import interactive

ODD = [
    "",
    "  Two  spaces,\ta tab and a ﬁne café.",
    "It costs €3.50 (or 12%), doesn't it?",
    "I 😀😀 like 漢字 <b>a lot</b>.",
    "the the the the the the the the",
]


def build(folder, models=interactive.PLAYING):
    head = '<!doctype html><meta charset="utf-8"><div style="height: 400px">The introduction</div>'
    write_text(folder / "book/page.html", head + interactive.playground(models))
    interactive.write_weights(folder, models)
    return (folder / "book/page.html").as_uri()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playground")
    build(folder, ["desk-large"])
    return folder


@pytest.fixture(scope="module")
def phone(browser, site):
    """One page serves all tests, since a model takes a while to load."""
    page = browser.new_page(viewport={"width": 390, "height": 700})
    page.goto((site / "book/page.html").as_uri())
    return page


@pytest.fixture
def page(phone):
    faults = []
    phone.on("pageerror", lambda error: faults.append(error))
    follow(phone, "")
    yield phone
    assert not faults


def follow(page, query):
    page.evaluate("(query) => history.pushState(null, '', `?${query}`)", query)
    page.evaluate("dispatchEvent(new PopStateEvent('popstate'))")
    page.wait_for_selector(".changes")


def translated(page, sentences):
    return page.evaluate("(all) => Promise.all(all.map(paradox.translate))", sentences)


def submit(page, **fields):
    """Return the status line, and what the page says has changed."""
    for name, text in fields.items():
        page.fill(f"[name={name}]", text)
    page.click("[type=submit]")
    page.wait_for_selector("progress", state="hidden", timeout=120_000)
    return page.inner_text("#play-status"), " ".join(page.locator(".changes").all_inner_texts())


@pytest.mark.parametrize("count", [40, pytest.param(500, marks=pytest.mark.slow)])
def test_it_translates_as_the_package_does(page, count):
    lines = paradox.load_suite(size=1).lines()
    english = [*ODD, *(lines[place * len(lines) // count] for place in range(count - len(ODD)))]
    expected = paradox.load_system("desk-large").translate(english)
    differing = [pair for pair in zip(translated(page, english), expected, strict=True) if pair[0] != pair[1]]
    print(f"{len(differing)} of {count} differ")
    assert len(differing) <= 0.02 * count, differing


def test_it_translates_with_rotary_positions_and_a_window_as_the_package_does(browser, tmp_path):
    english = (
        paradox.load_suite(size=1, tests=["systematicity"])
        .items.query("condition == 's3'")["source"]
        .tolist()
    )
    page = browser.new_page()
    page.goto(build(tmp_path, ["desk-steady"]))
    assert translated(page, english) == paradox.load_system("desk-steady").translate(english)
    page.close()


def test_it_opens_on_a_pair_and_shows_what_changed(page):
    assert page.locator(".glossed").count() == 2
    english, dutch = page.inner_text(".changes").split("In the Dutch")
    assert "“director” → “king”" in english and "“directeur” → “koning”, “koningin” → “koning”" in dutch


def test_right_agreement_is_shown_and_not_judged(page):
    _, changes = submit(page, sentence="This book is very good.", variant="This letter is very good.")
    assert changes == "In the English: “book” → “letter”. In the Dutch: “Dit boek” → “Deze brief”."
    assert "onsistent" not in page.inner_text("#play")


def test_a_new_sentence_is_not_compared_with_an_examples_variant_and_keeps_ones_own(page):
    assert submit(page, sentence="We eat.")[1].startswith("Type a variant")
    submit(page, variant="We drink.")
    assert "“sleep” → “drink”" in submit(page, sentence="We sleep.")[1]


def test_a_link_opens_on_its_sentence_whatever_else_it_holds(page):
    follow(page, "rule=idiom&sentence=My+son+knows+this+song+by+heart.&keywords=hart")
    assert page.locator(".glossed").count() == 1 and "hart" in page.inner_text(".glossed")


def test_the_address_restores_the_view_and_back_the_one_before(page):
    page.click("text=A distant noun")
    first = page.inner_text("#play-result:has(.changes)")
    page.click("text=An idiom >> nth=0")
    page.wait_for_selector("text=Type a variant")
    second = page.inner_text("#play-result")
    page.reload()
    page.wait_for_selector(".changes")
    assert page.inner_text("#play-result") == second != first
    page.go_back()
    page.wait_for_selector("text=In the Dutch")
    assert page.inner_text("#play-result") == first


@pytest.mark.parametrize(
    ("sentence", "message"), [("  ", "Type an English"), ("word " * 100, "up to 300")], ids=range(2)
)
def test_what_it_cannot_translate_gets_a_message(page, sentence, message):
    status, changes = submit(page, sentence=sentence)
    assert message in status and not changes


def test_what_the_reader_types_stays_text(page):
    markup = "I see <img src=x onerror=window.ran=1> the king."
    assert submit(page, sentence=markup, variant="I see.")[0] == ""
    assert markup in page.inner_text("#play-result")
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]


def test_on_a_phone_the_fields_show_all_and_the_result_comes_into_view(page):
    assert page.eval_on_selector_all(
        "textarea", "(all) => all.every((f) => f.scrollHeight <= f.clientHeight)"
    )
    page.evaluate("scrollTo(0, 0)")
    page.press("[name=sentence]", "Enter")
    box = page.wait_for_selector(".changes").bounding_box()
    assert 0 <= box["y"] <= 700 - box["height"] and page.evaluate("document.body.scrollWidth") <= 390


def test_each_model_is_shown_and_the_first_does_not_wait(browser, tmp_path):
    pair, held, page = ["I have a dog.", "I have a horse."], [], browser.new_page()
    page.route("**/*desk-steady.js", lambda route: held.append(route))
    page.goto(f"{build(tmp_path)}?sentence={pair[0]}&variant={pair[1]}", wait_until="commit")
    page.wait_for_selector(".changes")
    assert page.locator(".model code").all_inner_texts() == ["desk-large", "desk-steady"]
    assert page.locator(".changes").count() == 1
    held[0].continue_()
    page.wait_for_selector(".changes >> nth=1")
    for name, section in zip(["desk-large", "desk-steady"], page.locator(".model").all(), strict=True):
        shown = "".join(section.locator(".word > :first-child").all_inner_texts())
        assert shown == "".join(paradox.load_system(name).translate(pair)).replace(" ", "")
    page.close()


def test_it_runs_from_a_static_host_too(browser, site):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=site)
    ) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{host.server_port}/book/page.html")
        assert translated(page, ["I have a dog."]) == ["Ik heb een hond."]
        page.close(), host.shutdown()
