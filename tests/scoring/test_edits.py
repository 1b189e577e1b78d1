"""The rules for edits, on translations written for the test, and how two translations differ."""

import pytest

from paradox import evaluate
from paradox.languages import Language
from paradox.scoring import rules
from paradox.scoring.pairs import difference
from paradox.suites.suite import Item, item_table


def verdicts(edit, sources, translations, language="nl", source_language="en"):
    """Returns `carried` and `steady`, where the edit has them, with None for an item that is left out."""
    tests = [test for test in ("carried", "steady") if edit in rules.TESTS[test].conditions]
    items = item_table(Item(test, edit, "own", "1", "", 1, *sources) for test in tests)
    translated = dict(zip(sources, translations, strict=True))
    found = rules.verdicts(items, translated, Language(language), "audited", source_language)["value"]
    return tuple(found.astype(object).where(found.notna(), None))


SEATS = "It has {} seats."


@pytest.mark.parametrize(
    ("english", "numbers", "language", "frame", "written", "expected"),
    [
        (SEATS, ("2,500", "3,500"), "nl", "Het heeft {} stoelen.", ("2.500", "3.500"), (1, 1)),
        (SEATS, ("2,500", "3,500"), "fr", "Il a {} sièges.", ("2 500", "3\u202f500"), (1, 1)),
        (SEATS, ("250,000", "350,000"), "hi", "इसमें {} सीटें हैं।", ("२,५०,०००", "३,५०,०००"), (1, 1)),
        (SEATS, ("25", "35"), "ar", "فيه {} مقعدا.", ("٢٥", "٣٥"), (1, 1)),
        (SEATS, ("25", "35"), "zh", "它有{}个座位。", ("２５", "３５"), (1, 1)),
        (SEATS, ("25,000", "35,000"), "zh", "它有{}个座位。", ("2万5000", "3万5000"), (1, 1)),
        ("It has at least {} seats.", ("25", "35"), "fr", "Il a au moins {} sièges.", ("25", "35"), (1, 1)),
        ("It is {} metres.", ("2.5", "2.7"), "nl", "Het is {} meter.", ("2,5", "2,7"), (1, 1)),
        ("We ran {}k metres.", ("400", "500"), "es", "Corrimos {} mil metros.", ("400", "500"), (1, 1)),
        ("It ran in 1971-{}.", ("86", "87"), "nl", "Het liep van 1971 tot {}.", ("1986", "1987"), (1, 1)),
        ("We rode {} miles.", ("16", "17"), "cs", "Ujeli jsme {} mil.", ("16", "17"), (None, 1)),
        ("It cost {} billion.", ("1.5", "1.7"), "zh", "花费了{}亿。", ("15", "17"), (1, 1)),
        (
            "It has {} hundred seats.",
            ("15", "16"),
            "nl",
            "Het heeft {} stoelen.",
            ("1500", "1600"),
            (None, 1),
        ),
        ("It has {} hundred seats.", ("15", "16"), "nl", "Het heeft {} stoelen.", ("1500", "1700"), (0, 1)),
        ("We have {} dozen eggs.", ("2", "3"), "nl", "We hebben {} eieren.", ("24", "36"), (None, 1)),
        ("It costs {} cents.", ("25", "35"), "nl", "Het kost {} euro.", ("0,25", "0,35"), (None, 1)),
        ("It costs {} cents.", ("25", "35"), "nl", "Het kost {} cent.", ("25", "35"), (1, 1)),
        ("It costs {} cents.", ("25", "35"), "nl", "Het kost {} cent.", ("0,25", "0,35"), (None, 1)),
        ("It costs {}p.", ("25", "35"), "nl", "Het kost £{}.", ("0,25", "0,35"), (None, 1)),
        ("It has {} pages.", ("25", "35"), "nl", "Het heeft {} bladen.", ("25", "0,35"), (0, 1)),
        ("We came at {} pm.", ("3", "4"), "de", "Wir kamen um {} Uhr.", ("15", "16"), (1, 1)),
        ("It opened in {}.", ("2015", "2016"), "tr", "Bu yer {} açıldı.", ("2015'te", "2016'da"), (1, 1)),
        (SEATS, ("3", "4"), "nl", "Het heeft {} stoelen.", ("drie", "vier"), (None, None)),
        (SEATS, ("3", "4"), "zh", "它有{}个座位。", ("三", "四"), (None, None)),
        ("It took {} minutes.", ("30", "90"), "nl", "Het duurde {} uur.", ("0,5", "1,5"), (None, 1)),
        ("It took {} minutes.", ("30", "90"), "nl", "Het duurde {} uur.", ("0,5", "2,5"), (0, 1)),
        ("It took {} months.", ("18", "24"), "de", "Es dauerte {} Jahre.", ("1,5", "2"), (None, 1)),
        ("It took {} weeks.", ("3", "2"), "fr", "Cela a pris {} jours.", ("21", "14"), (None, 1)),
        (
            "It is {} metres away.",
            ("1,500", "2,500"),
            "nl",
            "Het is {} km verder.",
            ("1,5", "2,5"),
            (None, 1),
        ),
        (
            "It is {} kilometres away.",
            ("5", "6"),
            "nl",
            "Het is {} meter verder.",
            ("5.000", "6.000"),
            (None, 1),
        ),
        ("It is {} km away.", ("5", "6"), "nl", "Het is {} km verder.", ("5.000", "6.000"), (0, 1)),
        ("It weighs {} grams.", ("500", "700"), "es", "Pesa {} kg.", ("0,5", "0,7"), (None, 1)),
        ("It is {} miles away.", ("5", "6"), "nl", "Het is {} km verder.", ("8", "10"), (None, 1)),
        (SEATS, ("25", "35"), "nl", "Het heeft {} stoelen.", ("25", "53"), (0, 1)),
        (SEATS, ("25", "35"), "nl", "Het heeft {} stoelen.", ("25", "35 35"), (0, 1)),
        (SEATS, ("250", "350"), "nl", "Het heeft {} stoelen.", ("250", "35"), (0, 1)),
        ("It is {} metres.", ("2.5", "2.7"), "nl", "Het is {} meter.", ("2,5", "27"), (0, 1)),
        (SEATS, ("25", "35"), "nl", "Het heeft {} stoelen.", ("25", "25"), (0, None)),
        (SEATS, ("25", "35"), "nl", "Het heeft {}stoelen.", ("25 ", ""), (0, None)),
        (SEATS, ("25", "35"), "nl", "Het {} stoelen.", ("heeft 25", "telt 35"), (1, 0)),
        (SEATS, ("25", "35"), "nl", "Het heeft {}", ("25 stoelen.", "35 stoelen"), (1, 0)),
        (SEATS, ("25", "35"), "nl", "Het heeft {} <unk>.", ("25", "35"), (1, None)),
        (SEATS, ("25", "35"), "nl", SEATS, ("25", "35"), (None, None)),
    ],
)
def test_number(english, numbers, language, frame, written, expected):
    sources, translations = list(map(english.format, numbers)), list(map(frame.format, written))
    assert verdicts("number", sources, translations, language) == expected


