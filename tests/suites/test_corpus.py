import itertools
import json
import re
import sqlite3
import subprocess
import sys
import time
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import Tree

import paradox as package
from paradox import InputError, suites
from paradox.io.files import read_lines, read_table, write_lines
from paradox.suites.corpus import build, fragments, items, parsing, reading

TREES = list(map(reading.read_tree, read_lines(reading.EXAMPLES)))
TEXTS = [reading.text_of(tree.leaves()) for tree in TREES]
word = st.sampled_from("AB").map(lambda tag: Tree(tag, ["w"]))
trees = st.recursive(
    word, lambda each: st.lists(each, min_size=1, max_size=2).map(lambda c: Tree("NP", c)), max_leaves=5
)


def all_fragments(node):
    if isinstance(node[0], str):
        return [Tree(node.label(), [])]
    return [
        Tree(node.label(), []),
        *(Tree(node.label(), each) for each in itertools.product(*map(all_fragments, node))),
    ]


@given(st.lists(trees, max_size=8))
def test_the_search_finds_what_listing_every_fragment_finds(bank):
    nodes = [node for tree in bank for node in tree.subtrees() if node.label() == "NP"]
    counts = Counter(fragments.brackets(each) for node in nodes for each in all_fragments(node)[1:])
    shapes = {text: Tree.fromstring(text) for text, count in counts.items() if count > 1}
    maximal = {
        text: counts[text]
        for text, shape in shapes.items()
        if not any(
            other != text and counts[other] == counts[text] and fragments.matches(shape, shapes[other])
            for other in shapes
        )
    }
    found = [(fragments.brackets(each), count) for each, count in fragments.Treebank(bank).recurring("NP", 2)]
    assert sorted(found) == sorted(maximal.items())
    assert [count for _, count in found] == sorted(maximal.values(), reverse=True)


def test_all_ten_frames_are_filled_and_agree(dutch):
    built = build.assemble(TREES, TEXTS, None, dutch)
    assert list(built.templates["phrases"]) == [2, 1, 1, 2, 1, 2, 1, 2, 1, 1]  # "by herself" cannot move
    table = built.suite.items.query("data == 'semi_natural'")
    plurals = "|".join(suites.generated.grammar.vocabulary()["People_pl"])
    for row in table[table["template"].isin(["1", "4"]) & (table["condition"] == "np")].itertuples():
        for text in (row.source, row.variant):
            assert bool(re.match(f"The ({plurals}) ", text)) == (text.split()[2] in ("want", "read"))
    sources = "\n".join(table["source"])
    assert re.search(f"The ({plurals}) are going to try to mend the fence\\.", sources)
    assert re.search("An article about the rules of chess, which are very old, is read by the", sources)
    assert re.search(f"The ({plurals}) that wait for the aeroplane ", sources)
    assert not re.search(f"({plurals}) that waits", sources)
    natural = "\n".join(
        built.suite.items.query("data == 'natural'")[["source", "variant"]].to_numpy().ravel()
    )
    assert all(text in natural for text in (", and Maria photo", ", and my aunt", "An eggplant needs"))


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("(VP (VBZ sings) (ADVP (RB well)))", ("sings well", None)),
        ("(VP (VBD were) (ADVP (RB here)))", (None, "were here")),
        ("(VP (VB be) (ADVP (RB here)))", (None, "are here")),
        ("(VP (VBG singing) (ADVP (RB well)))", ("is singing well", "are singing well")),
        ("(VP (VBZ sings) (NP (NN anything)))", None),
    ],
)
def test_a_verb_phrase_takes_only_a_subject_that_agrees(phrase, expected):
    assert list(fragments.instances(Tree("VP", []), [Tree.fromstring(f"(S {phrase})")])) == [expected]


def test_a_synonym_keeps_its_case_and_gets_its_article(dutch):
    found = items.synonyms(
        ["A Ladybug met two ladybugs.", "He plays in a nonsoccer team.", "We sell an eggplant."], dutch, 5, 1
    )
    assert {item.source for item in found} == {"A Ladybird met two ladybirds.", "We sell an aubergine."}


@pytest.mark.parametrize("layout", ["lines", "treebank", "snli"])
def test_trees_stand_in_for_text_and_the_suite_runs(tmp_path, paradox, layout):
    lines = read_lines(reading.EXAMPLES)
    if layout == "treebank":
        lines = [
            f"( {Tree.fromstring(line).pformat(40)} )".replace("(NP ", "(NP-SBJ-1 (-NONE- *) ", 1)
            for line in lines
        ]
    elif layout == "snli":
        lines = [
            json.dumps({"sentence1_parse": f"(ROOT {line})", "sentence1_binary_parse": "( a b )"})
            for line in lines
        ]
    write_lines(tmp_path / "corpus", lines)
    status, _, warnings = paradox("suite", "--corpus", tmp_path / "corpus", "--out", tmp_path / "suite")
    assert status == 0
    assert "Template 1 is small: 12 trees have 3 phrases of the shape (VP (TO)" in warnings
    assert sorted(read_lines(tmp_path / "suite/trees.txt")) == sorted(read_lines(reading.EXAMPLES))
    summary = package.evaluate(list, tmp_path / "suite", size=1, noise=0).summary
    assert len(set(zip(summary["test"], summary["data"], strict=True))) == 7


