"""A run on the user's own text, from the command to the report and the gate."""

import re

import pytest
from sacrebleu.metrics import CHRF

from paradox import evaluate, load_suite, load_system
from paradox.io.files import read_json, read_lines, read_table, write_lines
from paradox.results.gate import compare_folders
from paradox.suites.text import EXAMPLE

DIGITS = ["nul", "een", "twee", "drie", "vier", "vijf", "zes", "zeven", "acht", "negen"]
FAULTS = {
    "number": lambda text: text.translate(str.maketrans("0123456789", "5678901234")),
    "negation": lambda text: re.sub(r" niet\b", "", text).replace("geen ", "een "),
    "neighbour": lambda text: re.sub(r"(?<=[a-z]\.) [A-Z].*", "", text),
}


@pytest.fixture(scope="module")
def dutch():
    lines = load_suite(text=EXAMPLE).lines()
    return dict(zip(lines, load_system("desk-large").translate(lines), strict=True))


def result(dutch, change=str):
    def mine(sentences):
        return [change(dutch[each]) for each in sentences]

    return evaluate(mine, text=EXAMPLE, noise=0)


@pytest.mark.parametrize("edit", FAULTS)
def test_a_planted_fault_lowers_carried_and_fails_the_gate(dutch, edit, tmp_path):
    old, new = result(dutch), result(dutch, FAULTS[edit])
    rates = [
        each.summary.set_index(["test", "condition"]).at[("carried", edit), "value"] for each in (old, new)
    ]
    assert rates[0] > 0.9 and rates[1] < 0.6
    old.write(tmp_path / "old")
    new.write(tmp_path / "new")
    gate = compare_folders(tmp_path / "old", tmp_path / "new", tmp_path / "gate")
    assert any(f"carried, {edit}" in each and "is worse" in each for each in gate.failures)
    same = compare_folders(tmp_path / "old", tmp_path / "old", tmp_path / "same")
    assert not same.failures + same.unknowns


def gated(old, new, folder):
    old.write_tables(folder / "old")
    new.write_tables(folder / "new")
    return compare_folders(folder / "old", folder / "new", folder / "gate")


def test_numbers_in_words_are_not_worse_but_cannot_be_judged(dutch, tmp_path):
    def in_words(text):
        return re.sub(r"\d+", lambda number: "".join(DIGITS[int(each)] for each in number[0]), text)

    gate = gated(result(dutch), result(dutch, in_words), tmp_path)
    assert not gate.failures and any("carried, number" in each for each in gate.unknowns)


def test_a_baseline_still_serves_when_the_text_has_grown(tmp_path):
    write_lines(longer := tmp_path / "longer.txt", ["", "We have 14 new chairs.", *read_lines(EXAMPLE)])
    old, new = (evaluate("desk-large", text=each, noise=0) for each in (EXAMPLE, longer))
    gate = gated(old, new, tmp_path)
    assert not gate.failures + gate.unknowns and (gate.table["difference"] == 0).all()


def test_a_warning_cites_the_users_own_file_and_line(tmp_path):
    write_lines(text := tmp_path / "mine.txt", [*read_lines(EXAMPLE), "", "We saw 14 zebras."])
    desk = load_system("desk-large")

    def mine(lines):
        return [
            "" if "zebras" in line else each for line, each in zip(lines, desk.translate(lines), strict=True)
        ]

    warnings = " ".join(evaluate(mine, text=text, edits=["number"], noise=0).summary["warning"])
    assert f"line {len(read_lines(text))} of mine.txt" in warnings


def test_each_failing_pair_has_a_difference_and_no_other_item(dutch):
    for items in (result(dutch).items, evaluate("desk-small", size=1, noise=0).items):
        is_failing = (items["verdict"] == 0).fillna(False) & (items["variant"] != "")
        is_failing &= items["test"] != "carried"  # which has a reason, and compares no two texts
        assert is_failing.any() and (items["difference"] != "").equals(is_failing.astype(bool))


def test_one_command_tests_any_language_and_says_which_edits_did_not_fit(paradox, tmp_path):
    write_lines(text := tmp_path / "mine.txt", [f"Wir haben {n} Äpfel gekauft." for n in range(12, 40)])
    command = "cmd:sed 's/Wir haben/Kupiliśmy/g; s/Äpfel gekauft/jabłek/g'"
    options = ["--text", text, "--source-language", "de", "--language", "pl", "--out", tmp_path / "out"]
    status, printed, _ = paradox("run", "--system", command, *options)
    rates = read_table(tmp_path / "out/summary.tsv").set_index(["condition", "test"])
    assert (status, len(rates), "knows only English" in printed) == (0, 8, True)
    assert set(rates.loc[["number", "neighbour"], "value"]) == {"1"}
    assert set(rates.loc[["name", "spelling", "negation"], "value"]) == {""}