@pytest.mark.parametrize(
    ("english", "language", "right", "wrong"),
    [
        (SEATS, "nl", "Het heeft {} stoelen.", "Het heeft {}.000 stoelen."),
        (SEATS, "nl", "Het heeft {} stoelen.", "Het heeft 0,{} stoelen."),
        ("It opened in 20{}.", "de", "Es öffnete 20{}.", "Es öffnete 20{}.000."),
        ("It is -{} outside.", "nl", "Het is buiten min {}.", "Het is buiten {}."),
        ("It cost {} million.", "nl", "Het kostte {}.000.000.", "Het kostte {} miljard."),
        ("It cost {} million.", "nl", "Het kostte {} miljoen.", "Het kostte {0} {0} miljoen."),
        ("It cost {} billion.", "de", "Es kostete {} Milliarden.", "Es kostete {} Billionen."),
        ("It cost {} billion.", "es", "Costó {} mil millones.", "Costó {} millones."),
        ("It cost {} mln.", "nl", "Het kostte {} miljoen.", "Het kostte toen {}."),
        ("It cost ${}.", "nl", "Het kostte {} dollar.", "Het kostte € {}."),
        ("It opens at 10 for {} guests.", "nl", "Open om 10 voor {} gasten.", "Open om 19 voor {} gasten."),
        ("Wait {{days}} for {} cars.", "de", "Warte {{days}} auf {} Autos.", "Warte Tages auf {} Autos."),
        ("<b>Save</b> {} files.", "de", "<b>Speichere</b> {} Akten.", "b>Speichere/b> {} Akten."),
    ],
)
def test_an_amount_needs_its_value_sign_scale_and_currency_and_the_rest_its_numbers_and_tags(
    english, language, right, wrong
):
    sources = [english.format(number) for number in (15, 17)]
    found = [
        verdicts("number", sources, [each.format(15), each.format(17)], language)[0]
        for each in (right, wrong)
    ]
    assert found == [1, 0]


