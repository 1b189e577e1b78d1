import gzip

import pytest

from paradox import InputError
from paradox.io import encodings
from paradox.io.streams import Side
from paradox.text.sentences import normalise

LINES = ["Café Ċ, één.", "Two\u2028halves", "Last"]  # in UTF-16, Ċ holds the byte of a line feed


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_training_text_is_the_same_in_each_form_of_unicode(tmp_path, encoding, pack):
    (path := tmp_path / "text").write_bytes(pack("\r\n".join(LINES).encode(encoding)))
    assert list(map(normalise, Side(path).lines())) == list(map(normalise, LINES))


@pytest.mark.parametrize(("word", "encoding"), [("Café", "windows-1252"), ("喫茶店", "iso-2022-jp")])
def test_another_encoding_must_be_named(tmp_path, word, encoding):
    (path := tmp_path / "text").write_bytes(f"Plain\n{word}\n".encode(encoding))
    with pytest.raises(InputError, match=r"line 2.*--encoding"):
        list(Side(path).lines())
    with encodings.by_default(encoding):
        assert list(Side(path).lines()) == ["Plain\n", f"{word}\n"]


def test_an_unknown_encoding_is_named(tmp_path, monkeypatch):
    (path := tmp_path / "text").write_text("Plain\n")
    monkeypatch.setenv(encodings.VARIABLE, "nope")
    with pytest.raises(InputError, match="no text encoding 'nope'"):
        list(Side(path).lines())


@pytest.mark.parametrize("saved_as", ["gbk", "iso-2022-jp-2"])
def test_a_file_has_one_encoding_though_a_line_of_it_could_be_read_in_another(tmp_path, saved_as):
    lines = ["太\n", "我们\n"]  # in GBK, the first is valid UTF-8 too
    (path := tmp_path / "text").write_bytes("".join(lines).encode(saved_as))
    with encodings.by_default(saved_as):
        assert list(Side(path).lines()) == lines
