"""A shipped model as a fairseq checkpoint again, so that a benchmark needs no folder of runs."""

import json
import re
from pathlib import Path

import paradox.fairseq_shim  # noqa: F401

import numpy as np
import torch
from fairseq import options, tasks
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.trainer import Trainer

from paradox.io.files import read_json, write_lines
from paradox.systems.model import CARD_FORMAT
from paradox.systems.network import read_weights
from paradox.training import loss, muon  # noqa: F401  (they register with fairseq)
from paradox.training.recipes import Recipe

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
    """Also writes the dictionaries in `folder`."""
    symbols = json.loads((model / "shared_vocabulary.json").read_text(encoding="utf-8"))[4:]
    for code in ("en", "nl"):
        write_lines(folder / f"dict.{code}.txt", (f"{symbol} 1" for symbol in symbols))
    card = read_json(model / "training.json", CARD_FORMAT)
    recipe = Recipe.of(card)
    arguments = [str(folder), *recipe.fairseq_arguments(), "-s", "en", "-t", "nl", "--cpu"]
    config = convert_namespace_to_omegaconf(
        options.parse_args_and_arch(options.get_training_parser(), arguments)
    )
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
