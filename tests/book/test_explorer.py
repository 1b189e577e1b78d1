"""The explorer by itself, in Chromium. `test_site.py` has it in the built book."""

import json

import pytest

import paradox
from paradox.io.files import write_text
from paradox.site import interactive


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    path, page = tmp_path_factory.mktemp("explorer") / "page.html", browser.new_page()
    fragment = interactive.explorer([paradox.load_system("desk-small", beam=1)], "nl")
    write_text(path, f'<!doctype html><meta charset="utf-8">{fragment}')
    page.goto(path.as_uri())
    return page


def test_back_undoes_each_choice_and_a_whole_slide(page):
    views = []
    for step in (
        lambda: page.select_option("#explorer-test", "s3"),
        lambda: page.select_option("#explorer-model", "t5-small (recorded)"),
        lambda: page.click("#explorer-next"),
        lambda: [page.press("#explorer-slider", "ArrowRight") for _ in range(3)],
    ):
        views.append(page.inner_text(".explorer"))
        step()
    for view in reversed(views):
        page.go_back()
        assert page.inner_text(".explorer") == view


def test_each_test_is_explained(page):
    explained = {}
    for value in page.eval_on_selector_all("#explorer-test option", "(all) => all.map((each) => each.value)"):
        page.select_option("#explorer-test", value)
        explained[value] = page.inner_text("#explorer-about")
    assert all(explained.values()) and "S1′" in explained["s1_prime"]


def test_a_change_in_the_first_clause_is_marked_otherwise_than_one_in_the_second(page):
    page.select_option("#explorer-test", "s3")
    page.select_option("#explorer-model", index=0)
    page.click("#explorer-next")
    second_clauses = page.inner_text("#explorer-pair > p").partition("The second clause:")[2]
    offending = page.locator("#explorer-pair mark.word:not(.allowed) i").all_inner_texts()
    assert offending and all(word.strip() in second_clauses for word in offending)
    assert page.locator("#explorer-pair mark.allowed").count()


def test_each_failing_pair_and_each_item_that_is_left_out_has_a_reason(page):
    data = json.loads(page.text_content("#explorer-data"))
    items = [*data["course"], *(item for model in data["models"] for item in model["items"])]
    reasons = [
        item["reason"]
        for item in items
        if item["verdict"] is None or (item["variant"] and not item["verdict"])
    ]
    assert reasons and all(reasons)
    assert data["glosses"]["nl"]["emmer"] == "bucket"
