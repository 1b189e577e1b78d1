"""The chapters as one text: each asks and answers a question, and no term comes before its meaning."""

import re

import nbformat
import pytest

from paradox import findings
from paradox.book.prose import TERM
from paradox.findings import (
    causes,
    doses,
    flips,
    phases,
    positions,
    remedies,
    rotary,
    series,
    study,
    today,
    tpdn,
    tre,
    usage,
    verdict,
)
from paradox.scoring import rates
from paradox.site import PROJECT

NOTEBOOKS = sorted((PROJECT / "notebooks").glob("*.ipynb"))
ENTRIES = re.findall(r"(?m)^(\S.*)\n  \S", (PROJECT / "book/glossary.md").read_text())
# A badge marks what is recorded, and the first page explains it.
TERMS = [entry for entry in ENTRIES if entry != "recorded"]


def text_of(path):
    cells = nbformat.read(path, 4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def argument(path):
    """The chapter up to its exercises, without headings, tables, code and formulas."""
    text = text_of(path).partition("## Exercises")[0]
    return re.sub(r"(?m)^(#|\||Table:|\$\$).*|```[^`]*```|`[^`]*`|<[^>]*>", "", text)


def first_use(term, text):
    """Finds the term where it is not part of a longer word or an address."""
    words = re.escape(term).replace(r"\ ", "[ -]")
    return re.search(rf'(?<![\w/"-]){words}s?(?![\w"-])', text, 0 if term[0].isupper() else re.IGNORECASE)


def unexplained(text):
    """The terms whose first use is neither bold nor in a link."""
    marked = [found.span() for found in re.finditer(r"\*\*[^*]+\*\*|\[[^\]]+\]\([^)]+\)", text)]
    uses = {term: first_use(term, text) for term in TERMS}
    return [term for term, use in uses.items() if use and not any(a < use.start() < b for a, b in marked)]


def test_a_bare_term_is_noticed():
    text = 'Two seeds, a **seed**, a **beam**, the beam, and [templates](../glossary.md "template").'
    assert unexplained(text) == ["seed"]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_term_is_explained_or_linked_where_it_first_appears(path):
    assert unexplained(argument(path)) == []
    assert {entry for _, entry in TERM.findall(text_of(path))} <= set(ENTRIES)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_chapter_opens_with_its_question_closes_with_its_answer_and_leaves_set_up_to_the_manual(path):
    text = text_of(path)
    assert re.match(r"# .*\n\n\*\*.*\?\*\*\n", text)
    assert re.findall(r"(?m)^## (.*)", text)[-3:] == ["Limits", "The answer", "Exercises"]
    assert not re.search(r"\bprofile|` extra\b|pip install", text)


def test_the_answers_rest_on_these_verdicts():
    """If one changes, rewrite "The answer" of its chapter, and the findings on the first page."""
    translation = verdict.claims(series.of_finding(), causes.for_verdict(causes.first_reading("seeds")))
    claims = translation | tpdn.claims() | tre.claims() | usage.claims("audited") | flips.claims()
    claims |= positions.claims() | phases.claims()
    found = {
        key: verdict.verdict(parts) for key, parts in (claims | remedies.claims() | rotary.claims()).items()
    }
    failing = {"unsupportive", "foretells", "consensus", "ensemble", "long run"}
    undecided = {"phases", "literal", "bag", "compounds", "gap", "desk_modulates", "near_ties", "route"}
    undecided |= {
        "positions_synonyms",
        "rotary is free",
        "window 16 is free",
        "rotary is literal",
        "second try",
    }
    assert {key for key in found if found[key] == "fails"} == failing
    assert {key for key in found if found[key] == "undecided"} == undecided
    assert all(verdict.verdict(parts) == found[key] for key, parts in study.confirmation().items())


def test_the_answer_on_idioms_rests_on_these_doses():
    """If this changes, rewrite "The answer" of chapter 5, and the finding on the first page."""
    clusters, given = rates.by_cluster(findings.read("doses-final"), ["seed"]), findings.read("doses-idioms")
    for counted in (given, doses.passing(given, findings.read("doses-controls"))):
        table = doses.by_dose(clusters, counted)
        small, middle, large = (doses.effect(table, dose) for dose in doses.DOSES[1:])
        assert 0 > small.value > middle.value > large.value
        assert large.high < 0
        paired = doses.paired(table, 200)
        assert paired[200].mean() < paired[0].mean() / 2


def test_every_long_training_shows_the_three_phases():
    """If this changes, rewrite "Longer trainings" in chapter 5."""
    shares = findings.read("phases-outcomes").groupby(["seed", "step"])[["literal", "idiomatic"]].mean()
    for seed in phases.SEEDS:
        run = shares.loc[seed]
        first, peak, last = run.iloc[0], run.loc[run["literal"].idxmax()], run.iloc[-1]
        assert max(first["literal"], last["literal"]) < peak["literal"] - 0.1
        assert last["idiomatic"] > peak["idiomatic"] + 0.1


@pytest.mark.parametrize("page", ["README.md", "book/introduction.md", "book/slides.md"])
def test_the_headlines_give_the_recorded_figures(page):
    text = (PROJECT / page).read_text()
    short, shipped = rotary.comparison("rotary", "absolute"), rotary.comparison("second try", "desk-large")
    assert (
        short["inconsistency removed"].low < 1 / 5 < short["inconsistency removed"].high
        and short["BLEU"].low > 1 / 2
    )
    assert f" {shipped['inconsistency removed'].value:.0%} " in text
    assert 0 <= shipped["BLEU"].value < 1 / 2 and shipped["carried: neighbour"].high < 0
    assert shipped["literal rate"].low < 0 < shipped["literal rate"].high
    outcomes = findings.read("doses-outcomes").merge(doses.in_full(findings.read("doses-idioms")))
    assert "from {:.0%} to {:.0%}".format(*doses.paired(outcomes, 200, "idiomatic").mean()) in text
    czech = findings.read("today-guesses").query("language == 'cs'")
    for system in today.CHAT_MODELS:
        least, most = today.bounds(czech[czech["system"] == system])
        assert f"in {least.value:.0%} to {most.value:.0%} " in text


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_fold_has_a_summary_and_holds_no_heading(path):
    was_folded = False
    for cell in nbformat.read(path, 4).cells:
        is_folded = "folded" in cell.metadata.get("tags", [])
        assert ("summary" in cell.metadata) == (is_folded and not was_folded)
        assert not (is_folded and cell.cell_type == "markdown" and re.search("(?m)^#+ ", cell.source))
        was_folded = is_folded
