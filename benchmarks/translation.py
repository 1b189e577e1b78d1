"""How much faster does desk-full translate a suite here than through fairseq-generate, and at what cost?

And how much faster does t5-small, here than through transformers' `generate`?

    python -m benchmarks.translation

All decode the same weights and distinct sentences at beam 5, on all cores. fairseq's time is its own count
of generation alone. Ours is from a loaded model and an empty cache, with subwords and the cache included.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from unittest import mock

import paradox.fairseq_shim  # noqa: F401

import numpy as np
import pandas as pd
import sentencepiece
import torch
from fairseq import options, tasks
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.trainer import Trainer
from sacrebleu import corpus_bleu

from benchmarks.measuring import save
from paradox import System, judge, suites, summarise, systems
from paradox.io import datasets
from paradox.io.files import write_lines
from paradox.io.translations import join_subwords, read_translations
from paradox.results import noise
from paradox.suites.suite import sentences
from paradox.systems import cache
from paradox.systems.model import max_output_length, read_card
from paradox.systems.network import read_weights
from paradox.training import loss, muon  # noqa: F401  (they register with fairseq)
from paradox.training.recipes import Recipe

MODEL = "desk-full"
ITEMS_PER_CELL = {"generated": 10, "paper": 3}
PEER = "-s en -t nl --dataset-impl raw --beam 5 --batch-size 256 --num-workers 0 --cpu"
FAIRSEQ_GENERATE = "import paradox.fairseq_shim; from fairseq_cli.generate import cli_main; cli_main()"
T5, T5_BATCH, T5_SENTENCES = "google-t5/t5-small", 32, 200  # of each suite
Timed = Callable[[list[str]], tuple[list[str], float]]

# From a fairseq parameter's name to CTranslate2's, which stacks some matrices: #1:3 is the second of three.
_NAMES = {
    r".*(embed_tokens|output_projection)\.": "decoder/embeddings/",
    r"\.layers\.(\d+)\.": r"/layer_\1/",
    r"self_attn_layer_norm\.": "self_attention/layer_norm/",
    r"encoder_attn_layer_norm\.": "attention/layer_norm/",
    r"final_layer_norm\.": "ffn/layer_norm/",
    r"\.layer_norm\.": "/layer_norm/",
    r"self_attn\.": "self_attention/",
    r"encoder_attn\.": "attention/",
    r"/self_attention/q_proj\.": "/self_attention/linear_0#0:3/",
    r"/self_attention/k_proj\.": "/self_attention/linear_0#1:3/",
    r"/self_attention/v_proj\.": "/self_attention/linear_0#2:3/",
    r"/self_attention/out_proj\.": "/self_attention/linear_1/",
    r"q_proj\.": "linear_0/",
    r"k_proj\.": "linear_1#0:2/",
    r"v_proj\.": "linear_1#1:2/",
    r"out_proj\.": "linear_2/",
    r"fc1\.": "ffn/linear_0/",
    r"fc2\.": "ffn/linear_1/",
    "layer_norm/weight": "layer_norm/gamma",
    "layer_norm/bias": "layer_norm/beta",
}


def write_checkpoint(model: Path, folder: Path) -> Path:
    """Write a shipped model's weights as a fairseq checkpoint in `folder`, beside its dictionaries."""
    symbols = json.loads((model / "shared_vocabulary.json").read_text(encoding="utf-8"))[4:]
    for code in ("en", "nl"):
        write_lines(folder / f"dict.{code}.txt", (f"{symbol} 1" for symbol in symbols))
    recipe = Recipe.of(read_card(model))
    arguments = [str(folder), *recipe.fairseq_arguments(), "-s", "en", "-t", "nl", "--cpu"]
    parsed = options.parse_args_and_arch(options.get_training_parser(), arguments)
    config = convert_namespace_to_omegaconf(parsed)
    task = tasks.setup_task(config.task)
    network, weights = task.build_model(config.model), read_weights(model / "model.bin")
    for name, parameter in network.named_parameters():
        for pattern, replacement in _NAMES.items():
            name = re.sub(pattern, replacement, name)
        stacked = re.search(r"#(\d):(\d)", name)
        index, parts = map(int, stacked.groups()) if stacked else (0, 1)
        parameter.data = torch.tensor(np.split(weights[re.sub(r"#\d:\d", "", name)], parts)[index]).float()
    trainer = Trainer(config, task, network, task.build_criterion(config.criterion))
    trainer.consolidate_optimizer()
    trainer.save_checkpoint(str(folder / "model.pt"), {"train_iterator": {"epoch": 1}})
    return folder / "model.pt"


