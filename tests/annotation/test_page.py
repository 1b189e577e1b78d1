import pytest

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
    if name:
        page.fill("#name", name)
        page.keyboard.press("Enter")
    return page, problems


def exported(page, path):
    with page.expect_download() as download:
        page.click("#export")
    download.value.save_as(path)
    return path


def collected(sample, *files):
    done = folder.collect(sample, files)
    assert not done.refusals
    return done.labels.groupby("labeller")["labels"].agg(list).to_dict()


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

    page, more = opened(context, sample, "")
    page.click("text=Go on as =Zoë")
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


def test_two_students_of_one_name_keep_their_labels_and_each_can_export_again(browser, sample, tmp_path):
    contexts = browser.new_context(), browser.new_context()
    first, second = (opened(context, sample, "Anna")[0] for context in contexts)
    press(first, "1")
    press(second, "3")
    files = [exported(first, tmp_path / "a.csv"), exported(second, tmp_path / "b.csv")]
    assert collected(sample, *files) == {"Anna": ["rephrasing"], "Anna (2)": ["target_error"]}
    first.reload()
    first.click("text=Go on as Anna")
    press(first, "4")
    files.insert(0, exported(first, tmp_path / "c.csv"))
    assert collected(sample, *files) == {"Anna": ["rephrasing", "formatting"], "Anna (2)": ["target_error"]}

    second.click("#change")
    second.set_input_files("#load", files[0])
    second.wait_for_selector("text=other work under the name Anna")


def test_an_export_carries_its_student_to_another_machine(browser, sample, tmp_path):
    page, _ = opened(browser.new_context(), sample, "=Zoë")
    press(page, "1")
    page.fill("#note", '=a, "b"')
    collected(sample, first := exported(page, tmp_path / "a.csv"))
    page, problems = opened(browser.new_context(), sample, "")
    page.set_input_files("#load", sample / "sheet.csv")
    page.wait_for_selector("text=not an export of these pairs")
    page.set_input_files("#load", first)
    page.wait_for_selector("text=Pair 2 of 8. =Zoë has labelled 1.")
    press(page, "4")
    assert collected(sample, exported(page, tmp_path / "b.csv")) == {"=Zoë": ["rephrasing", "formatting"]}
    assert folder.read(sample).labels["note"][0] == '=a, "b"' and not problems

    page.click("#change")
    with page.expect_event("dialog") as asked:
        page.set_input_files("#load", first)
    asked.value.dismiss()
    page.click("text=Go on as =Zoë")
    assert "has labelled 2" in page.inner_text("#progress")


@pytest.mark.parametrize(
    "fault",
    [
        "Storage.prototype.setItem = () => { throw new Error('full'); }",
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })",
    ],
)
def test_a_browser_that_keeps_nothing_says_so_and_its_exports_share_a_mark(browser, sample, tmp_path, fault):
    context = browser.new_context()
    context.add_init_script(fault)
    page, _ = opened(context, sample, "Bo")
    press(page, "2")
    assert page.is_visible("#unsaved")
    first = exported(page, tmp_path / "a.csv")
    press(page, "ArrowRight", "4")
    second = exported(page, tmp_path / "b.csv")
    assert collected(sample, first, second) == {"Bo": ["source_ambiguity", "formatting"]}


def test_two_tabs_see_each_others_work(browser, sample):
    context = browser.new_context()
    first, second = (opened(context, sample, "Anna")[0] for _ in range(2))
    press(first, "1")
    second.wait_for_selector("text=Anna has labelled 1")


def test_a_shared_computer_asks_before_it_opens_someones_work_and_next_stays_put(browser, sample):
    context = browser.new_context(viewport={"width": 390, "height": 700})
    press(opened(context, sample, "Anna")[0], "1")
    page, _ = opened(context, sample, "anna")
    assert "Anna has worked in this browser" in page.inner_text("#refusal") and not page.is_visible("#work")
    page.click("text=Go on as Anna")
    assert not page.is_visible("#hint")
    page.check("#hints")
    assert page.is_visible("#hint")
    page.locator("#next").scroll_into_view_if_needed()
    place = page.locator("#next").bounding_box()
    for _ in range(6):
        page.mouse.click(place["x"] + 5, place["y"] + 5)
    assert page.inner_text("#progress") == "Pair 8 of 8. Anna has labelled 1."
    page.click("#change")
    page.click("text=Go on as Anna")
    assert "Anna has labelled 1" in page.inner_text("#progress")
