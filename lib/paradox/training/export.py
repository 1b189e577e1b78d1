"""From fairseq checkpoints to a CTranslate2 folder."""

import shutil
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import torch
from ctranslate2.converters import FairseqConverter


def checkpoints_loadable() -> AbstractContextManager[None]:
    """Lets PyTorch read the settings in a fairseq checkpoint, and still refuse pickled code."""
    return torch.serialization.safe_globals([Namespace])


def average(checkpoints: Sequence[Path], path: Path) -> None:
    """Write a checkpoint with the mean of their weights."""
    total: dict[str, torch.Tensor] = {}
    for each in checkpoints:
        state = torch.load(each, map_location="cpu", weights_only=True)
        total = {name: total.get(name, 0) + weights for name, weights in state["model"].items()}
    mean = {name: weights / len(checkpoints) for name, weights in total.items()}
    torch.save(state | {"model": mean, "last_optimizer_state": None}, path)


def export(checkpoints: Sequence[Path], data: Path, out: Path) -> None:
    """Average the checkpoints' weights, and store them as float16 beside the subword model."""
    with checkpoints_loadable(), tempfile.TemporaryDirectory() as scratch:
        average(checkpoints, averaged := Path(scratch) / "averaged.pt")
        FairseqConverter(str(averaged), str(data)).convert(str(out), quantization="float16", force=True)
    shutil.copy(data / ("bpe.codes" if (data / "bpe.codes").exists() else "subwords.model"), out)
