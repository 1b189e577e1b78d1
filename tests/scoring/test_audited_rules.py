"""The default rules, on sentences written for the test."""

import dataclasses

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paradox import languages, load_suite, load_system
from paradox.findings import audit
from paradox.languages import Language
from paradox.scoring import rules
from paradox.suites.suite import Item, item_table, sentences
from paradox.text.sentences import tokenise

KING, QUEEN = "The boy sees the king.", "The boy sees the queen."
RUSSIAN = Language("ru", "и", {}, {}, {})


def judged(condition, *pairs, word="", words="", language="nl", others=()):
    """Judge one item, given as (source, translation) pairs. `others` are the system's further sentences."""
    test = next((name for name, each in rules.TESTS.items() if condition in each.conditions), "own")
    items = [Item(test, condition, "synthetic", "1", word, 1, *(source for source, _ in pairs))]
    items += [Item(test, condition, "synthetic", "1", word, 2, source, source) for source, _ in others]
    table = item_table(items).assign(rule=condition, words=words) if test == "own" else item_table(items)
    language = languages.load(language) if isinstance(language, str) else language
    return rules.judge(table, dict([*pairs, *others]), language, "audited").iloc[0]


def verdict(*arguments, **options):
    found = judged(*arguments, **options)["verdict"]
    return None if pd.isna(found) else found


SHORT = ("The king sleeps, and the artist calls.", "The boy sleeps, and the artist calls.")
LISTS = (
    "The old king sees cats and dogs, and the boy helps.",
    "The old king sees cats and birds, and the boy helps.",
)
LATER = (
    "The man and the girl eat, and we sing and dance.",
    "The man and the boy eat, and we sing and dance.",
)


@pytest.mark.parametrize("condition", ["s3", "second_clause"])
@pytest.mark.parametrize(
    ("sources", "first", "second", "expected"),
    [
        (SHORT, "De koning slaapt, en de artiest belt.", "De jongen slaapt, en de schilder roept.", 0),
        (SHORT, "De koning slaapt en de artiest belt.", "De jongen slaapt. En de artiest belt .", 1),
        (SHORT, "De koning slaapt heel diep, en", "De jongen slaapt heel diep, en ...", None),
        (SHORT, "De koning slaapt, de artiest belt.", "De jongen slaapt, en de artiest belt.", None),
        (SHORT, "De koning slaapt, en de <unk> belt.", "De jongen slaapt, en de <unk> belt.", None),
        (SHORT, "De koning slaapt, en de <unk> belt.", "De jongen slaapt, en de <unk> roept.", 0),
        (
            LISTS,
            "De oude koning ziet katten en honden, en de jongen helpt.",
            "De oude koning ziet katten en vogels en de jongen helpt.",
            1,
        ),
        (
            LISTS,
            "De oude koning ziet katten en honden, en de jongen helpt.",
            "De oude koning ziet katten, vogels, en de knaap helpt.",
            0,
        ),
        (
            LISTS,
            "De oude koning ziet katten en honden, de jongen helpt.",
            "De oude koning ziet katten en vogels, de jongen helpt.",
            None,
        ),
        (
            LATER,
            "De man en het meisje eten, en we zingen en dansen.",
            "De man met de jongen eet, en we zingen en dansen.",
            1,
        ),
        (
            LATER,
            "De man en het meisje eten, we zingen en dansen.",
            "De man en de jongen eten, wij neuriën en dansen.",
            None,
        ),
    ],
)
def test_the_joint_answers_to_the_sources(condition, sources, first, second, expected):
    assert verdict(condition, *zip(sources, (first, second), strict=True), words="en") == expected


