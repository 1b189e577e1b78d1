"""All that a chapter imports, apart from the public API and the findings.

The modules in this folder show things: prose, tables and plots. The other names are the parts of the package
that a chapter writes out by hand, or compares its own code with. The reference page on chapters lists them.
"""

# ruff: noqa: F401
from paradox import languages
from paradox.annotation import analysis, folder, taxonomy
from paradox.book import drawings, labelling, plots, sizes, tables, trainings, verdicts
from paradox.book.chapter import Chapter
from paradox.book.exercises import check
from paradox.book.parameters import start
from paradox.book.plots import saved
from paradox.book.prose import count, estimate, items_per_cell, joined, listing, literal, rate, say
from paradox.book.tables import glue
from paradox.findings.desk import pairs as desk_pairs
from paradox.findings.desk import size_label
from paradox.io import datasets
from paradox.io.files import read_lines
from paradox.names import TESTS, label
from paradox.representations import analogies, digits
from paradox.representations.reconstruction import edit_distance
from paradox.representations.roles import SCHEMES, tokens_of, valid_under
from paradox.results import noise, published
from paradox.results.quality import TOLERANCE, quality
from paradox.results.stored import judged_again
from paradox.results.vocabulary import keyword_controls
from paradox.scoring import paper as papers_rules
from paradox.scoring import rates
from paradox.scoring.comparison import holm
from paradox.scoring.statistics import DIFFERENCE, SHARE, contrast, correlation, mean
from paradox.suites import grammar, magpie, own
from paradox.suites.corpus import build, fragments, reading
from paradox.suites.published import EXAMPLE as DIALOGUES
from paradox.systems import MODELS
from paradox.systems.checkpoint import fairseq_available
from paradox.systems.model import read_card
from paradox.systems.network import EncoderDecoder, rotate
from paradox.text.sentences import tokenise
from paradox.training import paper as paper_recipe
from paradox.training.recipes import DESK, PAPER_TRAIN_SIZES, TRAIN_SIZES
from paradox.training.settings import SETTINGS
from paradox.training.toy import IDIOMS as TOY_IDIOMS
from paradox.training.toy import toy_corpus
