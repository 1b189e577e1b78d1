"""Training and translating on a GPU, against the CPU's results. They skip without one: `pytest -m gpu`."""

import dataclasses

import pytest

import paradox
from paradox import systems
from paradox.findings.toy import curves
from paradox.io.files import read_lines
from paradox.suites.text import EXAMPLE
from paradox.systems.checkpoint import fairseq_available
from paradox.training import grid, run
from paradox.training.desk import write_data
from paradox.training.folder import RunFolder
from paradox.training.recipes import DESK, PAPER, TOY
from paradox.training.toy import toy_corpus

pytestmark = pytest.mark.gpu
ENGLISH = read_lines(EXAMPLE)[:30]
GPU = "cuda"


@pytest.fixture(scope="module", autouse=True)
def gpu():
    if not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("no GPU")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """The desk recipe on each device. On the GPU it is stopped half way, and resumed."""
    if not fairseq_available():
        pytest.skip("fairseq is not installed")
    out, recipe = tmp_path_factory.mktemp("runs"), dataclasses.replace(DESK, interval=10, bfloat16=False)
    for name, device, caps in (("cpu", "cpu", [20]), ("gpu", GPU, [10, 20])):
        write_data(toy_corpus(1, train=1500, valid=50), TOY.subwords, out / name / "data")
        for cap in caps:
            capped = dataclasses.replace(recipe, max_updates=cap)
            grid.train_grid(out / name, capped, ["full"], [1], device=device)
    return out


def test_the_desk_recipe_learns_alike(out):
    on_cpu, on_gpu = (RunFolder(out / name / "full-seed1").curve() for name in ("cpu", "gpu"))
    assert list(on_gpu["step"]) == [10, 20]
    assert list(on_gpu["loss"]) == pytest.approx(list(on_cpu["loss"]), rel=0.05)


def test_the_papers_recipe_learns_alike(out):
    recipe = dataclasses.replace(PAPER, max_updates=2, accumulate=1, batch_tokens=512)
    runs = [
        run.train(out / "cpu/data", recipe, 1, out / f"paper-{n}", device=each)
        for n, each in enumerate(("cpu", GPU))
    ]
    on_cpu, on_gpu = (each.curve()["loss"].iloc[-1] for each in runs)
    assert on_gpu == pytest.approx(on_cpu, rel=0.05)


@pytest.mark.parametrize(
    "settings", [{"positions": "rotary", "window": 2}, {"architecture": "lstm"}], ids=str
)
def test_another_architecture_learns_and_translates_alike(out, tmp_path, settings):
    runs = [paradox.train(tmp_path / each, recipe="toy", device=each, **settings) for each in ("cpu", GPU)]
    on_cpu, on_gpu = (curves(each)["loss"].iloc[0] for each in runs)
    assert on_gpu == pytest.approx(on_cpu, rel=0.05)
    assert_alike(runs[1]["system"][0], list(toy_corpus().valid["english"]))


def assert_alike(name, english, **options):
    on_cpu, on_gpu = (systems.load_system(name, device=each, **options) for each in ("cpu", GPU))
    translations = on_cpu.translate(english)
    same = sum(a == b for a, b in zip(translations, on_gpu.translate(english), strict=True))
    assert on_gpu.observed["device"] == GPU and same >= 0.9 * len(english)
    pairs = list(zip(english, translations, strict=True))
    assert on_gpu.log_probabilities(pairs) == pytest.approx(
        on_cpu.log_probabilities(pairs), abs=0.05, nan_ok=True
    )


def test_a_ctranslate2_model_translates_alike():
    assert_alike("desk-large", ENGLISH)


def test_a_fairseq_checkpoint_translates_alike(out):
    assert_alike(
        f"fairseq:{out}/gpu/full-seed1/checkpoints/step-20.pt", list(toy_corpus(2, 20, 1).train["english"])
    )


@pytest.mark.parametrize("kind", ["T5", "GPT2"])
def test_a_hugging_face_model_translates_alike(tmp_path, kind):
    transformers = pytest.importorskip("transformers")
    transformers.set_seed(1)
    transformers.ByT5Tokenizer().save_pretrained(tmp_path)
    marks = {"vocab_size": 384, "pad_token_id": 0, "eos_token_id": 1}
    if kind == "T5":
        shape = {"d_model": 32, "d_ff": 32, "d_kv": 8, "num_layers": 1, "decoder_start_token_id": 0}
        model = transformers.T5ForConditionalGeneration(transformers.T5Config(**marks, **shape))
    else:
        model = transformers.GPT2LMHeadModel(transformers.GPT2Config(**marks, n_embd=32, n_layer=1, n_head=2))
    model.save_pretrained(tmp_path)
    assert_alike(f"hf:{tmp_path}", ENGLISH[:10], beam=1, max_tokens=8)