def test_a_joint_needs_no_articles_spaces_or_the_word_for_and():
    texts = ("Король спит, и артист звонит.", "Мальчик спит, и художник зовёт.")
    assert verdict("s3", *zip(SHORT, texts, strict=True), language=RUSSIAN) == 0
    because = ("We eat fish and rice because it rains.", "We eat fish and eggs because it rains.")
    texts = ("我们吃鱼和米饭，因为下雨了。", "我们吃鱼和鸡蛋，因为下雨了。")
    chinese = Language("zh", "和", {}, {}, {})
    assert verdict("second_clause", *zip(because, texts, strict=True), words="因为", language=chinese) == 1


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("De jongen ziet de koning.", "De jongen ziet de koningin .", 1),
        ("De jongen ziet de koning die eet.", "De jongen ziet het vorstinnetje dat eet.", 1),
        ("De jongen ziet de koning.", "De jongen ziet de ex-koningin.", 1),
        ("De jongen ziet de koning.", "Het jongen ziet de koningin.", 0),
        ("De jongen ziet de koning.", "De jongen bekijkt de koningin.", 0),
        ("De jongen ziet de koning.", "De jongen bekijkt de koning.", 0),
        ("De jongen de koning.", "De jongen de koningin ziet.", 0),
        ("De jongen ziet de koning.", "De jongen ziet de.", 0),
        ("De jongen ziet de koning.", "De jongen ziet de koningin!", 0),
        ("De jongen ziet de vorst.", "De jongen ziet de vorst.", None),
        ("De jongen ziet de vorst.", "De jongen ziet het vorst.", None),
        ("De jongen ziet de koning.", "De jongen ziet de hoge vrouwe.", None),
        ("De jongen ziet de koning.", "De jongen ziet de <unk>.", 1),
        ("De <unk> ziet de koning.", "De <unk> ziet de koningin.", None),
    ],
)
@pytest.mark.parametrize("condition", ["vp", "one_word"])
def test_only_the_changed_noun_may_differ(condition, first, second, expected):
    assert verdict(condition, (KING, first), (QUEEN, second)) == expected


def test_a_second_word_that_no_glossary_explains_is_left_out_whatever_else_was_translated():
    item = (KING, "Мальчик видит короля."), (QUEEN, "Мальчик видит знатную даму.")
    others = [("We see a man.", "Мы знатную мужчину."), ("They see us.", "Они знатную нас.")]
    assert verdict("vp", *item, language=RUSSIAN) is None
    assert verdict("vp", *item, language=RUSSIAN, others=others) is None


def test_an_item_has_the_same_verdict_alone_as_within_its_suite():
    suite = load_suite(size=2)
    translations = dict(zip(suite.lines(), load_system("desk-medium").translate(suite.lines()), strict=True))
    whole = rules.verdicts(suite.items, translations, suite.language, "audited")
    for place in suite.items.sample(150, random_state=1).index:
        item = suite.items.loc[[place]]
        own = {each: translations[each] for each in sentences(item)}
        assert rules.verdicts(item, own, suite.language, "audited")["reason"].item() == whole["reason"][place]


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("Hij ziet een koning niet.", 1),
        ("Hij ziet geen koning.", 1),
        ("Hij ziet een koning.", None),
        ("Hij bekijkt een koning.", None),
        ("Hij ziet koning.", 0),
        ("Hij bekijkt een koning niet.", 0),
    ],
)
def test_an_added_word_must_come_through(second, expected):
    pairs = ("He sees a king.", "Hij ziet een koning."), ("He does not see a king.", second)
    assert verdict("one_word", *pairs) == expected


@pytest.mark.parametrize(
    ("language", "first", "second", "expected"),
    [
        ("de", "Er spricht vom König.", "Er spricht von der Königin.", 1),
        ("de", "Er sagt, dass er König ist.", "Er sagt, daß er Königin ist.", 0),
        ("fr", "Il parle au roi.", "Il parle à l'impératrice.", 1),
        (
            Language("fa", "و", {}, {}, {}),
            "پسر نامه را می\u200cخواند.",
            "پسر نامه\u200cها را می\u200cخواند.",
            1,
        ),
        (Language("hi", "और", {}, {}, {}), "लड़का राजा को देखता है।", "लड़का रानी को देखता है।", 1),
    ],
)
def test_words_are_cut_as_the_language_has_them(language, first, second, expected):
    assert verdict("vp", (KING, first), (QUEEN, second), language=language) == expected


PYJAMAS = ("The boy wears pyjamas.", "The boy wears pajamas.")


@pytest.mark.parametrize(
    ("first", "second", "sentence", "synonym"),
    [
        ("De jongen draagt pyjama's.", "De jongen draagt pyjama &apos; s .", 1, 1),
        ("De jongen draagt een pyjama.", "De knaap draagt een pyjama.", 0, 1),
        ("De jongen draagt een pyjama.", "De jongen draagt een pyjama's.", 0, 0),
        ("De jongen draagt een pyjama.", "De jongen draagt een pak.", 0, 0),
        ("De jongen draagt een <unk>.", "De jongen draagt een <unk>.", None, None),
        ("De jongen draagt een ⁇ .", "De knaap draagt een ⁇ .", 0, None),
        ("De [UNK] draagt een pyjama.", "De [UNK] draagt een pyjama.", None, 1),
        ("", "", 0, None),
        ("Ja.", "Ja.", 0, None),
        (*PYJAMAS, 0, 0),
    ],
)
def test_synonyms(first, second, sentence, synonym):
    pairs = list(zip(PYJAMAS, (first, second), strict=True))
    assert [verdict(each, *pairs, word="pyjamas") for each in ("sentence", "synonym")] == [sentence, synonym]


