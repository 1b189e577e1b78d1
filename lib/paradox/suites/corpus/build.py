"""The steps in order, from a corpus file to a folder that `--suite` takes."""

import dataclasses
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from nltk import Tree

from paradox import suites
from paradox.errors import InputError
from paradox.io import outputs
from paradox.io.files import make_folder, read_lines
from paradox.io.spreadsheets import read_spreadsheet
from paradox.io.tables import format_table, split_list
from paradox.languages import Language
from paradox.names import DATA, TESTS
from paradox.suites import generated
from paradox.suites.corpus import fragments, items, parsing, reading
from paradox.suites.suite import FILES as SUITE_FILES
from paradox.suites.suite import Item, Suite, item_table
from paradox.text.sentences import boilerplate, normalise, plain_characters, standardise

SAMPLE, SIZE = 100_000, 50
FILES = ("trees.txt", "fragments.tsv", "templates.tsv", "idioms.tsv")  # beside those of any suite
FEW = 10  # phrases
SLOTS = {"VP": 3, "NP": 5}

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Built:
    """A suite from a corpus, with the tables that show how it was made."""

    suite: Suite
    trees: list[Tree]
    fragments: pd.DataFrame
    templates: pd.DataFrame  # `template fragment instances phrases`
    idioms: pd.DataFrame

    def write(self, out: Path) -> None:
        """Write the suite, its trees and its tables to `out`."""
        trees = (tree.pformat(margin=10**9) for tree in self.trees)
        tables = map(format_table, (self.fragments, self.templates, self.idioms))
        self.suite.write(out, dict(zip(FILES, [trees, *tables], strict=True)))

    def shortfalls(self) -> list[str]:
        """Return a sentence for each part of the suite that is small or missing."""
        notes = []
        for row in self.templates[self.templates["phrases"] < FEW].itertuples():
            why = f"{len(self.trees):,} trees have {row.instances} phrases of the shape {row.fragment}"
            if not row.fragment:
                why = "too few fragments of that size recur"
            elif row.instances:
                why += f", of which {row.phrases} are distinct and can leave their sentence"
            notes.append(f"Template {row.template} is {'small' if row.phrases else 'left out'}: {why}.")
        if notes:
            notes.append("For fuller templates, give more text or other --fragments.")
        if dropped := list(self.idioms.loc[~self.idioms["kept"], "idiom"]):
            notes.append(
                f"Left out as rare or often literal (see idioms.tsv, --min-count): {', '.join(dropped)}."
            )
        natural = self.suite.items[self.suite.items["data"] == "natural"]
        if not (natural["test"] == "systematicity").any():
            notes.append(
                "There are no natural second conjuncts: no tree is a plain statement, (S (NP) (VP) (.))."
            )
        wanted = [*self.suite.language.synonyms, *self.idioms.loc[self.idioms["kept"], "idiom"]]
        if absent := [word for word in wanted if word not in set(natural["word"])]:
            notes.append(f"No usable sentence has these, so they have no natural items: {', '.join(absent)}.")
        return notes


def build(
    corpus: Path,
    out: Path,
    language: Language,
    references: Path | None = None,
    idioms: Path | None = None,
    choice: str = "paper",
    sample: int = SAMPLE,
    size: int = SIZE,
    seed: int = 1,
    smallest: int = fragments.SMALLEST,
    frequent: int = items.FREQUENT,
) -> Built:
    """Make a suite of `corpus`, and write it to `out`. A fault in a file shows before the parsing starts."""
    outputs.claim(out, [*SUITE_FILES, *FILES], inputs=[corpus, references, idioms, Path(choice)])
    chosen = choice if choice in ("paper", "diverse") else read_fragments(Path(choice))
    language = with_idioms(language, idioms) if idioms else language
    sentences, trees = reading.read_corpus(corpus)
    translations = list(map(standardise, read_lines(references, encoding=""))) if references else None
    if translations is not None and len(translations) != len(sentences):
        raise InputError(
            f"{corpus} has {len(sentences):,} {'trees' if trees else 'lines'}, and {references} has "
            f"{len(translations):,} lines. Give a translation for each, in the same order."
        )
    make_folder(out)
    usable = [at for at, text in enumerate(sentences) if (text if trees else reading.is_sentence(text))]
    if not usable:
        raise InputError(
            f"{corpus} has no line that looks like an English sentence: {reading.WORDS[0]} to "
            f"{reading.WORDS[-1]} words, a capital first and a stop last. Give one sentence per line."
        )
    drawn = [usable[at] for at in reading.sample([sentences[at] for at in usable], sample, seed)]
    if trees:
        trees = [trees[at] for at in drawn]
    else:
        trees = [reading.read_tree(text) for text in parsing.parse([sentences[at] for at in drawn]) if text]
    built = assemble(trees, sentences, translations, language, chosen, size, seed, smallest, frequent)
    if built.suite.items.empty:
        raise InputError(f"{corpus} is too small for any test. {' '.join(built.shortfalls())}")
    built = dataclasses.replace(built, suite=dataclasses.replace(built.suite, name=corpus.name))
    built.write(out)
    for note in built.shortfalls():
        logger.warning(note)
    return built


