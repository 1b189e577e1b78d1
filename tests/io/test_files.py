import codecs
import csv
import gzip
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paradox import InputError
from paradox.io import encodings, files, tables


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"", []),
        (b"een\n\ntwee\n", ["een", "", "twee"]),
        (b"een\r\ntwee", ["een", "twee"]),
        (codecs.BOM_UTF8 + "één\n".encode(), ["één"]),
        ("één\r\ntwee\r\n".encode("utf-16"), ["één", "twee"]),
        ("a\u2028b\rc\x85d\n".encode(), ["a\u2028b\rc\x85d"]),
    ],
)
def test_only_a_line_feed_ends_a_line(data, lines):
    assert files.split_lines(data, "file") == lines


@given(
    st.text("aé漢😀 "),
    st.sampled_from(["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]),
)
def test_unicode_is_read_without_its_name(text, encoding):
    assert files.split_lines(f"so {text}\n".encode(encoding), "file", encoding="") == [f"so {text}"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_holds_whatever_encoding_is_named(encoding):
    assert files.split_lines("één\n".encode(encoding), "file", encoding="windows-1250") == ["één"]


@pytest.mark.parametrize(("text", "encoding"), [("café", "utf-7"), ("太", "gbk")])
def test_a_named_encoding_is_used_though_the_bytes_are_valid_utf8(text, encoding):
    assert text.encode(encoding).decode() != text
    assert files.split_lines(text.encode(encoding), "file", encoding=encoding) == [text]


@pytest.mark.parametrize("encoding", ["shift-jis", "euc-jp", "iso-2022-jp"])
def test_a_named_encoding_is_read_also_where_its_bytes_are_ascii(encoding):
    assert files.split_lines("猫が寝る。\n".encode(encoding), "file", encoding=encoding) == ["猫が寝る。"]


@pytest.mark.parametrize(
    "data",
    [
        "goed\ncafé\n".encode("latin-1"),
        b"goed\nn\0e\0e\0",
        "goed\n猫が寝る。\n".encode("iso-2022-jp"),
        "goed\n고양이\n".encode("iso-2022-kr"),
    ],
)
def test_another_encoding_is_refused_with_its_line(data):
    with pytest.raises(InputError, match=r"out\.txt, line 2: .*UTF-8.*Fix that line. Only if the whole file"):
        files.split_lines(data, "out.txt", encoding="")


cells = st.text(st.sampled_from("=+-@'\"\t\r\n ,;aé0NA\u2028"), max_size=6)


@given(st.lists(cells, min_size=1, max_size=5))
def test_a_table_gives_back_any_text(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "table.tsv"
    files.write_table(path, pd.DataFrame({"row": range(len(texts)), "text": texts}))
    assert list(files.read_table(path)["text"]) == texts


@given(st.lists(cells, min_size=1, max_size=5))
def test_no_cell_is_a_formula(texts):
    text = "\n".join(tables.format_table(pd.DataFrame({"row": 1, "text": texts})))
    for row in csv.reader(io.StringIO(text, newline=""), delimiter="\t"):
        assert not row[1].lstrip().startswith(("=", "+", "-", "@"))


def test_a_formula_after_a_comma_stays_inside_quotes():
    assert list(tables.format_table(pd.DataFrame({"text": ["a,=1", "a, b"]}))) == ["text", '"a,=1"', "a, b"]


@pytest.mark.parametrize(
    "data",
    [
        'My words;;\r\n;;\r\nWord;Model Forms;\r\ncafé;"a;b";\r\n;;\r\n'.encode("utf-16-le"),
        "sep=,\rWORD,model_forms\rcafé,a;b\r".encode(),
        "word\tmodel_forms\r\ncafé\ta;b".encode("utf-16"),
    ],
)
def test_a_table_may_come_from_a_spreadsheet(data):
    table = files.parse_table(data, "words", ["word", "model_forms"])
    assert table[["word", "model_forms"]].to_numpy().tolist() == [["café", "a;b"]]


def typed(text):
    return tables.parse_sheet(text.encode(), "pairs", ["a", "b"], ragged=True)[["a", "b"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ('a\tb\n"Stop," he says.\t"Stop."', ['"Stop," he says.', '"Stop."']),
        ('a\tb\n"Go on.\tHe says "go"', ['"Go on.', 'He says "go"']),
        ('a\tb\n"""Stop,"" he says."\tStop.', ['"Stop," he says.', "Stop."]),
        ('"a"\t"b"\n"Go."\t"Run."', ["Go.", "Run."]),
        ('a\tb\n"Go, now."\tRun.', ["Go, now.", "Run."]),  # as Excel saves it
        ('a, b\n"Go, now.", Run.', ["Go, now.", "Run."]),
        ("a,b\nGo., Run.\na,b", ["Go.", "Run."]),
        ('a;b\n"Go.\nRun; hide.";Stop.', ["Go.\nRun; hide.", "Stop."]),
        ("a,b,c\n1,500,x", ["1", "500"]),
    ],
)
def test_a_typed_table_is_read_as_it_was_meant(text, cells):
    assert typed(text) == [cells]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a\tb\n"Go."\t"Run."', "the table's or the text's"),
        ('a\tb\n"Stop," he says.\t"""Stop."""', "does not end as it should"),
        ('a,b\n"Stop" he says.,Go.', "does not end as it should"),
        ("a,b,c\nHe wins, because it rains.,She wins.", "or belong to the text"),
        ("a;b;c\nHe wins; it rains.;She wins.", "or belong to the text"),
        ("a,b,c\nI see 1,000 men.,I see many.", "or belong to the text"),
    ],
)
def test_an_ambiguous_row_is_refused(text, message):
    with pytest.raises(InputError, match=f"pairs, line 2: .*{message}"):
        typed(text)


@given(
    st.lists(st.from_regex(r'"?[A-Z][a-z]?(, |; |" | )[a-z]\.?"?', fullmatch=True), min_size=2, max_size=2),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_program_quotes_reads_back(row, delimiter, quoting):
    csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows([["a", "b"], row])
    assert typed(text.getvalue()) == [row]


def test_the_limits_on_lines_and_files(tmp_path, monkeypatch):
    assert files.split_lines(b"a" * files.LONGEST_LINE, "file")
    with pytest.raises(InputError, match="line 2: 100,001 characters"):
        files.split_lines(b"\n" + b"a" * 100_001, "file")
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(encodings.LARGEST_FILE + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        files.read_lines(tmp_path / "sparse")
    monkeypatch.setattr(encodings, "LARGEST_FILE", 1000)
    with pytest.raises(InputError, match="unzipped, is larger"):
        files.split_lines(gzip.compress(b"a\n" * 1000), "file")


def test_a_typed_header_and_blank_lines_are_forgiven():
    table = files.parse_table(b" System \tSTEP\r\n  \r\nNA\t007\r\n", "runs.tsv", ["system", "step"])
    assert table.to_dict("records") == [{"system": "NA", "step": "007"}]


def test_a_spreadsheet_sees_no_formula_and_numbers_stay_numbers(tmp_path):
    files.write_table(tmp_path / "t.tsv", pd.DataFrame({"text": ["=1+1", "@x"], "number": [-1, 2]}))
    assert files.read_lines(tmp_path / "t.tsv") == ["text\tnumber", "'=1+1\t-1", "'@x\t2"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Title\na,c\n1,2\n", "line 2: no column b"),
        (b"a\tb\n1\t2\t3\n", "line 2: 3 cells"),
        (b"a\tb\tA\n", "two columns are called a"),
    ],
)
def test_a_malformed_table_names_its_line(data, message):
    with pytest.raises(InputError, match=message):
        files.parse_table(data, "runs.tsv", ["a", "b"])


@pytest.mark.parametrize(
    ("text", "message"), [('{"format": 2}', "Upgrade"), ("[]", "expected a JSON object"), ("{", "not JSON")]
)
def test_json_of_an_unknown_format_is_refused(tmp_path, text, message):
    (tmp_path / "run.json").write_text(text)
    with pytest.raises(InputError, match=message):
        files.read_json(tmp_path / "run.json", 1)


def test_a_space_after_each_separator_may_be_left_out_before_quotes():
    assert typed('a, b, c\nGo.,"Yes, go.", more') == [["Go.", "Yes, go."]]