def peer(folder: Path) -> Timed:
    checkpoint = write_checkpoint(systems.MODELS / MODEL, folder)
    splitter = sentencepiece.SentencePieceProcessor(model_file=str(systems.MODELS / MODEL / "subwords.model"))

    def translate(english: list[str]) -> tuple[list[str], float]:
        write_lines(folder / "test.en-nl.en", map(" ".join, splitter.encode(english, out_type=str)))
        command = [sys.executable, "-c", FAIRSEQ_GENERATE, folder, "--path", checkpoint, *PEER.split()]
        ours_to_trust = os.environ | {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"}
        done = subprocess.run(list(map(str, command)), env=ours_to_trust, capture_output=True, check=True)
        (folder / "log").write_bytes(done.stdout)
        log = done.stdout + done.stderr
        seconds = float(re.findall(rb"tokens\) in ([\d.]+)s", log)[-1])
        return join_subwords(read_translations(folder / "log", english, "the suite")), seconds

    return translate


def ours(system: System) -> Timed:
    def translate(english: list[str]) -> tuple[list[str], float]:
        system.translate(["Start."])
        with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, PARADOX_CACHE=empty):
            start = time.perf_counter()
            translations = cache.translate(system, english)
            seconds = time.perf_counter() - start
        return translations, seconds

    return translate


def generate(model: str) -> Timed:
    """Return transformers' own search, as a careful user calls it: on batches of like length."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(model)

    def translate(english: list[str]) -> tuple[list[str], float]:
        start, ordered, texts = time.perf_counter(), sorted(english, key=len), []
        for first in range(0, len(ordered), T5_BATCH):
            prompts = [f"translate English to German: {each}" for each in ordered[first : first + T5_BATCH]]
            inputs = tokenizer(prompts, padding=True, return_tensors="pt")
            limit = max_output_length(inputs["input_ids"].size(1))
            rows = network.generate(**inputs, num_beams=5, early_stopping=True, max_new_tokens=limit)
            texts += tokenizer.batch_decode(rows, skip_special_tokens=True)
        found = {source: " ".join(text.split()) for source, text in zip(ordered, texts, strict=True)}
        return [found[each] for each in english], time.perf_counter() - start

    return translate


def hugging_face(english: list[str]) -> dict[str, float]:
    """Return our speed as a multiple of `generate`'s, and the share of outputs that are the same."""
    theirs, their_seconds = generate(T5)(english)
    lines, seconds = ours(systems.load_system(f"hf:{T5}", "de", device="cpu"))(english)
    same = sum(map(str.__eq__, lines, theirs)) / len(lines)
    return {"sentences": len(english), "speed": their_seconds / seconds, "same output": same}


def main(folder: Path) -> None:
    models = {"paradox": systems.load_system(MODEL), "paradox --fast": systems.load_system(MODEL, fast=True)}
    engines = {"fairseq-generate": peer(folder)} | {name: ours(system) for name, system in models.items()}
    english, references = map(list, zip(*datasets.test_set("flores"), strict=True))
    bleu = {name: corpus_bleu(timed(english)[0], [references]).score for name, timed in engines.items()}
    rows, of_t5 = [], []
    for suite in (suites.load_suite(name, size=size) for name, size in ITEMS_PER_CELL.items()):
        english = sentences(suite.items)
        of_t5.append({"suite": suite.name} | hugging_face(Random(1).sample(english, T5_SENTENCES)))
        done = {name: timed(english) for name, timed in engines.items()}
        known = {name: dict(zip(english, lines, strict=True)) for name, (lines, _) in done.items()}
        rates = {name: summarise(judge(suite, known[name], "paper")) for name in known}
        (theirs, their_seconds), bounds = done["fairseq-generate"], rates["fairseq-generate"]
        for name, (lines, seconds) in done.items():
            floor = noise.noise_floor(models[name], known[name], 500, 1) if name in models else {}
            values = rates[name]["value"]
            rows.append(
                {
                    "suite": f"{suite.name}, {len(english):,} sentences",
                    "engine": f"`{name}`",
                    "speed": their_seconds / seconds,
                    "BLEU": bleu[name],
                    "same output": sum(map(str.__eq__, lines, theirs)) / len(lines),
                    "noise floor": floor["changed"] / floor["sentences"] if floor else None,
                    "largest shift": (values - bounds["value"]).abs().max(),
                    "rates outside": int((~values.between(bounds["low"], bounds["high"])).sum()),
                }
            )
    save("hugging_face", pd.DataFrame(of_t5))
    save("translation", pd.DataFrame(rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
