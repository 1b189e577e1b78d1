import pytest
from hypothesis import given
from hypothesis import strategies as st

from paradox.io.unwrapping import from_chat, unwrap
from paradox.text.sentences import plain_characters

ENGLISH, DUTCH = "The king buys new pyjamas in time.", "De koning koopt op tijd pyjama's."


@pytest.mark.parametrize(
    ("output", "kind"),
    [
        ("<think>\nIt says “in time”.\n</think>\n\n{}", "reasoning"),
        ("Let me see.</think>{}", "reasoning"),
        ("[THINK]Hm.[/THINK] {}", "reasoning"),
        ("<|channel|>analysis<|message|>Hm.<|end|><|channel|>final<|message|>{}", "reasoning"),
        ("<pad> {}</s><pad><pad>", "special tokens"),
        ("{}<|im_end|>", "special tokens"),
        ("<translation>{}</translation>", "special tokens"),
        ("nld_Latn {}", "language tags"),
        ("__nl__ {}", "language tags"),
        ("{}[nl_XX]", "language tags"),
        ("0 ||| {} ||| F0= -1.2 ||| -0.3", "fields"),
        ("{} ||| 0-0 1-1 2-2", "fields"),
        ("-0.52\t{}", "fields"),
        (f"{ENGLISH}\t{{}}", "fields"),
        ("De kon@@ ing koopt op tijd py@@ jama's.", "subword marks"),
        ("De kon￭ ing koopt op tijd pyjama ￭'￭ s ￭.", "subword marks"),
        ("De kon ##ing koopt op tijd pyjama's.", "subword marks"),
        ("▁De ▁kon ing ▁koopt ▁op ▁tijd ▁pyjama ' s .", "subword marks"),
        ("De Ġkon ing Ġkoopt Ġop Ġtijd Ġpyjama 's .", "subword marks"),
        ("De koning koopt op tijd pyjama&#39;s.", "entities"),
        ("De koning&#x20;koopt op tijd pyjama&amp;apos;s.", "entities"),
        ("De koning koopt op t\u0133d pyjama\u2019s.", "look-alike characters"),
        ("De \u200fkoning k\u043e\u043ept op ti\u2060jd pyjama's.", "look-alike characters"),
    ],
)
def test_a_wrapping_is_removed_and_counted(output, kind):
    found = unwrap([output.replace("{}", DUTCH)], [ENGLISH])
    assert (found.translations, found.removed, found.doubts) == ([DUTCH], {kind: 1}, {})


def test_numbers_and_fields_go_only_where_all_lines_have_them():
    numbered = [f"{n}. {DUTCH}" for n in range(1, 11)]
    assert unwrap(numbered, [ENGLISH] * 10).translations == [DUTCH] * 10
    assert unwrap(numbered, [f"{n}. {ENGLISH}" for n in range(1, 11)]).translations == numbered
    for outputs in ([*numbered[:9], DUTCH], ["De som:\t42", DUTCH]):
        assert unwrap(outputs, [ENGLISH] * len(outputs)).translations == outputs


@pytest.mark.parametrize(
    "reply",
    [
        "Here is the Dutch translation:\n\n“{}”",
        "Sure!\n\n**Vertaling:**\n{}",
        "<think>Say:\n\nhm</think>\n{}\n\n(Literally, “in de tijd”.)",
        "{}\n\n*Note: this is informal.*",
        "It is\n```text\n{}\n```\nLet me know.",
        "**{}**",
        '"{}"',
    ],
)
def test_what_a_replys_layout_sets_apart_goes_only_from_a_chat_reply(reply):
    assert from_chat(reply.replace("{}", DUTCH), ENGLISH) == DUTCH
    assert unwrap([reply.replace("{}", DUTCH)], [ENGLISH]).translations != [DUTCH]


@pytest.mark.parametrize(
    ("english", "reply"),
    [
        (ENGLISH, f"In Dutch: {DUTCH} Note: informal."),
        ("Dear Ana, it rains.", "Querida Ana:\n\nLlueve."),
        ("It is open. Mind you, it is wet.", "C'est ouvert.\n\nNote: c'est mouillé."),
        ("It is open (for now).", "Het is open\n\n(voorlopig)."),
        ("Yes, he said, no.", '"Ja", zei hij, "nee"'),
    ],
)
def test_what_may_be_the_translation_stays_in_a_chat_reply(english, reply):
    assert from_chat(reply, english) == reply


@given(st.lists(st.sampled_from(["Note:", "Let op:", "Vertaling:", "Here is", "1.", "(", "**", '"', "de"])))
def test_no_word_of_a_line_is_cut(parts):
    assert unwrap([" ".join(parts)], [ENGLISH]).translations == [" ".join(parts)]


@pytest.mark.parametrize(
    ("english", "output"),
    [
        ("He got top marks, an A.", "Er bekam die beste Note: eine Eins."),
        ("[Analysis] Why we lost.", "[Analysis] Waarom we verloren."),
        ("End it with </think> here.", "Sluit het af met </think> hier."),
        ("Join ##cats now.", "Kom bij ##cats nu."),
        ("It is Friday in Gozo.", "Huwa l-Ġimgħa f'San Ġiljan."),
        ('"We are in."', '"We zijn thuis."'),
        ("Type <s> to strike.", "Typ <s> om door te halen."),
        ("The king of Holland said so.", "De Nederlandse koning zei: zo."),
        ("The cat sees a word.", "De kat ziet een <unk>."),
        ("The doctor sees the king.", "Врач видит короля."),
        ("I want it.", "می\u200cخواهم"),
    ],
)
def test_what_belongs_to_the_translation_stays(english, output):
    found = unwrap([output], [english])
    assert (found.translations, found.removed, found.doubts) == ([output], {}, {})


@pytest.mark.parametrize(
    ("output", "doubt"),
    [
        ("{}\nOf ook wel zo.", "several lines"),
        ("{}\tDe vorst koopt niets.", "several lines or fields"),
        ('[{"translation_text": "{}"}]', "code or markup"),
        ("Here is the translation: {}", "a label"),
        ("<p>{}</p>", "code or markup"),
        ("Ã©Ã©n koning.", "garbled"),
    ],
)
def test_what_cannot_be_told_from_the_translation_is_doubted(output, doubt):
    assert doubt in unwrap([DUTCH, output.replace("{}", DUTCH)], [ENGLISH] * 2).doubts[1]


def test_reasoning_that_never_ends_is_no_translation():
    assert unwrap(["<think>The word tijd is"], [ENGLISH]).translations == [""]


PARTS = [
    "<think>",
    "</think>",
    "\t",
    "\n",
    "|||",
    "&amp;",
    "&#0;",
    "&#xD800;",
    "@@ ",
    "▁",
    "￭",
    "**",
    '"',
    "Note: ",
    "1. ",
    " ",
]


@given(st.lists(st.lists(st.sampled_from(PARTS) | st.text(max_size=4), max_size=8).map("".join), max_size=4))
def test_any_output_gives_one_line_each(outputs):
    found = unwrap(outputs, [ENGLISH] * len(outputs))
    assert len(found.translations) == len(outputs) and not any("\n" in each for each in found.translations)


@given(st.text())
def test_mended_characters_need_no_more_mending(text):
    assert plain_characters(plain_characters(text)) == plain_characters(text)
