import pandas as pd
import pytest

from paradox.training import corpus
from paradox.training.toy import toy_corpus

TOY = toy_corpus(1, train=400, valid=0).train.assign(machine="")


def cleaned(*pairs, reserved=(), origin="web"):
    """The given (english, dutch, machine) pairs that survive among some hundreds of sound ones."""
    extra = pd.DataFrame(pairs, columns=["english", "dutch", "machine"]).assign(origin=origin)
    table = pd.concat([TOY, extra], ignore_index=True)
    train = corpus.clean(table, reserved, ["by heart", "take stock"], [("doughnut", "donut")], 0).train
    return sorted(train.loc[train["origin"] == origin, ["english", "dutch"]].itertuples(False, None))


@pytest.mark.parametrize(
    ("english", "dutch", "junk"),
    [
        ("The harbour freezes in winter.", "De haven bevriest in de winter.", False),
        ("Home | Products | Contact", "Start | Producten | Contact", True),
        ("BUY THIS BOAT RIGHT NOW", "KOOP DEZE BOOT NU METEEN", True),
        ("The harbour freezes in winter.", "The harbour freezes in winter.", True),
        ("A small cafe.", "Een klein cafÃ©.", True),
        ("Nothing.", "", True),
    ],
)
def test_junk(english, dutch, junk):
    assert corpus.is_junk(english, dutch) is junk


def test_spam_is_caught_on_either_side_and_its_lookalikes_are_not():
    assert corpus.is_adult("Free films here.", "Gratis porno hier.")
    assert not corpus.is_adult("An analysis of cocktails in Essex.", "Een analyse van cocktails in Essex.")


def test_misaligned_and_repeated_pairs_go():
    good = ("The fox and the cow.", "De vos en de koe.", "")
    repeated = ("the fox , and the cow", "De vos en de koe.", "")
    unrelated = ("The white goat and the rabbit.", "Morgen regent het in Utrecht.", "")
    partial = ("The pig.", "Het varken, en verder nog heel veel andere dieren.", "")
    assert [dutch for _, dutch in cleaned(good, repeated, unrelated, partial)] == [good[1]]


def test_a_synonym_sentence_enters_in_one_spelling_and_a_reserved_one_in_none():
    pairs = [(f"I eat a {word}.", "Ik eet een donut.", "") for word in ("doughnut", "donut")]
    assert len(cleaned(*pairs, origin="tatoeba")) == 1
    assert cleaned(*pairs, origin="tatoeba", reserved=["I eat a doughnut ."]) == []
    drawn = [corpus.choose_variant(f"{n} doughnuts", "donuts") for n in range(400)]
    assert 160 < drawn.count("donuts") < 240


def test_the_idiom_cap_counts_inflected_forms():
    pairs = [
        (f"We {verb} stock {n}.", f"We maken balans {n}.", "") for n in range(60) for verb in ("take", "took")
    ]
    assert len(cleaned(*pairs, origin="tatoeba")) == corpus.IDIOM_CAP


def test_machine_output_is_never_the_target_for_a_test_idiom():
    idiom = ("I sing by heart.", "Ik zing uit het hoofd.", "Ik zing door hart.")
    other = ("I sing by night.", "Ik zing in het donker.", "Ik zing bij nacht.")
    assert cleaned(idiom, other, origin="tatoeba") == [idiom[:2], (other[0], other[2])]


def test_validation_is_apart_from_training():
    made = corpus.clean(TOY, [], [], [], validation_pairs=30)
    assert len(made.valid) == 30
    assert not set(made.valid["english"]) & set(made.train["english"])
    assert made.steps["pairs"].iloc[-1] == len(made.train)


def test_further_text_follows_the_corpus_and_repeats_nothing_of_it():
    idioms = ["take stock"]
    stock = [(f"We take stock {n}.", f"We maken balans {n}.", "", "tatoeba") for n in range(80)]
    columns = ["english", "dutch", "machine", "origin"]
    first = corpus.clean(pd.concat([TOY, pd.DataFrame(stock[:30], columns=columns)]), [], idioms, [], 20)
    old = [(row.english.lower(), row.dutch, "", "chat") for row in first.train.head(5).itertuples()]
    validated = [(row.english, row.dutch, "", "chat") for row in first.valid.itertuples()]
    tested, new = [(f"It {verb} today.", "Het is nat vandaag.", "", "chat") for verb in ("rains", "pours")]
    further = pd.DataFrame([*old, *validated, tested, new, *stock], columns=columns)

    large = corpus.extend(first, further, ["it rains today"], idioms, [])
    assert len(first.valid) == 20 and large.valid.equals(first.valid)
    assert large.train.head(len(first.train)).equals(first.train)
    added = large.train.iloc[len(first.train) :]
    assert list(added.loc[added["origin"] == "chat", "english"]) == [new[0]]
    assert large.train["english"].str.contains("take stock").sum() == corpus.IDIOM_CAP
    assert large.steps["pairs"].iloc[-1] == len(added)