def test_references_add_sacrebleus_chrf_to_run_and_to_score(dutch, paradox, tmp_path):
    english = read_lines(EXAMPLE)
    references = [dutch[each].replace("De ", "Deze ") for each in english]
    write_lines(tmp_path / "references.txt", references)
    suite = ["--text", EXAMPLE, "--references", tmp_path / "references.txt", "--edits", "number"]
    paradox("run", "--system", "desk-large", *suite, "--out", tmp_path / "run")
    paradox("export", *suite, "--out", tmp_path / "suite")
    write_lines(
        tmp_path / "mine.txt", load_system("desk-large").translate(read_lines(tmp_path / "suite/source.txt"))
    )
    paradox("score", tmp_path / "suite", tmp_path / "mine.txt", "--out", tmp_path / "score")
    expected = CHRF().corpus_score([dutch[each] for each in english], [references]).score
    for folder in ("run", "score"):
        [system] = read_json(tmp_path / folder / "run.json", 1)["systems"]
        assert system["quality"]["chrf"] == pytest.approx(expected)


def test_own_pairs_take_contains_differs_and_references(tmp_path):
    rows = [
        "source;variant;condition;rule;words;reference",
        "The invoice is late.;;term;contains;faktura, faktury;Faktura jest spóźniona.",
        "The invoice is paid.;;term;contains;faktura, faktury;",
        "He can come.;He must come.;modal;differs;;",
        "She can go.;She may go.;modal;differs;;",
    ]
    write_lines(tmp_path / "pairs.csv", rows)
    polish = ["Faktura jest spóźniona.", "Rachunek jest opłacony.", "On może przyjść.", "On musi przyjść."]
    polish += ["Ona może iść.", "ona może iść!"]
    found = evaluate(lambda _: polish, tmp_path / "pairs.csv", "pl", noise=0)
    assert list(found.items["verdict"]) == [1, 0, 1, 0]
    assert found.signature["systems"][0]["quality"]["chrf"] == 100


def test_two_systems_give_differences_in_the_terminal_in_latex_and_as_a_figure(paradox, tmp_path):
    systems = ["--system", "desk-large", "--system", "desk-small", "--name", "a $b$ & c", "--name", "small"]
    _, printed, _ = paradox("run", *systems, "--text", EXAMPLE, "--size", 12, "--out", tmp_path)
    difference = float(read_table(tmp_path / "comparison.tsv")["difference"].iloc[-1])
    assert f"{difference:.2f}" in printed.partition("Paired differences")[2]
    assert r"a \$b\$ \&amp; c minus small" in (tmp_path / "report.html").read_text()
    assert "a $b$ &amp; c" in (tmp_path / "rates.svg").read_text()
    assert (tmp_path / "rates.pdf").read_bytes().startswith(b"%PDF")


def test_its_failures_can_be_drawn_for_labelling(dutch, paradox, tmp_path):
    result(dutch).write(tmp_path / "run")
    assert paradox("annotate", "sample", tmp_path / "run", "--own", 8, "--out", tmp_path / "pairs")[0] == 0
    assert read_table(tmp_path / "pairs/key.tsv")["condition"].value_counts().tolist() == [2, 2, 2, 2]


def test_the_report_opens_with_what_was_lost_and_leads_to_it(dutch, browser, tmp_path):
    page = browser.new_page()
    found = result(dutch, FAULTS["number"])
    found.write(tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("h2").all_inner_texts()[:2] == ["What was lost", "What merely moved"]
    page.locator("tr", has_text="With a changed number").get_by_role("link").click()
    lost = found.items.query("test == 'carried' and condition == 'number' and verdict == 0")
    assert page.locator("#count").inner_text().startswith(f"{len(lost)} of")


def test_the_report_lists_a_loss_once_and_fits_a_phone(dutch, browser, tmp_path):
    lossy = result(dutch, FAULTS["neighbour"])
    lossy.write(tmp_path / "new")
    result(dutch).write(tmp_path / "old")
    compare_folders(tmp_path / "old", tmp_path / "new", tmp_path / "gate")
    page = browser.new_page(viewport={"width": 390, "height": 700})
    page.goto((tmp_path / "new/report.html").as_uri() + "?condition=neighbour")
    failing = lossy.items.query("condition == 'neighbour' and verdict == 0")
    assert failing["line"].nunique() < len(failing)
    assert page.locator("#count").inner_text().startswith(f"{failing['line'].nunique()} of")
    for folder in ("new", "gate"):
        page.goto((tmp_path / folder / "report.html").as_uri())
        edges = page.eval_on_selector_all(
            "td", "(all) => all.map((each) => each.getBoundingClientRect().right)"
        )
        assert 0 < max(edges) <= 390
