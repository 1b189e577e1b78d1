import gzip

import pytest

from paradox import InputError
from paradox.sources.streams import Side
from paradox.text import encodings
from paradox.text.sentences import normalise

LINES = ["Café Ċ, één.", "Two\u2028halves", "Last"]  # in UTF-16, Ċ holds the byte of a line feed


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_training_text_is_the_same_in_each_form_of_unicode(tmp_path, encoding, pack):
    (path := tmp_path / "text").write_bytes(pack("\r\n".join(LINES).encode(encoding)))
    assert list(map(normalise, Side(path).lines())) == list(map(normalise, LINES))


def test_another_encoding_must_be_named(tmp_path):
    (path := tmp_path / "text").write_bytes("Plain\nCafé\n".encode("windows-1252"))
    with pytest.raises(InputError, match=r"line 2.*--encoding"):
        list(Side(path).lines())
    with encodings.by_default("windows-1252"):
        assert list(Side(path).lines()) == ["Plain\n", "Café\n"]
