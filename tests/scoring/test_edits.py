"""The rules for edits, on translations written for the test, and how two translations differ."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paradox.languages import Language
from paradox.scoring import rules
from paradox.scoring.differences import difference
from paradox.suites.suite import Item, item_table
from paradox.text.numbers import readings


def verdicts(edit, sources, translations, language="xx"):
    """Returns `carried` and `steady`, where the edit has them, with None for an item that is left out."""
    tests = [test for test in ("carried", "steady") if edit in rules.TESTS[test].conditions]
    items = item_table(Item(test, edit, "own", "1", "", 1, *sources) for test in tests)
    judged = rules.judge(items, dict(zip(sources, translations, strict=True)), Language(language), "audited")
    return tuple(judged["verdict"].astype(object).where(judged["verdict"].notna(), None))


@pytest.mark.parametrize(
    ("english", "numbers", "frame", "written", "expected"),
    [
        ("It has {} seats.", ("2,500", "3,500"), "Het heeft {} stoelen.", ("2.500", "3.500"), (1, 1)),
        ("It has {} seats.", ("2,500", "3,500"), "Il a {} sièges.", ("2 500", "3\u202f500"), (1, 1)),
        ("It has {} seats.", ("250,000", "350,000"), "इसमें {} सीटें हैं।", ("२,५०,०००", "३,५०,०००"), (1, 1)),
        ("It has {} seats.", ("25", "35"), "فيه {} مقعدا.", ("٢٥", "٣٥"), (1, 1)),
        ("It has {} seats.", ("25", "35"), "它有{}个座位。", ("２５", "３５"), (1, 1)),
        ("It is {} metres.", ("2.5", "2.7"), "Het is {} meter.", ("2,5", "2,7"), (1, 1)),
        ("It cost {} billion.", ("1.5", "1.7"), "花费了{}亿。", ("15", "17"), (1, 1)),
        ("We came at {} pm.", ("3", "4"), "Wir kamen um {} Uhr.", ("15", "16"), (1, 1)),
        ("It opened in {}.", ("2015", "2016"), "Bu yer {} açıldı.", ("2015'te", "2016'da"), (1, 1)),
        ("It has {} seats.", ("3", "4"), "Het heeft {} stoelen.", ("drie", "vier"), (None, None)),
        ("It has {} seats.", ("3", "4"), "它有{}个座位。", ("三", "四"), (None, None)),
        ("It has {} seats.", ("25,000", "35,000"), "它有{}个座位。", ("2万5000", "3万5000"), (None, 1)),
        ("It is {} miles away.", ("5", "6"), "Het is {} km verder.", ("8", "10"), (None, 1)),
        ("It has {} seats.", ("25", "35"), "Het heeft {} stoelen.", ("25", "53"), (0, 1)),
        ("It has {} seats.", ("250", "350"), "Het heeft {} stoelen.", ("250", "35"), (0, 1)),
        ("It is {} metres.", ("2.5", "2.7"), "Het is {} meter.", ("2,5", "27"), (0, 1)),
        ("It has {} seats.", ("25", "35"), "Het heeft {} stoelen.", ("25", "25"), (0, None)),
        ("It has {} seats.", ("25", "35"), "Het heeft {}stoelen.", ("25 ", ""), (0, None)),
        ("It has {} seats.", ("25", "35"), "Het {} stoelen.", ("heeft 25", "telt 35"), (1, 0)),
        ("It has {} seats.", ("25", "35"), "Het heeft {}", ("25 stoelen.", "35 stoelen"), (1, 0)),
        ("It has {} seats.", ("25", "35"), "Het heeft {} <unk>.", ("25", "35"), (1, None)),
        ("It has {} seats.", ("25", "35"), "It has {} seats.", ("25", "35"), (None, None)),
    ],
)
def test_number(english, numbers, frame, written, expected):
    sources, translations = list(map(english.format, numbers)), list(map(frame.format, written))
    assert verdicts("number", sources, translations) == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Ik zag John gisteren.", "Ik zag Michael gisteren.", (1, 1)),
        ("Wczoraj widziałem Johna.", "Wczoraj widziałem Michaela.", (1, 1)),
        ("Вчера я видел Джона.", "Вчера я видел Майкла.", (1, 1)),
        ("رأيت جون أمس هنا.", "رأيت مايكل أمس هنا.", (1, 1)),
        ("我昨天看见了约翰。", "我昨天看见了迈克尔。", (1, 1)),
        ("昨日ジョンを見ました。", "昨日マイケルを見ました。", (1, 1)),
        ("Dün John'u gördüm.", "Dün Michael'ı gördüm.", (1, 1)),
        ("Ik zag John gisteren.", "Gisteren zag ik Michael.", (1, 0)),
        ("我昨天看见了约翰。", "昨天的时候我见到了迈克尔。", (None, 0)),
        ("Ik zag John gisteren.", "Ik zag John gisteren.", (0, None)),
        ("Ik zag John gisteren.", "Ik zag hem gisteren.", (0, None)),
        ("Ik zag John gisteren.", "Gisteren heb ik John gezien.", (0, 0)),
    ],
)
def test_name(first, second, expected):
    assert (
        verdicts("name", ["I saw John yesterday.", "I saw Michael yesterday."], [first, second]) == expected
    )


@pytest.mark.parametrize(
    ("second", "expected"),
    [("De winkel is niet open.", 1), ("De winkel is dicht.", 1), ("de winkel is open!", 0), ("", None)],
)
def test_negation(second, expected):
    sources = ["The shop is open.", "The shop is not open."]
    assert verdicts("negation", sources, ["De winkel is open.", second]) == (expected,)


@pytest.mark.parametrize(
    ("alone", "neighbour", "both", "expected"),
    [
        ("De winkel is open.", "Het regent vandaag.", "Het regent vandaag. De winkel is open.", (1, 1)),
        ("De winkel is open.", "Het regent vandaag.", "Vandaag regent het. De winkel is open.", (1, 1)),
        ("De winkel is open.", "Het regent vandaag.", "Het regent vandaag. De winkel is geopend.", (1, 0)),
        ("De winkel is open.", "Het regent vandaag.", "Het regent vandaag.", (0, 0)),
        ("De winkel is open.", "Het regent vandaag.", "De winkel is open.", (0, None)),
        ("商店开门了。", "今天下雨。", "今天下雨。商店开门了。", (1, 1)),
        ("商店开门了。", "今天下雨。", "今天下雨。", (0, 0)),
    ],
)
def test_neighbour(alone, neighbour, both, expected):
    sources = ["The shop is open.", "It rains today. The shop is open.", "It rains today."]
    assert verdicts("neighbour", sources, [alone, both, neighbour]) == expected


@pytest.mark.parametrize(
    ("words", "first", "second", "expected"),
    [
        ("", "Vino. «Hola», dijo. Era tarde.", "Vino. «Hola», dijo. Era pronto.", 1),
        ("", "Vino. «Hola», dijo. Era tarde.", "Llegó. «Hola», dijo. Era pronto.", 0),
        ("", "Vino. «Hola», dijo. Era tarde.", "Vino. «Hola», dijo, y era pronto.", 0),
        ("", "Vino y dijo hola muy tarde.", "Vino y dijo hola muy pronto.", None),
        ("", "他来了。他说你好。天晚了。", "他来了。他说你好。天还早。", 1),
        ("omdat, want", "Hij kwam, want het was laat.", "Hij kwam, omdat het vroeg was.", 1),
        ("omdat, want", "Hij kwam, want het was laat.", "Hij is gekomen, want het was vroeg.", 0),
    ],
)
def test_an_opening(words, first, second, expected):
    sources = [f'He came. "Hello," he said. It was {word}.' for word in ("late", "early")]
    items = item_table([Item("own", "c", "own", "1", "", 1, *sources)]).assign(rule="opening", words=words)
    judged = rules.judge(items, dict(zip(sources, (first, second), strict=True)), Language("xx"), "audited")
    assert judged["verdict"].fillna(-1).item() == (-1 if expected is None else expected)


@given(st.integers(0, 10**9), st.sampled_from(",. \xa0'"))
def test_a_number_is_read_whatever_marks_its_thousands(amount, mark):
    assert amount in readings(f"zo'n {amount:,} mensen".replace(",", mark))


@pytest.mark.parametrize(
    ("second", "changed", "expected"),
    [
        ("de koning slaapt nu in de tuin", 0, "punctuation"),
        ("Nu slaapt de koning in de tuin.", 0, "order"),
        ("De vorst slaapt nu in de tuin.", 0, "wording"),
        ("De koning slaapt nu.", 0, "length"),
        ("De vorst slaapt nu in de tuin, zoals hij elke dag doet.", 0, "length"),
        ("De boer slaapt nu, in de tuin.", 1, "punctuation"),
        ("Nu slaapt de boer in de tuin.", 1, "order"),
        ("De boer rust nu in de tuin.", 1, "wording"),
        ("De boer slaapt in de tuin.", 1, "length"),
    ],
)
def test_how_two_translations_differ(second, changed, expected):
    first = "De koning slaapt nu in de tuin."
    assert difference(first, second, changed) == difference(second, first, changed) == expected