def test_any_idioms_pass_the_filter_only_if_frequent_and_rarely_literal(tmp_path, paradox):
    uses = [("kicked the bucket", "stierf")] * 5 + [("kicks the bucket", "schopt de emmer")]
    uses += [("saw red", "zag rood"), ("saw red", "werd boos")] * 3 + [("lost her head", "raakte in paniek")]
    write_lines(
        tmp_path / "en",
        [
            f"(S (NP (NN Number) (CD {n})) (VP {' '.join(f'(X {w})' for w in en.split())}) (. .))"
            for n, (en, _) in enumerate(uses)
        ],
    )
    write_lines(tmp_path / "nl", [nl for _, nl in uses])
    write_lines(
        tmp_path / "idioms",
        ["Idiom;Keywords", "kick the bucket;emmer", "saw red;rood", "lost one's head;hoofd"],
    )
    files = ["--corpus", tmp_path / "en", "--references", tmp_path / "nl", "--idioms", tmp_path / "idioms"]
    status, _, warnings = paradox("suite", *files, "--min-count", 2, "--out", tmp_path / "suite")
    assert status == 0
    assert "Template 2 is left out: 13 trees have 0 phrases" in warnings
    assert read_table(tmp_path / "suite/idioms.tsv").to_numpy().tolist() == [
        ["kick the bucket", "6", "0.833333", "True"],
        ["saw red", "6", "0.5", "False"],
        ["lost one's head", "1", "1", "False"],
    ]
    tested = suites.load_suite(tmp_path / "suite", size="all").items.query("data == 'natural'")
    assert list(tested["reference"]) == ["stierf"] * 5


def test_fragments_can_be_the_users_or_the_most_diverse(tmp_path, dutch):
    write_lines(tmp_path / "own", ["root\trank\tfragment", "NP\t1\t(NP (DT) (NN))"])
    chosen = list(map(fragments.brackets, build.read_fragments(tmp_path / "own")))
    assert chosen == [*fragments.PAPERS[:3], "(NP (DT) (NN))", *fragments.PAPERS[4:]]
    alike = list(map(Tree.fromstring, ["(NP (NP) (PP))", "(NP (NP) (PP (IN) (NP)))", "(NP (DT) (NN))"]))
    assert fragments.diverse(alike, 2) == [alike[0], alike[2]]
    built = build.assemble(TREES, TEXTS, None, dutch, "diverse", smallest=3)
    assert built.templates["fragment"].nunique() == 8
    short = build.assemble(TREES, TEXTS, None, dutch, "diverse", smallest=40).shortfalls()
    assert "too few fragments of that size recur" in short[0]


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ("", {}, "is empty"),
        ("home | about | contact", {}, "no line that looks like an English sentence"),
        ("(S (NP (NN a)))\n\n(S (NP (NN b)", {}, "line 3: this tree's brackets never close"),
        ("(S (NP (NN a)))\n(S (NN b)))", {}, "line 2: not a bracketed tree"),
        ("(S (NP the dog))", {}, "no part of speech"),
        ("One line is all there is.", {"references": "a\nb"}, "has 1 lines, and .* has 2 lines"),
        ("(S (NP (NN a)))", {"references": "a"}, "too small for any test. Template 1 is left out"),
        ("x", {"choice": "(NP (DT the))"}, "line 1: write an NP or a VP without words"),
        ("x", {"choice": "(VP (VBN) (PP))"}, "no frame takes a VP with VBN first"),
        ("x", {"idioms": "idiom,keywords\nsee red,"}, "row 2: give an idiom"),
    ],
)
def test_bad_input_is_named(tmp_path, dutch, corpus, options, message):
    for name, text in (options | {"corpus": corpus}).items():
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        build.build(
            tmp_path / "corpus", tmp_path / "out", dutch, **{name: tmp_path / name for name in options}
        )


@pytest.mark.slow
@pytest.mark.skipif(not parsing.available(), reason="the extra `parser` is not installed")
def test_the_real_parser_resumes_after_a_kill(tmp_path, monkeypatch):
    monkeypatch.setenv("PARADOX_CACHE", str(tmp_path))
    write_lines(tmp_path / "text", [f"{text[:-1]} in {1900 + n}." for text in TEXTS for n in range(20)])
    command = [
        sys.executable,
        "-c",
        "from paradox.cli import main; raise SystemExit(main())",
        "suite",
        "--corpus",
        "text",
        "--out",
        "suite",
    ]

    def parsed():
        try:
            return (
                sqlite3.connect(tmp_path / "parses-1.sqlite")
                .execute("SELECT count(*) FROM trees")
                .fetchone()[0]
            )
        except sqlite3.OperationalError:
            return 0

    with subprocess.Popen(command, cwd=tmp_path) as process:
        while process.poll() is None and not parsed():
            time.sleep(0.05)
        process.kill()
    assert 0 < (before := parsed()) < 240
    again = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
    assert re.search(r"(\d+)/240", again.stderr)[1] == str(before)
    assert len(read_lines(tmp_path / "suite/trees.txt")) == 240
    assert "(S (NP (DT The) (NN council)) (VP (VBD voted)" in (tmp_path / "suite/trees.txt").read_text()
