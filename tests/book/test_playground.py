"""The playground as a reader uses it, in Chromium, and its translator against the package."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import paradox
from paradox.book.site import playground
from paradox.text.files import write_text

ODD = [
    "",
    "  Two  spaces,\ta tab and a ﬁne café.",
    "It costs €3.50 (or 12%), doesn't it?",
    "I 😀😀 like 漢字 <b>a lot</b>.",
    "the the the the the the the the",
]


def build(folder):
    head = '<!doctype html><meta charset="utf-8"><div style="height: 400px">The introduction</div>'
    write_text(folder / "book/page.html", head + playground.fragment())
    playground.write_weights(folder)
    return (folder / "book/page.html").as_uri()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playground")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(playground, "MODELS", ("desk-large",))
        build(folder)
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
    page.wait_for_selector(".verdict")


def translated(page, sentences):
    return page.evaluate("(all) => Promise.all(all.map(paradox.translate))", sentences)


def submit(page, rule="changes", button="[type=submit]", **fields):
    """Return the status line, and the verdicts."""
    page.eval_on_selector("[name=rule]", "(select, rule) => (select.value = rule)", rule)
    for name, text in ({"variant": ""} | fields).items():
        page.fill(f"[name={name}]", text)
    page.click(button)
    page.wait_for_selector("progress", state="hidden", timeout=120_000)
    return page.inner_text("#play-status"), " ".join(page.locator(".verdict").all_inner_texts())


@pytest.mark.parametrize("count", [40, pytest.param(500, marks=pytest.mark.slow)])
def test_it_translates_as_the_package_does(page, count):
    lines = paradox.load_suite(size=1).lines()
    english = [*ODD, *(lines[place * len(lines) // count] for place in range(count - len(ODD)))]
    expected = paradox.load_system("desk-large").translate(english)
    differing = [pair for pair in zip(translated(page, english), expected, strict=True) if pair[0] != pair[1]]
    print(f"{len(differing)} of {count} differ")
    assert len(differing) <= 0.02 * count, differing


def test_it_opens_on_a_pair_and_shows_what_changed(page):
    assert page.input_value("[name=rule]") == "changes" and page.locator(".glossed").count() == 2
    english, dutch = page.inner_text(".verdict").split("In the Dutch")
    assert "“director” → “king”" in english and "“directeur” → “koning”, “koningin” → “koning”" in dutch


def test_a_short_first_clause_leaves_the_second_whole(page):
    _, verdict = submit(page, "clause", sentence="I run, and he eats.", variant="I run, and he sleeps.")
    assert verdict.startswith("Inconsistent. The second clause: “hij eet")


def test_the_address_restores_the_view_and_back_the_one_before(page):
    page.click("text=A distant noun")
    first = page.inner_text("#play-result:has(.verdict)")
    assert "Inconsistent" in first and "koningin" in first
    page.click("text=An idiom >> nth=0")
    page.wait_for_selector("text=of “by heart” has the keyword")
    second = page.inner_text("#play-result")
    page.reload()
    page.wait_for_selector(".verdict")
    assert page.inner_text("#play-result") == second != first
    page.go_back()
    page.wait_for_selector("text=Inconsistent")
    assert page.inner_text("#play-result") == first


def test_an_idiom_of_ones_own_is_translated_first_and_a_word_can_be_picked(page):
    follow(page, "rule=idiom&sentence=My+son+knows+this+song+by+heart.&keywords=hart")
    assert page.inner_text(".verdict").startswith("Literal.")
    assert submit(page, "idiom", sentence="It is raining cats and dogs.")[1].startswith("No verdict yet.")
    page.click("button.word:has-text('katten')")
    page.wait_for_selector("text=has the keyword “katten”")
    assert page.inner_text(".word mark") == "katten" and "keywords=katten" in page.url
    page.click("button.word:has-text('katten')")
    page.wait_for_selector("text=No verdict yet.")


@pytest.mark.parametrize("example", ["A distant noun", "Another subject"])
def test_the_search_finds_a_pair_that_the_package_fails_too(page, tmp_path, example):
    page.click(f"text={example}")
    page.click("#play-search")
    page.wait_for_selector("text=Found at try", timeout=120_000)
    rule, *pair = (page.input_value(f"[name={name}]") for name in ("rule", "sentence", "variant"))
    cells = {"clause": ["second_clause", "en"], "noun": ["one_word", ""]}[rule]
    write_text(tmp_path / "pair.tsv", "source\tvariant\trule\twords\n" + "\t".join(pair + cells))
    assert list(paradox.evaluate("desk-large", tmp_path / "pair.tsv", noise=0).items["verdict"]) == [0]
    assert page.inner_text(".verdict").startswith("Inconsistent.") and "variant=" in page.url


def test_a_search_that_finds_nothing_leaves_no_verdict(page):
    status, verdict = submit(page, "noun", "#play-search", sentence="We eat.")
    assert status.startswith("No flip in 1 try") and not verdict
    status, verdict = submit(page, "clause", "#play-search", sentence="The king eats.")
    assert "two clauses" in status and not verdict


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ("  ", "Type an English sentence"),
        ("word " * 100, "up to 300"),
        ("El perro come en la cocina.", "not look like English"),
    ],
    ids=range(3),
)
def test_what_it_cannot_translate_gets_a_message_and_no_verdict(page, sentence, message):
    status, verdict = submit(page, sentence=sentence)
    assert message in status and not verdict


def test_the_reader_can_overrule_it_on_what_is_english(page):
    submit(page, sentence="Que sera sera.")
    page.click("text=It is English")
    page.wait_for_selector(".glossed")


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
    box = page.wait_for_selector(".verdict").bounding_box()
    assert 0 <= box["y"] <= 700 - box["height"] and page.evaluate("document.body.scrollWidth") <= 390


def test_each_model_is_shown_and_the_first_does_not_wait(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(playground, "MODELS", ("desk-large", "desk-small"))
    pair, held, page = ["I have a dog.", "I have a horse."], [], browser.new_page()
    page.route("**/*desk-small.js", lambda route: held.append(route))
    page.goto(f"{build(tmp_path)}?rule=noun&sentence={pair[0]}&variant={pair[1]}", wait_until="commit")
    page.wait_for_selector(".verdict")
    assert page.locator(".model code").all_inner_texts() == ["desk-large", "desk-small"]
    assert page.locator(".verdict").count() == 1
    held[0].continue_()
    page.wait_for_selector(".verdict >> nth=1")
    for name, section in zip(["desk-large", "desk-small"], page.locator(".model").all(), strict=True):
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