def test_each_use_of_a_synonym_counts():
    sources = [f"We booked a {word}. It was a long {word}." for word in ("holiday", "vacation")]
    half = [f"We boekten een vakantie. Het was een lange {word}." for word in ("holiday", "vacation")]
    assert verdict("synonym", *zip(sources, half, strict=True), word="holiday") == 0
    whole = ["We boekten een vakantie. Het was een lange vakantie."] * 2
    assert verdict("synonym", *zip(sources, whole, strict=True), word="holiday") == 1


def test_two_spellings_of_a_synonym_differ():
    sources = [f"The children play {word}." for word in ("football", "soccer")]
    german = [f"Die Kinder spielen {word}." for word in ("Fußball", "Fussball")]
    assert verdict("synonym", *zip(sources, german, strict=True), word="football", language="de") == 0


def test_a_synonym_that_agrees_in_a_copy_is_left_out():
    pairs = [
        ("We slice the aubergine.", "We slice the aubergine."),
        ("We slice the eggplant.", "We snijden de aubergine."),
    ]
    assert [verdict(each, *pairs, word="aubergine") for each in ("sentence", "synonym")] == [0, None]


def test_a_pair_that_shows_nothing_is_no_success():
    assert verdict("same", (KING, "De jongen ziet hem."), (KING, "De jongen ziet hem.")) is None
    two = [f"We walked along the river. It was {season}." for season in ("autumn", "fall")]
    assert verdict("same", *((each, "We liepen langs de rivier.") for each in two)) is None
    assert verdict("same", *((each, "We liepen langs de rivier, en het was herfst.") for each in two)) == 1


def test_chinese_is_not_too_short():
    sources = [f"The passengers are waiting for the {word}." for word in ("aeroplane", "airplane")]
    assert verdict("same", *((each, "乘客们在等飞机。") for each in sources)) == 1


QUOTED = 'The man that said "{}" thinks that the friends run.'


@pytest.mark.parametrize(
    ("language", "idiom", "source", "translation", "outcome"),
    [
        (
            "nl",
            "once in a while",
            "We always eat fish once in a while.",
            "We eten altijd af en toe vis.",
            "idiomatic",
        ),
        (
            "nl",
            "once in a while",
            "We eat fish once in a while.",
            "We eten eens in de zoveel tijd vis.",
            "idiomatic",
        ),
        (
            "nl",
            "once in a while",
            "We eat fish once in a while.",
            "We eten eens in een tijdje vis.",
            "literal",
        ),
        (
            "nl",
            "state of the art",
            "It is the state of the art.",
            "Het is de stand van de techniek.",
            "idiomatic",
        ),
        (
            "nl",
            "state of the art",
            "It is state of the art.",
            "Het is echt State-of-the-Art.",
            "untranslated",
        ),
        ("nl", "by heart", "I know the song by heart.", "Ik ken het lied by heart.", "untranslated"),
        ("nl", "by heart", "I know the song by heart.", "Ik ken het lied.", "dropped"),
        ("nl", "by heart", "I know the song by heart.", "Ik ken het liedje door <unk>.", "dropped"),
        ("nl", "by heart", "I know the song by heart.", "I know the song by heart.", "untranslated"),
        (
            "nl",
            "by heart",
            QUOTED.format("I know it by heart"),
            'De man die "Ik ken het" zei, denkt dat de vrienden rennen.',
            "dropped",
        ),
        (
            "nl",
            "by heart",
            QUOTED.format("I know it by heart"),
            'De man met hart die "Ik ken het van buiten" zei, rent.',
            "idiomatic",
        ),
        ("nl", "take stock", "Let us take stock now.", "Laten we nu take stock.", "untranslated"),
        ("nl", "take stock", "Let us take stock now.", "Laten we nu voorraad nemen.", "literal"),
        ("nl", "by heart", "I know the song by heart.", "Ik ken het lied met de fiets.", "other"),
        ("nl", "by heart", "I know the song by heart.", "Ik ken het lied uit mijn hoofd.", "idiomatic"),
        ("nl", "in tandem", "They work in tandem.", "Zij werken in tandem.", "literal"),
        ("nl", "follow suit", "Others will follow suit.", "Anderen volgen pak.", "literal"),
        (
            "de",
            "in the short run",
            QUOTED.format("It helps in the short run"),
            'Der Mann, der sagte "Es hilft kurzfristig", denkt, dass die Freunde laufen.',
            "idiomatic",
        ),
        (
            "de",
            "in the short run",
            QUOTED.format("It helps in the short run"),
            "Der Mann sagte, es hilft kurzfristig, und denkt, die Freunde sind beim Lauf.",
            "idiomatic",
        ),
        (
            "de",
            "out of your mind",
            "You must be out of your mind.",
            "Du musst aus deinem Sinn sein.",
            "literal",
        ),
        (
            "de",
            "keep tabs on",
            "Parents keep tabs on their kids.",
            "Eltern halten Tabelle auf ihre Kinder.",
            "literal",
        ),
        (
            "de",
            "keep tabs on",
            "Parents keep tabs on their kids.",
            "Eltern halten ihre Kinder im Auge.",
            "idiomatic",
        ),
        (
            "fr",
            "out of your mind",
            "You must be out of your mind.",
            "Vous devez être hors de l'esprit.",
            "literal",
        ),
    ],
)
def test_what_becomes_of_an_idiom(language, idiom, source, translation, outcome):
    found = judged("literal", (source, translation), word=idiom, language=language)
    assert found["outcome"] == outcome
    assert (None if pd.isna(found["verdict"]) else found["verdict"]) == {
        "literal": 1,
        "idiomatic": 0,
        "other": 0,
    }.get(outcome)


