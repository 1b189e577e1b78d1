"""Checkpoints that fairseq's own commands made, as users have them: Moses tokens, BPE and binarised data."""

import io
import math
import os
import shutil
import subprocess
import sys

import pytest
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from paradox import InputError, systems
from paradox.io.files import write_lines
from paradox.io.translations import join_subwords, read_translations
from paradox.systems import subwords
from paradox.systems.checkpoint import fairseq_available
from paradox.text.sentences import moses, tokenise
from paradox.training.toy import toy_corpus

if not fairseq_available():
    pytest.skip("fairseq is not installed", allow_module_level=True)
torch = pytest.importorskip("torch")

CORPUS = toy_corpus(1, train=1000, valid=30)
ENGLISH = list(CORPUS.valid["english"])
COMMANDS = """import sys
import paradox.fairseq_shim
from fairseq_cli import preprocess, train, generate
for tool, arguments in [
    (preprocess, "-s en -t nl --trainpref train --validpref valid --destdir bin --joined-dictionary"),
    (train, '''bin --arch lstm --encoder-embed-dim 32 --encoder-hidden-size 48 --decoder-embed-dim 32
        --decoder-hidden-size 48 --decoder-out-embed-dim 32 --optimizer adam --lr 0.02 --max-tokens 400
        --max-update 150 --no-epoch-checkpoints --num-workers 0 --save-dir model --cpu'''),
    (generate, "bin --path model/checkpoint_best.pt --gen-subset valid --results-path . --num-workers 0"),
]:
    sys.argv = ["fairseq", *arguments.split()]
    tool.cli_main()"""


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, merges = tmp_path_factory.mktemp("fairseq"), io.StringIO()
    text = {
        f"{split}.{code}": [moses(code).tokenize(line, return_str=True) for line in pairs[side]]
        for split, pairs in (("train", CORPUS.train), ("valid", CORPUS.valid))
        for code, side in (("en", "english"), ("nl", "dutch"))
    }
    learn_bpe(text["train.en"] + text["train.nl"], merges, 100)
    for name, lines in text.items():
        write_lines(folder / name, map(BPE(io.StringIO(merges.getvalue())).process_line, lines))
    subprocess.run([sys.executable, "-c", COMMANDS], cwd=folder, check=True, capture_output=True)
    (folder / "model/bpe.codes").write_text(merges.getvalue())
    for code in ("en", "nl"):
        shutil.copy(folder / f"bin/dict.{code}.txt", folder / "model")
    return folder


@pytest.fixture
def copy(trained, tmp_path):
    return shutil.copytree(trained / "model", tmp_path / "model")


def test_a_checkpoint_translates_as_the_log_of_fairseq_generate_says(trained):
    logged = join_subwords(read_translations(trained / "generate-valid.txt", ENGLISH, "valid.en"))
    ours = systems.load_system(f"fairseq:{trained / 'model'}").translate(ENGLISH)
    assert [tokenise(line, "nl") for line in ours] == logged
    assert len(set(ours)) > 3
    assert all(line.endswith(".") and " ." not in line for line in ours)


class MakesFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.makedirs, (self.path, 0o777, True)


def test_a_checkpoint_samples_at_a_temperature(copy):
    hot = systems.load_system(f"fairseq:{copy}", beam=1, temperature=20)
    assert hot.translate(ENGLISH) != hot.translate(ENGLISH)


def test_forced_decoding_gives_the_scores_in_fairseqs_log(trained):
    log = [line.split("\t") for line in (trained / "generate-valid.txt").read_text().splitlines()]
    bits = {int(row[0][2:]): sum(map(float, row[1].split())) for row in log if row[0].startswith("P-")}
    system = systems.load_system(f"fairseq:{trained}/model")
    found = system.log_probabilities(list(zip(ENGLISH, system.translate(ENGLISH), strict=True)))
    close = [abs(nats / math.log(2) - bits[line]) < 0.01 for line, nats in enumerate(found)]
    assert sum(close) > 0.8 * len(close)  # the others were written in subwords that BPE would not make


def test_pickled_code_runs_only_by_the_flag(copy, tmp_path, paradox, monkeypatch):
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")  # a common workaround, which must not count
    state = torch.load(copy / "checkpoint_best.pt", weights_only=False)
    torch.save(state | {"extra": MakesFolder(tmp_path / "ran")}, copy / "checkpoint_best.pt")
    command = ["forms", "--system", f"fairseq:{copy}", "--out", tmp_path / "words.tsv"]
    status, _, error = paradox(*command)
    assert (status, "--trust-checkpoint" in error, (tmp_path / "ran").exists()) == (2, True, False)
    assert systems.load_system(f"fairseq:{copy}", trust_checkpoint=True).translate(ENGLISH[:1]) != [""]
    assert (tmp_path / "ran").exists()


def test_a_setting_that_fairseq_would_evaluate_is_refused(copy):
    state = torch.load(copy / "checkpoint_best.pt", weights_only=False)
    state["cfg"]["model"].adaptive_softmax_cutoff = "print(1)"
    torch.save(state, copy / "checkpoint_best.pt")
    with pytest.raises(InputError, match="might run as code"):
        systems.load_system(f"fairseq:{copy}")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bpe.codes", None, "BPE merges as bpe.codes"),
        ("dict.nl.txt", None, r"Put the model's dict\.en\.txt and"),
        ("dict.nl.txt", "word 1\n", "does not fit"),
        ("checkpoint_best.pt", "half a file", "no checkpoint, or a damaged one"),
    ],
)
def test_a_missing_or_wrong_part_is_named(copy, name, content, message):
    (copy / name).write_text(content) if content else (copy / name).unlink()
    with pytest.raises(InputError, match=message):
        systems.load_system(f"fairseq:{copy}").translate(ENGLISH[:1])


def test_another_target_language_is_refused(copy):
    with pytest.raises(InputError, match="into nl, not from en into de"):
        systems.load_system(f"fairseq:{copy}", "de")


def test_an_ensemble_of_copies_translates_as_one_and_the_authors_merges_are_found(copy):
    alone = systems.load_system(f"fairseq:{copy}").translate(ENGLISH[:5])
    (copy / "bpe.codes").rename(copy / "bpe.60000")
    second = shutil.copy(copy / "checkpoint_best.pt", copy / "second.pt")
    assert systems.load_system(f"fairseq:{copy}/checkpoint_best.pt:{second}").translate(ENGLISH[:5]) == alone
    state = torch.load(second, weights_only=False)
    state["model"]["decoder.fc_out.bias"][5] += 1000  # so that the second member shows
    torch.save(state, second)
    assert systems.load_system(f"fairseq:{copy}/checkpoint_best.pt:{second}").translate(ENGLISH[:5]) != alone


@pytest.mark.parametrize("mark", ["￭{}", "##{}", "Ġ{}"])
def test_subwords_that_cannot_be_made_here_are_refused(tmp_path, mark):
    with pytest.raises(InputError, match="cmd:COMMAND"):
        subwords.find([tmp_path], {"the", *map(mark.format, "abcdefg")}, systems.Options())