def assemble(
    trees: list[Tree],
    sentences: Sequence[str],
    references: Sequence[str] | None,
    language: Language,
    choice: str | Sequence[Tree | None] = "paper",
    size: int = SIZE,
    seed: int = 1,
    smallest: int = fragments.SMALLEST,
    frequent: int = items.FREQUENT,
) -> Built:
    """Make the items: frames and second conjuncts from `trees`, and synonyms and idioms from `sentences`."""
    ranked = fragments.Treebank(without_boilerplate(trees)).ranked(smallest)
    chosen = choose(choice, ranked) if isinstance(choice, str) else choice
    uses = items.idiom_uses(sentences, references, language)
    idioms = items.idiom_filter(uses, language, frequent, references is not None)
    kept = list(idioms.loc[idioms["kept"], "idiom"])
    occurrences = [list(fragments.instances(fragment, trees)) if fragment else [] for fragment in chosen]
    found: list[Item] = []
    rows = []
    for template, (_, slot) in fragments.FRAMES.items():
        phrases, fragment = list(dict.fromkeys(filter(None, occurrences[slot]))), chosen[slot]
        shape = fragments.brackets(fragment) if fragment else ""
        rows.append((template, shape, len(occurrences[slot]), len(phrases)))
        found += items.semi_natural(template, phrases, language, size, seed)
    found += items.second_conjuncts(trees, size, seed)
    found += items.synonyms(list(filter(reading.is_sentence, sentences)), language, size, seed)
    found += items.idioms(uses[uses["source"].map(reading.is_sentence).astype(bool)], size, seed)
    found = [item for item in found if item.test != "idioms" or item.word in kept]
    tested = dict.fromkeys(item.word for item in found if item.test == "idioms")
    found += generated.unsupportive(tested, size, seed)
    table = item_table(found).sort_values(["test", "data"], key=_order, kind="stable", ignore_index=True)
    suite = Suite("corpus", size, seed, language, table, suites.controls(table, language))
    templates = pd.DataFrame(rows, columns=["template", "fragment", "instances", "phrases"])
    return Built(suite, trees, ranked, templates, idioms)


def without_boilerplate(trees: Sequence[Tree]) -> list[Tree]:
    """Drop the sentences that a website repeats with other numbers. They would top the ranking."""
    repeats = boilerplate(" ".join(tree.leaves()) for tree in trees)
    return [tree for tree, repeat in zip(trees, repeats, strict=True) if not repeat]


def _order(column: pd.Series) -> pd.Series:
    return column.map([*TESTS, *DATA].index)


def choose(how: str, ranked: pd.DataFrame) -> list[Tree | None]:
    """Pick three VP fragments and five NP fragments. None stands where too few recur."""
    if how == "paper":
        return list(map(Tree.fromstring, fragments.PAPERS))
    chosen: list[Tree | None] = []
    for root, count in SLOTS.items():
        candidates = map(Tree.fromstring, ranked.loc[ranked["root"] == root, "fragment"])
        fitting = [each for each in candidates if root == "NP" or fragments.can_follow_a_subject(each)]
        chosen += [*fragments.diverse(fitting, count), *[None] * count][:count]
    return chosen


def read_fragments(path: Path) -> list[Tree]:
    """Read a fragment a line, as in fragments.tsv. The paper's fill the places that are left."""
    given: dict[str, list[Tree]] = {root: [] for root in SLOTS}
    for number, line in enumerate(read_lines(path, encoding=""), 1):
        if not line.strip() or re.fullmatch(r"\W*root\W.*fragment\W*", line):
            continue
        try:
            fragment = Tree.fromstring(line[line.index("(") : line.rindex(")") + 1])
        except ValueError:
            fragment = Tree("", [])
        root, place = fragment.label(), f"{path}, line {number}"
        if root not in SLOTS or fragment.leaves() or not len(fragment):
            raise InputError(f"{place}: write an NP or a VP without words, as (NP (NP) (PP (IN) (NP))).")
        if root == "VP" and not fragments.can_follow_a_subject(fragment):
            raise InputError(f"{place}: no frame takes a VP with {fragment[0].label()} first. Remove it.")
        if len(given[root]) == SLOTS[root]:
            raise InputError(f"{place}: the frames take only {SLOTS[root]} {root} fragments. Remove one.")
        given[root].append(fragment)
    if not any(given.values()):
        raise InputError(f"{path} has no fragment. Write one a line, or give paper or diverse.")
    for root, own in given.items():
        papers = [each for each in map(Tree.fromstring, fragments.PAPERS) if each.label() == root]
        own += papers[len(own) :]
    return given["VP"] + given["NP"]


def with_idioms(language: Language, path: Path) -> Language:
    """Return `language` with the idioms of a table `idiom keywords` in place of its own."""
    idioms, sheet = {}, read_spreadsheet(path, ["idiom", "keywords"])
    for line, idiom, cell in sheet[["idiom", "keywords"]].itertuples():
        keywords = split_list(plain_characters(cell).lower())
        if not (re.search(r"\w", idiom) and keywords):
            raise InputError(f"{path}, row {line}: give an idiom, and the words of its literal translation.")
        idioms[normalise(idiom).lower()] = keywords
    if not idioms:
        raise InputError(f"{path} has a header and no rows. Add a row for each idiom.")
    # An idiom without a sentence of its own stands for itself, and goes into no frame.
    known = set(generated.idioms(language)["idiom"])
    english = {word: language.english.get(word, {}) for word in (*language.synonyms, *idioms)}
    english |= {idiom: {"sentence": idiom} for idiom in idioms if idiom not in known}
    return dataclasses.replace(language, idioms=idioms, english=english)