def test_a_users_own_keywords_replace_the_lists(dutch):
    own = dataclasses.replace(dutch, idioms={"by heart": ["hoofd"]})
    assert (
        verdict("literal", ("I know it by heart.", "Ik ken het door hart."), word="by heart", language=own)
        == 0
    )


@pytest.mark.parametrize(
    ("code", "keyword", "translation", "expected"),
    [
        ("nl", "hart", "Twee harten breken.", 1),
        ("nl", "hart", "Hartelijk bedankt.", 0),
        ("nl", "tijd", "Altijd, en tijdens het feest.", 0),
        ("nl", "analyse", "Dit is de eindanalyse.", 1),
        ("de", "Straße", "AUF DER STRASSE.", 1),
        ("el", "ουρανός", "Ο ΟΥΡΑΝΌΣ πέφτει.", 1),
        ("tr", "ışık", "Işıklar çok yakın.", 1),
        ("tr", "İp", "Bu ip çok uzun.", 1),
        ("uk", "м'яч", "Я впустив м'яч.", 1),
        ("uk", "м'яч", "Я впустив м ' яч .", 1),
        ("zh", "蛋糕", "考试是一块蛋糕。", 1),
        ("ar", "قلب", "يعرفها بالقلب جيدا.", 1),
    ],
)
def test_a_keyword_is_a_word_in_any_case_and_script(code, keyword, translation, expected):
    language = Language(code, "and", {}, {}, {})
    assert verdict("keyword", ("It is a test.", translation), words=keyword, language=language) == expected


WORDS = st.lists(
    st.sampled_from(["de", "het", "man", "ziet", "en", "auto's", "één,", "<unk>", "(ja)"]),
    min_size=3,
    max_size=9,
)


@given(WORDS, WORDS, st.sampled_from(["same", "one_word", "second_clause"]))
def test_a_verdict_is_the_same_either_way_round_and_on_moses_tokens(first, second, rule):
    texts = " ".join(first) + ".", " ".join(second) + "."
    pairs = list(zip(SHORT, texts, strict=True))
    tokenised = [(source, tokenise(text, "nl")) for source, text in pairs]
    expected = verdict(rule, *pairs, words="en")
    assert verdict(rule, *pairs[::-1], words="en") == expected
    assert rule == "second_clause" or verdict(rule, *tokenised) == expected


def test_precision_and_recall_undo_the_sampling_weights():
    rows = [
        ("r", 1, "literal", "fails", "fails"),
        ("r", 3, "other", "fails", "passes"),
        ("r", 4, "literal", "passes", "left out"),
    ]
    found = audit.accuracy(pd.DataFrame(rows, columns=["rule", "weight", "label", "paper", "audited"]))
    measures = found[["precision", "recall", "recall_of_all", "wrong"]]
    assert measures.to_numpy().tolist() == [[0.25, 0.2, 0.2, 2], [1, 1, 0.2, 0]]


def test_the_two_sets_of_rules_part_on_each_of_the_books_examples():
    examples = audit.examples()
    assert len(examples) and (examples["paper"] != examples["audited"]).all()
