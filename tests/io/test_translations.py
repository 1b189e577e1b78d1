import gzip
import random
import unicodedata

import pytest

from paradox import InputError, evaluation, findings, suites
from paradox.findings import t5
from paradox.io.files import write_lines
from paradox.io.translations import read_translations
from paradox.text.sentences import moses


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """A folder, its English, and t5-small's German with one line empty."""
    suite, folder = suites.load_suite(language="de", size=1), tmp_path_factory.mktemp("export")
    suite.write(folder)
    known = findings.read("t5-german").set_index("source")[t5.T5]
    lines = [known.get(line, "Ein Satz für alles.") for line in suite.lines()]
    lines[7] = ""
    return folder, suite.lines(), lines


def verdicts(export, tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    result = evaluation.score(export[0], [tmp_path / "file"], rules="audited")
    return result.items["verdict"].fillna(-1).tolist(), result.summary.to_csv()


def text(lines, end="\n"):
    return "".join(line + end for line in lines)


def bpe(line):
    tokens = moses("de").tokenize(line)
    return " ".join(f"{token[:3]}@@ {token[3:]}" if len(token) > 3 else token for token in tokens)


def pieces(line):
    return " ".join(f"▁{word[:2]} {word[2:]}".strip() for word in line.split())


def log(english, lines):
    blocks = [
        f"S-{i}\t{pieces(source).replace('king', '<unk>')}\nH-{i}\t-0.5\t{pieces(line)}\nP-{i}\t-0.1 -0.2\n"
        f"H-{i}\t-0.9\t▁zweit\n"
        for i, (source, line) in enumerate(zip(english, lines, strict=True))
    ]
    random.Random(1).shuffle(blocks)
    return (
        "2022-01-01 | INFO | fairseq_cli.generate | loading\n"
        + "".join(blocks)
        + "Generate test with beam=5\n"
    )


FORMS = {
    "CRLF": lambda _, lines: text(lines, "\r\n").encode(),
    "CR": lambda _, lines: text(lines, "\r").encode(),
    "byte-order mark": lambda _, lines: text(lines).encode("utf-8-sig"),
    "UTF-16": lambda _, lines: text(lines, "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda _, lines: text(lines).encode("utf-16-be"),
    "UTF-32": lambda _, lines: text(lines).encode("utf-32"),
    "decomposed": lambda _, lines: unicodedata.normalize("NFD", text(lines)).encode(),
    "trailing blank lines": lambda _, lines: text([*lines, "", " "]).encode(),
    "no final newline": lambda _, lines: "\n".join(lines).encode(),
    "U+2028": lambda _, lines: text(line.replace(" ", "\u2028", 1) for line in lines).encode(),
    "terminal colours": lambda _, lines: text(line and f"\x1b[32m{line}\x1b[0m" for line in lines).encode(),
    "gzip": lambda _, lines: gzip.compress(text(lines).encode()),
    "Moses": lambda _, lines: text(moses("de").tokenize(line, return_str=True) for line in lines).encode(),
    "BPE": lambda _, lines: text(map(bpe, lines)).encode(),
    "SentencePiece": lambda _, lines: text(map(pieces, lines)).encode(),
    "fairseq log": lambda english, lines: log(english, lines).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_scores_as_the_clean_one_does(export, tmp_path, form):
    _, english, lines = export
    clean = verdicts(export, tmp_path, text(lines).encode())
    assert {0, 1} <= set(clean[0][:20])
    assert "another export" not in clean[1]
    assert verdicts(export, tmp_path, FORMS[form](english, lines)) == clean


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"een\n", "has 1 lines, but source.txt has 2"),
        (b"een\ntwee\ndrie\n", "has 3 lines, but source.txt has 2"),
        ("één\n".encode() + "twéé\n".encode("cp1252"), "line 2: .*--encoding"),
        ("één\ntwee\n".encode().decode("cp1252").encode(), "line 1: its accents are garbled"),
        (gzip.compress(b"een\ntwee\n")[:-6], "damaged gzip"),
        (b"PK\x03\x04rest", "a zip archive"),
        (b"S-1\tTwo.\nH-1\t-1\ttwee\n", "log of 1 sentences, but source.txt has 2. It lacks H-0"),
        (b"H-0\t-1\teen\nH-2\t-1\ttwee\n", "line 2: H-2 is past the 2 lines"),
        (b"S-0\tOne.\nS-0\tOne.\n", "S-0 comes twice"),
        (b"S-0\tOne.\nH-0\t-1\teen\nS-1\tSix.\nH-1\t-1\tzes\n", "S-1 is not line 2 .* another export"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(tmp_path, data, message):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_translations(tmp_path / "file", ["One.", "Two."], "source.txt")


def test_a_log_gives_its_detokenised_lines_and_keeps_an_empty_one(tmp_path):
    (tmp_path / "log").write_text("H-1\t-1\nD-1\t-1\nH-0\t-1\teen .\nD-0\t-1\tEen.\n")
    assert read_translations(tmp_path / "log", ["One.", "Two."], "source.txt") == ["Een.", ""]


def test_the_warning_for_another_export_reaches_the_summary(export, tmp_path):
    write_lines(tmp_path / "file", export[2][::-1])
    assert (
        evaluation.score(export[0], [tmp_path / "file"])
        .summary["warning"]
        .str.contains("another export")
        .all()
    )
