import pytest
from hypothesis import given
from hypothesis import strategies as st

from paradox.text.characters import plain_characters
from paradox.text.unwrapping import unwrap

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
        ("Here is the Dutch translation:\n\n“{}”", "remarks"),
        ("Sure! Here's the translation: {}", "remarks"),
        ("**Vertaling:** {}", "remarks"),
        ("In Dutch: {}", "remarks"),
        ("{}\n\n(Note: literally, “in de tijd”.)", "remarks"),
        ("```text\n{}\n```", "remarks"),
        ("**{}** Let me know if you need more.", "remarks"),
        ('"{}"', "quotation marks"),
        ("De koning koopt op t\u0133d pyjama\u2019s.", "look-alike characters"),
        ("De \u200fkoning k\u043e\u043ept op ti\u2060jd pyjama's.", "look-alike characters"),
    ],
)
def test_a_wrapping_is_removed_and_counted(output, kind):
    found = unwrap([output.replace("{}", DUTCH)], [ENGLISH])
    assert (found.translations, found.removed, found.doubts) == ([DUTCH], {kind: 1}, {})


def test_numbers_go_only_where_the_lines_are_numbered():
    assert unwrap([f"{n}. {DUTCH}" for n in range(1, 6)], [ENGLISH] * 5).translations == [DUTCH] * 5
    counted = ["12 koningen kopen niets.", DUTCH, "3 katten slapen."]
    assert unwrap(counted, [ENGLISH] * 3).translations == counted


@pytest.mark.parametrize(
    ("english", "output"),
    [
        ("Note: the king is in.", "Opmerking: de koning is thuis."),
        ("It is late. Note: run.", "Het is laat. Opmerking: ren."),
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
