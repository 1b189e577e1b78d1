"""`--explain`."""

from types import SimpleNamespace

import pytest

import paradox as api
from paradox.io.files import read_table
from paradox.io.tables import with_numbers
from paradox.results import margins

NOUNS = margins.Nouns(
    {
        "The child sees the king.": "Het kind ziet de koning.",
        "The child eats.": "Het kind eet.",
        "The farmer sees the king.": "De boer bekijkt de koning.",
        "The farmer eats.": "De boer eet.",
    }
)


@pytest.mark.parametrize(
    ("rule", "first", "second", "expected"),
    [
        ("sentence", "Ik eet.", "Ik at.", ("Ik at.", "Ik eet.")),
        (
            "s3",
            "Jan en Piet zien de koning, en ik eet.",
            "De man ziet de koningin en ik at.",
            ("Jan en Piet zien de koning, en ik at.", "De man ziet de koningin en ik eet."),
        ),
        ("s3", "Jan en Piet eten.", "De man ziet de koningin en ik at.", None),
        ("second_clause", "Ja, omdat ik eet.", "Nee, want ik at.", ("Ja, omdat ik at.", "Nee, want ik eet.")),
        (
            "np",
            "Het kind ziet de koning.",
            "De boer bekijkt de koning.",
            ("Het kind bekijkt de koning.", "De boer ziet de koning."),
        ),
        ("np", "Het kind ziet de koning.", "De koning.", None),
    ],
)
def test_the_rivals(dutch, rule, first, second, expected):
    english = {"source": "The child sees the king.", "variant": "The farmer sees the king."}
    item = SimpleNamespace(
        rule=rule, translation=first, variant_translation=second, words="omdat, want", **english
    )
    assert margins.rivals(item, dutch, NOUNS) == expected


def test_a_margin_is_the_difference_of_the_searchs_own_scores():
    import ctranslate2
    import sentencepiece

    folder, source = api.systems.MODELS / "desk-large", "The doctor visits the queen."
    splitter = sentencepiece.SentencePieceProcessor(model_file=str(folder / "subwords.model"))
    [found] = ctranslate2.Translator(str(folder), compute_type="float32").translate_batch(
        [splitter.encode(source, out_type=str)],
        beam_size=5,
        num_hypotheses=2,
        length_penalty=0,
        return_scores=True,
    )
    pairs = [(source, splitter.decode(each)) for each in found.hypotheses]
    assert api.load_system("desk-large").log_probabilities(pairs) == pytest.approx(found.scores, abs=0.01)


def test_only_failing_pairs_of_a_model_get_margins_and_the_report_sorts_by_them(paradox, tmp_path, browser):
    options = ["--tests", "systematicity", "--size", 4, "--explain", "--out", tmp_path]
    status, _, error = paradox("run", "--system", "desk-full", "cmd:rev", *options)
    assert status == 0 and "cmd:rev gives no probabilities" in error
    items = with_numbers(read_table(tmp_path / "items.tsv"))
    failing = (items["system"] == "desk-full") & (items["verdict"] == 0)
    assert items.loc[~failing, margins.COLUMNS].isna().all(axis=None)
    assert items.loc[failing & (items["condition"] == "s3"), margins.COLUMNS].notna().all(axis=None)
    page = browser.new_page()
    page.goto((tmp_path / "report.html").as_uri())
    swings = [
        float(text.split("swing of ")[1][:4]) for text in page.locator(".evidence").all_inner_texts()[:10]
    ]
    assert swings == sorted(swings, reverse=True)
    assert swings[0] == pytest.approx(items.eval("margin + variant_margin").max(), abs=0.1)
