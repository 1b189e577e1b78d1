from paradox.annotation import folder


def opened(context, sample, name):
    page = context.new_page()
    problems = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on(
        "request", lambda request: request.url.startswith(("file:", "blob:")) or problems.append(request.url)
    )
    page.goto((sample / "label.html").as_uri())
    page.fill("#name", name)
    page.keyboard.press("Enter")
    return page, problems


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_labelling_by_keyboard_survives_closing_and_comes_back_by_export(browser, sample, tmp_path):
    context = browser.new_context(viewport={"width": 375, "height": 700})
    page, problems = opened(context, sample, "=Zoë")
    assert page.locator("#translation0 mark").count() == 1
    assert page.inner_text("#task") == "Judge only the second sentence, after “and”."
    assert page.locator("#translation0 [data-gloss='and']").count()
    press(page, "1", "3", "4", "4", "5")  # the last is for synonyms only
    page.fill("#note", '=2+2, "e" 1')
    press(page, "Enter", *["ArrowRight"] * 4, "6")
    page.close()

    page, more = opened(context, sample, "=Zoë")
    assert page.inner_text("#progress") == "Pair 2 of 8. =Zoë has labelled 2."
    with page.expect_download() as download:
        press(page, "e")
    download.value.save_as(tmp_path / "export.csv")
    assert '"=' not in (tmp_path / "export.csv").read_text()
    labels = folder.collect(sample, [tmp_path / "export.csv"]).labels.drop(columns="id")
    assert labels.to_numpy().tolist() == [
        ["=Zoë", "rephrasing;target_error", '=2+2, "e" 1'],
        ["=Zoë", "synonym_omitted", ""],
    ]

    press(page, "ArrowLeft", "1", "ArrowRight")
    with page.expect_download() as download:
        press(page, "e")
    download.value.save_as(tmp_path / "again.csv")
    again = folder.collect(sample, [tmp_path / "again.csv", tmp_path / "export.csv"])
    assert list(again.labels["labels"]) == ["target_error", "synonym_omitted"]

    shown = ""
    for _ in range(7):
        shown += page.inner_text("#pair")
        press(page, "ArrowRight")
    assert "</script><img" in shown
    assert page.evaluate("window.hit === undefined && document.documentElement.scrollWidth <= 375")
    assert not problems + more
    assert "has labelled 0" in opened(context, sample, "Bo")[0].inner_text("#progress")


def test_a_browser_that_keeps_nothing_says_so(browser, sample):
    context = browser.new_context()
    context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page, _ = opened(context, sample, "Bo")
    press(page, "2")
    assert page.is_visible("#unsaved")
    assert "has labelled 1" in page.inner_text("#progress")


def test_a_name_in_other_capitals_is_the_same_person_and_next_stays_put(browser, sample):
    context = browser.new_context(viewport={"width": 390, "height": 700})
    press(opened(context, sample, "Anna")[0], "1")
    page, _ = opened(context, sample, "anna")
    assert "Anna has labelled 1" in page.inner_text("#progress")
    place = page.locator("#next").bounding_box()
    for _ in range(6):
        page.mouse.click(place["x"] + 5, place["y"] + 5)
    assert page.inner_text("#progress") == "Pair 8 of 8. Anna has labelled 1."
    page.click("#change")
    page.click("text=Go on as Anna")
    assert "Anna has labelled 1" in page.inner_text("#progress")
