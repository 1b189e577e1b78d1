import pytest

from paradox.text import sentences


@pytest.mark.parametrize(
    "text",
    ["It rains. We stay.", "下雨了。我们留下。", "बारिश है। हम रुकते हैं।", "ཆར་པ་འབབ། ང་ཚོ་སྡོད།", "هل تمطر؟ نبقى."],
)
def test_a_sentence_ends_in_the_mark_of_its_own_script(text):
    assert sentences.is_ended(text) and not sentences.is_ended(text[:-1])
    assert sentences.fewest_sentences(text) == sentences.most_sentences(text) == 2


def test_an_abbreviation_may_end_a_sentence_or_not():
    text = "We met Dr. Jansen there."
    assert (sentences.fewest_sentences(text), sentences.most_sentences(text)) == (1, 2)
