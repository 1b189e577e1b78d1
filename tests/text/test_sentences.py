import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from paradox.text.sentences import detokenise, draw, fingerprint, moses, tokenise


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        ("We do n't know , do we ?", "We don't know, do we?"),
        ("The king 's dog ca n't swim .", "The king's dog can't swim."),
        ("The boy that said `` go home `` left .", 'The boy that said "go home" left.'),
        ('The boy that said " go home " left .', 'The boy that said "go home" left.'),
        ("Pay $ 5 -LRB- or 10 % -RRB- now !", "Pay $5 (or 10%) now!"),
        ("Gon na go .", "Gonna go."),
        ("You got ta go .", "You gotta go."),
        ("Gim me that .", "Gimme that."),
        ("I don ’ t know .", "I don’t know."),
        ("He said ` go ' .", "He said 'go'."),
        ("A \ufeffmark  inside .", "A mark inside."),
        ("Hij werkt 's avonds.", "Hij werkt 's avonds."),
        ('She said "no", and paid 3.50 (twice).', 'She said "no", and paid 3.50 (twice).'),
    ],
)
def test_detokenise(raw, plain):
    assert detokenise(raw) == plain
    assert detokenise(plain) == plain


PIECES = """De hond pyjama's zo'n 's één e-mail Dhr. bijv. 3,5 10% A&B <b> [x] " ' “ ” ’ , . ... ? ( ) en"""
pieces = st.sampled_from(PIECES.split())


@given(st.lists(st.tuples(pieces, st.sampled_from([" ", " ", ""])), max_size=10), st.booleans())
def test_plain_and_moses_text_get_the_same_tokens(parts, escape):
    plain = "".join(word + space for word, space in parts)
    moses = MosesTokenizer("nl").tokenize(plain, escape=escape, return_str=True)
    assert tokenise(moses, "nl") == tokenise(plain, "nl")


@settings(max_examples=400)
@given(
    st.lists(
        st.tuples(pieces | st.sampled_from(["5", "a.b", "Nr", "`", "中"]), st.sampled_from([" ", ""])),
        max_size=8,
    ),
    st.sampled_from(["nl", "de", "fr"]),
)
def test_tokenising_word_by_word_gives_what_moses_does_on_the_line(parts, language):
    line = "".join(word + space for word, space in parts)
    assume(not (language == "fr" and re.search(r"\w' \w", line)))  # which is taken to be tokenised already
    assert tokenise(line, language) == moses(language).tokenize(line, escape=False, return_str=True)


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(["De", "één", "Dhr", "bijv", "A", "ß", " ", " ", ",", '"']), max_size=8),
    st.sampled_from(["", ".", " .", "?", "!"]),
    st.sampled_from(["nl", "de", "fr"]),
)
def test_a_simple_sentence_is_tokenised_as_moses_does(parts, end, language):
    line = "Ik" + "".join(parts) + end
    assert tokenise(line, language) == moses(language).tokenize(line, escape=False, return_str=True)


@pytest.mark.parametrize(
    "line",
    [
        "L'artiste n'aide qu'un roi.",
        "L' artiste n' aide qu' un roi .",
        "L&apos; artiste n&apos; aide qu&apos; un roi .",
    ],
)
def test_an_elided_french_word_stays_one_token(line):
    assert tokenise(line, "fr") == "L' artiste n' aide qu' un roi ."


def test_tokens_keep_case_and_compose_accents():
    assert tokenise("Het cafe\u0301, zo'n plek.", "nl") == "Het café , zo ' n plek ."


def test_a_fingerprint_ignores_case_spacing_and_punctuation():
    assert fingerprint("We do n't know .") == fingerprint("we don't know") != fingerprint("We know.")


def test_draws_are_spread_evenly():
    assert sum(draw("key", n) < 0.2 for n in range(5000)) == pytest.approx(1000, abs=90)
