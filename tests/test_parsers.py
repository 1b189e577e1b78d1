"""Properties of each parser: any input gives a result or our own error, and what we write reads back."""

import contextlib
import dataclasses
import json
import shutil

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import Tree

from paradox import InputError, languages, load_suite
from paradox.io.files import write_lines
from paradox.io.tables import format_table, parse_sheet, parse_table
from paradox.io.translations import read_translations
from paradox.suites import suite
from paradox.suites.corpus import reading

ENGLISH = ["One.", "Two.", "Three."]
WORDS = st.text("abcéëĀ", min_size=1, max_size=5)
SENTENCES = st.lists(WORDS, min_size=2, max_size=4).map(" ".join)


def jumble(*parts):
    """Bytes made of a format's own marks, with other text and stray bytes between them."""
    marks = st.sampled_from([part.encode() for part in parts])
    return st.lists(
        marks | marks | marks | st.text(max_size=3).map(str.encode) | st.binary(max_size=2), max_size=25
    ).map(b"".join)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("parsers") / "file"


@settings(max_examples=200)
@given(
    jumble(
        "S-0\t", "H-0\t", "H-1\t", "H-2\t", "D-2\t", "H-9", "-0.5\t", "\n", "\n", "\r", "een", "\ufeff", "Ã©"
    )
)
def test_any_file_of_translations(file, data):
    file.write_bytes(data)
    with contextlib.suppress(InputError):
        assert len(read_translations(file, ENGLISH, "source.txt")) == len(ENGLISH)


@given(st.lists(SENTENCES, min_size=3, max_size=3), st.permutations(range(3)))
def test_translations_read_back_from_a_file_and_from_a_log(file, lines, order):
    write_lines(file, lines)
    assert read_translations(file, ENGLISH, "source.txt") == lines
    write_lines(file, (f"S-{n}\t{ENGLISH[n]}\nH-{n}\t-1\t{lines[n]}\nP-{n}\t-1" for n in order))
    assert read_translations(file, ENGLISH, "source.txt") == lines


@settings(max_examples=300)
@given(
    jumble(
        "(S ",
        "(NP ",
        "(NN a)",
        "(HYPH -)",
        "(HYPH ",
        "(NML ",
        "(-NONE- *)",
        "(ROOT",
        "(",
        ")",
        ")",
        "\n",
        "(( ()",
        '{"sentence1_parse": ',
    )
)
def test_any_file_of_trees(file, data):
    file.write_bytes(b"(S (NN a))\n" * (len(data) % 2) + data)
    with contextlib.suppress(InputError):
        sentences, trees = reading.read_corpus(file)
        assert trees is None or len(trees) == len(sentences)


TREES = st.recursive(
    st.builds(Tree, st.sampled_from(["NN", "DT", "VBZ"]), st.lists(WORDS, min_size=1, max_size=1)),
    lambda inner: st.builds(Tree, st.sampled_from(["NP", "VP"]), st.lists(inner, min_size=1, max_size=3)),
    max_leaves=8,
).map(lambda tree: Tree("S", [tree]))


@given(st.lists(TREES, min_size=1, max_size=3), st.sampled_from([20, 10**9]))
def test_trees_read_back_from_one_line_or_several(file, trees, margin):
    write_lines(file, (tree.pformat(margin=margin) for tree in trees))
    assert reading.read_corpus(file)[1] == trees


@pytest.mark.parametrize(
    "other",
    [
        "(ROOT)\n(ROOT (S (NP (DT A) (JJ well-known) (NN cat) (POS 's))\n"
        "(PRN (-LRB- -LRB-) (NN toy) (-RRB- -RRB-))))",
        "(S (NP (DT A) (ADJP (RB well) (HYPH -) (JJ known)) (NN cat) (POS 's)) (PRN (( () (NN toy) () ))))",
        "( (S (NP-SBJ (DT A) (JJ well\u2011known) (NN cat) (POS 's)) (PRN (-LRB- () (NN toy) (-RRB- )))))",
    ],
)
def test_other_parsers_trees_are_ours(file, other):
    write_lines(file, [other])
    sentences, trees = reading.read_corpus(file)
    assert sentences[-1] == "A well-known cat's (toy)"
    ours = "(S (NP (DT A) (JJ well-known) (NN cat) (POS 's)) (PRN (-LRB- -LRB-) (NN toy) (-RRB- -RRB-)))"
    assert trees[-1] == Tree.fromstring(ours)


def test_trees_without_tags_are_refused_for_that(file):
    write_lines(file, ["(S (NP (XX The) (XX cat)) (VP (XX sleeps)))"])
    with pytest.raises(InputError, match="part-of-speech tags such as XX"):
        reading.read_corpus(file)


@settings(max_examples=200)
@given(
    jumble(
        "kind;english;translations\n",
        "language;;nl\n",
        "idiom;",
        "synonym;",
        "conjunction;",
        ";",
        ",",
        "\t",
        '"',
        "\n",
        "\r",
        "a",
    )
)
def test_any_table(file, data):
    with contextlib.suppress(InputError):
        assert {"kind", "english"} <= set(parse_sheet(data, "table", ["kind", "english"], ragged=True))
    file.write_bytes(b"kind;english;translations\nlanguage;;nl\n" + data)
    with contextlib.suppress(InputError):
        assert languages.load(file).conjunction


@given(st.lists(st.tuples(WORDS, st.text("a ,;\t\r\n\"'=-", max_size=6)), min_size=1, max_size=4))
def test_a_table_reads_back(rows):
    table = pd.DataFrame(rows, columns=["id", "text"])
    assert parse_table("\n".join(format_table(table)).encode(), "table", ["id"]).to_dict() == table.to_dict()


@pytest.mark.parametrize("last", ["d,plain", 'd,"closed"'])
def test_an_open_quotation_mark_is_refused_with_its_row(last):
    with pytest.raises(InputError, match=r"line 3: .*quotation mark"):
        parse_table(f'id,note\na,"two\\nlines"\nb,"open\nc,\n{last}\n'.encode(), "table", ["id"])


@pytest.fixture(scope="module")
def small():
    whole = load_suite(size=1)
    return dataclasses.replace(whole, items=whole.items.drop_duplicates("condition").reset_index(drop=True))


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1, max_size=12))
def test_a_suite_reads_back(tmp_path_factory, small, text):
    odd = dataclasses.replace(small, items=small.items.assign(reference=text))
    odd.write(folder := tmp_path_factory.mktemp("suite"))
    assert suite.read(folder).items.to_dict() == odd.items.to_dict()


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=150)
@given(st.sampled_from(suite.FILES[1:]), st.data())
def test_any_change_to_a_suites_files(tmp_path_factory, small, name, data):
    small.write(folder := tmp_path_factory.mktemp("suite"))
    old = (folder / name).read_bytes()
    if name.endswith(".json") and data.draw(st.booleans()):
        content = json.loads(old)
        new = json.dumps(content | {data.draw(st.sampled_from(sorted(content))): data.draw(JSON)}).encode()
    else:
        start = data.draw(st.integers(0, min(len(old), 1500)))
        new = (
            old[:start]
            + data.draw(jumble("\t", "\n", '"', "{", "9"))
            + old[start + data.draw(st.integers(0, 9)) :]
        )
    (folder / name).write_bytes(new)
    with contextlib.suppress(InputError):
        found = suite.read(folder)
        assert found.items.to_dict() == small.items.to_dict()
        assert all(isinstance(line, str) for line in found.lines())
    shutil.rmtree(folder)