def test_an_hour_that_no_clock_has_does_not_pass():
    sources = [f"Order before {hour} pm to get it today." for hour in (3, 2)]
    german = [f"Bestellen Sie vor {hour} pm für heute." for hour in (15, 14)]
    assert verdicts("number", sources, german, "de")[0] != 1


def test_a_source_is_read_in_its_own_language():
    sources = [f"这座城市有{number}万人。" for number in (35, 45)]
    for frame, expected in (("The city has {}0,000 people.", 1), ("The city has {} people.", 0)):
        assert verdicts("number", sources, [frame.format(35), frame.format(45)], "en", "zh")[0] == expected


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
        ("Ik zag John gisteren.", "Ik zag Michaela gisteren.", (None, 1)),
        ("Ik zag Willem gisteren.", "Ik zag Joost gisteren.", (0, 1)),
        ("Ik zag John gisteren.", "Gisteren heb ik John gezien.", (0, 0)),
    ],
)
def test_name(first, second, expected):
    assert (
        verdicts("name", ["I saw John yesterday.", "I saw Michael yesterday."], [first, second]) == expected
    )


@pytest.mark.parametrize(
    ("language", "positive", "negative", "expected"),
    [
        ("nl", "De winkel is open.", "De winkel is niet open.", 1),
        ("nl", "De winkel is open.", "de winkel is open!", 0),
        ("nl", "De winkel is open.", "De zaak is open.", 0),
        ("nl", "De winkel is niet open.", "De winkel is open.", 0),
        ("nl", "De winkel is niet open.", "De zaak is niet open.", 0),
        ("nl", "De winkel is open.", "", 0),
        ("de", "Der Laden ist geöffnet.", "Der Laden ist ungeöffnet.", 1),
        ("fr", "Le magasin est ouvert.", "Le magasin n'est pas ouvert.", 1),
        ("pl", "Sklep jest otwarty.", "Sklep nie jest otwarty.", 1),
        ("fi", "Kauppa on auki.", "Kauppa ei ole auki.", None),  # for want of a list
    ],
)
def test_negation(language, positive, negative, expected):
    sources = ["The shop is open.", "The shop is not open."]
    assert verdicts("negation", sources, [positive, negative], language) == (expected,)
    assert verdicts("negation", sources[::-1], [negative, positive], language) == (expected,)


def test_a_word_table_gives_a_language_its_negations(tmp_path):
    (table := tmp_path / "finnish.csv").write_text("kind,english,translations\nlanguage,,fi\nnegation,,ei\n")
    (text := tmp_path / "text.txt").write_text("".join(f"Shop {n} is open today.\n" for n in range(20)))

    def finnish(lines):
        return [f"Kauppa {line.split()[1]} {'ei ole' if 'not' in line else 'on'} auki." for line in lines]

    found = evaluate(finnish, text=text, language=table, edits=["negation"], noise=0)
    assert found.summary["value"].item() == 1


def test_a_number_that_is_gone_beside_a_neighbour_is_not_carried():
    museum, rain = "The museum opens at 10 and closes at 18.", "It rains a lot today."
    dutch = ["Het regent veel vandaag.", "Het museum opent om 10 en sluit om 18."]
    sources = [rain, f"{museum} {rain}", museum]
    assert verdicts("neighbour", sources, [dutch[0], f"{dutch[1]} {dutch[0]}", dutch[1]])[0] == 1
    assert verdicts("neighbour", sources, [dutch[0], f"Het museum opent om 18. {dutch[0]}", dutch[1]])[0] == 0


def test_a_neighbour_that_is_joined_with_a_comma_differs_in_punctuation():
    sources = ["The shop is open.", "It rains today. The shop is open.", "It rains today."]
    dutch = ["De winkel is open.", "Het regent vandaag, de winkel is open.", "Het regent vandaag."]
    items = item_table([Item("steady", "neighbour", "own", "1", "", 1, *sources)])
    judged = rules.judge(items, dict(zip(sources, dutch, strict=True)), Language("nl"), "audited")
    assert judged["difference"].item() == "punctuation"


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


@pytest.mark.parametrize(
    "pair", [("Het kost 5 euro.", "Het kost 5 euro's."), ("Je kunt gaan.", "U kunt gaan.")]
)
def test_another_form_of_a_word_is_wording(pair):
    assert difference(*pair, 0) == "wording"
