"""The chapters beyond the paper say in words what their records show. A new record may outdate that."""

import itertools
from random import Random

import pandas as pd
import pytest

from paradox import findings
from paradox.book.verdicts import FINDINGS
from paradox.findings import flips, phases, remedies, today, usage
from paradox.findings.verdict import verdict
from paradox.training.toy import IDIOMS, toy_corpus, with_idioms


def verdicts(claims):
    assert set(claims) <= set(FINDINGS.index)
    return list(map(verdict, claims.values()))


@pytest.mark.parametrize("rules", ["paper", "audited"])
def test_idioms_in_use(rules):
    assert verdicts(usage.claims(rules)) == ["holds", "undecided", "holds", "holds"]


def test_why_a_translation_flips():
    claims = flips.claims()
    assert verdicts(claims) == ["undecided", "holds", "holds", "undecided", "holds", "fails"]
    assert 0.4 < claims["near_ties"][0].estimate.value < 0.6


def test_what_helps():
    assert verdicts(remedies.claims()) == ["fails", "fails", "holds", "holds"]
    assert remedies.removed("consensus").high < 0 < remedies.change(remedies.MOST_LOCAL, "sentence").low
    for condition in ("sentence", "literal", "modulation"):
        found = remedies.change("clause by clause", condition)
        assert found.low < 0 < found.high


def test_the_translators_of_2024():
    counts = findings.read("today-counts")
    assert verdicts(today.claims(counts)) == ["holds"] * 5
    rates = today.summary(counts).set_index("system")["value"]
    assert rates[list(today.CHAT_MODELS)].between(1 / 2, 2 / 3).all()
    assert (rates[list(today.SERVICES)] > 0.995).all()
    causes = today.causes()
    assert causes.to_numpy().sum() == today.LABELLED < 2 * causes["rewording"].sum()
    assert causes.at["systems whose output varies between runs", "error"] > causes["error"].sum() / 2


def test_the_lower_bounds_are_those_that_the_headlines_give():
    by_system = findings.read("today-guesses").groupby(["system", "language"])
    least = pd.Series({key: today.bounds(own)[0].value for key, own in by_system})
    assert least["GPT-4"].between(0.09, 0.15).all() and least["Claude-3.5"].between(0.2, 0.25).all()


@pytest.mark.parametrize("caused", [0, 0.3, 1])
def test_the_guess_bounds_the_share_of_changes_that_the_late_word_caused(caused):
    random, rows = Random(1), []
    for cluster in range(2000):
        late = random.sample("abcdef", 2)
        brought = late if random.random() < caused else random.sample("abcdef", 2)
        rows.append((cluster, late, [f"she said {each * 3}" for each in brought]))
    right = today.guesses(pd.DataFrame(rows, columns=["cluster", "late", "openings"])).mean()
    assert 2 * right - 1 == pytest.approx(caused, abs=0.07)


def test_a_pair_does_not_vote_for_its_own_opening():
    alone = pd.DataFrame(
        {"cluster": "a", "late": [("sad", "glad")] * 3, "openings": [("she sighed", "she said")] * 3}
    )
    assert today.guesses(alone).tolist() == [0.5] * 3


def test_the_two_routes_add_up_to_the_swing():
    crossed = flips.items_of().dropna(subset=["through_source", "swing"])
    assert len(crossed) > 1000 and crossed.eval("through_source + through_prefix - swing").abs().max() < 0.01


def test_the_auc_is_scikit_learns():
    metrics = pytest.importorskip("sklearn.metrics")
    scores, flipped = pd.Series([3, 1, 2, 2, 5, 0]), pd.Series([True, False, True, False, False, True])
    assert flips.auc(scores, flipped) == pytest.approx(metrics.roc_auc_score(flipped, scores))


@pytest.mark.parametrize(
    ("seeds", "idiomatic", "known", "expected"),
    [(3, 0.5, 1, "holds"), (3, 0.1, 1, "undecided"), (3, 0.5, 0.5, "fails"), (2, 0.5, 1, "undecided")],
    ids=["learnt", "nonsense", "keywords lost", "a run is missing"],
)
def test_a_falling_literal_rate_is_a_third_phase_only_if_the_idioms_are_learnt(
    monkeypatch, seeds, idiomatic, known, expected
):
    random, course = Random(1), {1: (0, 0, 0), 2: (0.7, 0.1, 1), 3: (0.3, idiomatic, known)}
    rows = [
        (seed, step, word, *(share + random.gauss(0, 0.05) for share in course[step]))
        for seed, step, word in itertools.product(phases.SEEDS[:seeds], course, "abcdefgh")
    ]
    table = pd.DataFrame(rows, columns=["seed", "step", "word", "literal", "idiomatic", "known"])
    monkeypatch.setattr(phases, "read", lambda _: table.assign(other=0, dropped=0, untranslated=0))
    assert verdict(phases.claims()["third phase"]) == expected


def test_the_toy_learns_the_rule_before_its_exceptions():
    said = findings.read("toy-idioms")
    literal, right = (
        pd.Series([IDIOMS[row.idiom][side] in row.translation for row in said.itertuples()])
        .groupby(said["step"])
        .mean()
        for side in (0, 1)
    )
    assert literal.iloc[0] == 0 and literal.max() > 0.4 > 0.1 > literal.iloc[-1]
    assert right[literal.idxmax()] < 0.1 < 0.9 < right.iloc[-1]


def test_each_toy_idiom_is_shown_so_often_and_never_word_by_word():
    train, unseen = with_idioms(toy_corpus().train, 7)
    for idiom, (literal, meaning) in IDIOMS.items():
        assert train["english"].str.contains(idiom).sum() == train["dutch"].str.contains(meaning).sum() == 7
        assert not train["dutch"].str.contains(literal).any()
    assert len(unseen) > 60 and not unseen["english"].isin(train["english"]).any()
