"""Runs fairseq: `python -m paradox.training.worker RUN DATA RANK PROCESSES DEVICE`.

It reads the recipe and the seed from the training.json in the folder RUN. It trains until the recipe's rule
says stop, from the newest checkpoint if there is one, and exports.
`accepted` tries a user's options on fairseq before any data is prepared.
"""

import contextlib
import functools
import gc
import inspect
import io
import os
import shlex
import sys
import threading
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import paradox.fairseq_shim  # noqa: F401

import numpy as np
import torch
from fairseq import models, options
from fairseq.data import Dictionary
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.distributed import utils as distributed
from fairseq.modules import FairseqDropout
from fairseq.trainer import Trainer
from fairseq_cli import train as fairseq_train

from paradox.cores import torch_device
from paradox.errors import InputError
from paradox.systems import transformer  # noqa: F401  (registers with fairseq)
from paradox.systems.model import read_card
from paradox.training import bfloat16, export, loss, muon  # noqa: F401  (so do loss and muon)
from paradox.training.data import target_of
from paradox.training.folder import RunFolder, patience_is_out
from paradox.training.recipes import Recipe

# The options that would have no effect, or would break the folder of a run, by the reason for that.
_REFUSED = {
    "give the setting max_updates": "--max-update",
    "give the seeds to the training itself": "--seed",
    "give the device or the number of processes": "--cpu --device-id --distributed-world-size",
    "the training chooses its own files": (
        "-s -t --source-lang --target-lang --dataset-impl --save-dir --restore-file --log-format"
    ),
    "float16 overflows, and a GPU already uses TF32": "--fp16 --memory-efficient-fp16 --amp --bf16",
    "the training validates, saves and stops by --validate-interval-updates, --patience and --max-epoch": (
        "--validate-interval --validate-after-updates --disable-validation --save-interval --no-save "
        "--save-interval-updates --stop-time-hours --stop-min-lr --best-checkpoint-metric"
    ),
}


def accepted(recipe: Recipe) -> Recipe:
    """Refuse the options that fairseq or we cannot follow. Returns the recipe, with those that we act on."""
    given = {word.partition("=")[0] for word in shlex.split(recipe.fairseq_options)}
    for reason, names in _REFUSED.items():
        if refused := given.intersection(names.split()):
            raise InputError(f"fairseq_options cannot set {min(refused)}: {reason}.")
    parsed = _parse(recipe)
    if parsed.validate_interval_updates < 1:
        raise InputError("In fairseq_options, --validate-interval-updates must be at least 1.")
    words = Dictionary()
    try:
        models.build_model(parsed, Namespace(source_dictionary=words, target_dictionary=words))
    except (AssertionError, ImportError, RuntimeError, ValueError) as error:
        raise InputError(f"With these fairseq_options, fairseq cannot build the model: {error}") from None
    return replace(recipe, patience=parsed.patience, interval=parsed.validate_interval_updates)


def _parse(recipe: Recipe) -> Namespace:
    with contextlib.redirect_stderr(io.StringIO()) as said, contextlib.redirect_stdout(io.StringIO()):
        try:
            return options.parse_args_and_arch(
                options.get_training_parser(), ["data", *recipe.fairseq_arguments()]
            )
        except SystemExit:
            cause = said.getvalue().rpartition("error: ")[2].strip() or "they ask for no training"
            raise InputError(f"fairseq refuses these fairseq_options: {cause[:300]}") from None


def fairseq_arguments(
    run: RunFolder, data: Path, recipe: Recipe, seed: int, gpu: bool, rank: int = 0, processes: int = 1
) -> list[str]:
    """Return the whole command line of fairseq-train, for one of the processes."""
    arguments = [str(data), *recipe.fairseq_arguments(), "--save-dir", str(run.checkpoints)]
    form = "mmap" if any(data.glob("train.*.bin")) else "raw"
    arguments += f"""--source-lang en --target-lang {target_of(data)} --dataset-impl {form} --seed {seed}
        --num-workers 0 --distributed-world-size {processes} --log-format json --log-interval 10""".split()
    arguments += ["--upsample-primary", "1"]  # its default fails on a training set in shards
    if processes > 1:
        # Together the processes take the batch that one would.
        batches = max(1, recipe.accumulate // processes)
        tokens = recipe.batch_tokens * recipe.accumulate // (batches * processes)
        arguments += ["--update-freq", str(batches), "--max-tokens", str(tokens)]
        arguments += ["--distributed-init-method", run.meeting_point.as_uri(), "--distributed-no-spawn"]
        # Each process reads the checkpoint itself, since the state that fairseq would send cannot be loaded.
        arguments += ["--load-checkpoint-on-all-dp-ranks"]
        arguments += ["--distributed-rank", str(rank), "--device-id", str(rank)]
        arguments += [] if gpu else ["--distributed-backend", "gloo", "--ddp-backend", "legacy_ddp"]
    if newest := run.newest():
        arguments += ["--restore-file", str(newest)]
    return arguments if gpu else [*arguments, "--cpu"]


def train(
    run: RunFolder, data: Path, recipe: Recipe, seed: int, rank: int, processes: int, device: str
) -> None:
    """Run fairseq's training loop, with our rule for validating, saving and stopping."""
    losses = list(run.curve()["loss"])
    seen = {0, *run.saved_steps()}  # an update can be skipped, which repeats its number

    # fairseq's own version copies checkpoints in place, where a kill leaves half of one, and it forgets
    # its patience on resuming. Trainer.save_checkpoint itself is atomic.
    def validate_and_save(
        config: Any, trainer: Any, task: Any, batches: Any, subsets: list[str], end_of_epoch: bool
    ) -> tuple[list[float | None], bool]:
        step = trainer.get_num_updates()
        at_last_epoch = end_of_epoch and batches.epoch == config.optimization.max_epoch
        at_interval, at_cap = step % recipe.interval == 0, step >= recipe.max_updates or at_last_epoch
        due = at_cap or (end_of_epoch if recipe.by_epoch else at_interval)
        if step in seen or not (due or at_interval):
            return [None], False
        seen.add(step)
        if due:
            losses.extend(fairseq_train.validate(config, trainer, task, batches, subsets))
            if rank == 0:
                run.record(step, float(trainer.cumulative_training_time()), float(losses[-1]))
        trainer.consolidate_optimizer()
        path = run.checkpoint(step) if due else run.between(step)
        trainer.save_checkpoint(str(path), {"train_iterator": batches.state_dict()})
        if rank == 0:
            run.tidy()
        return [losses[-1] if due else None], due and (at_cap or patience_is_out(losses, recipe))

    fairseq_train.validate_and_save = validate_and_save
    # By itself fairseq skips an update that does not fit, and so can go on for ever.
    Trainer.train_step = functools.partialmethod(Trainer.train_step, raise_oom=True)
    Dictionary.encode_line = _encode_line
    gpu = torch_device(device, rank) == "cuda"
    # Even under --cpu, fairseq moves the gradient's norm to any GPU that it sees.
    torch.cuda.is_available = lambda: gpu
    if gpu:
        # A card that has TF32 then multiplies matrices in it. Unlike float16, it cannot overflow.
        torch.set_float32_matmul_precision("high")
    else:
        FairseqDropout.forward = _dropout
        # fairseq sets a seed before each update, and PyTorch would pass it on to every kind of accelerator.
        torch.manual_seed = torch.default_generator.manual_seed
        if recipe.bfloat16 and bfloat16.available():
            bfloat16.use_bfloat16()
    arguments = fairseq_arguments(run, data, recipe, seed, gpu, rank, processes)
    parsed = options.parse_args_and_arch(options.get_training_parser(), arguments)
    distributed.call_main(convert_namespace_to_omegaconf(parsed), fairseq_train.main)


def _encode_line(dictionary: Dictionary, line: str, **_: Any) -> torch.Tensor:
    """Return a line's token ids, as fairseq does. Its own way writes a tensor id by id, which is slow."""
    return torch.from_numpy(np.array([*map(dictionary.index, line.split()), dictionary.eos()]))


def _dropout(layer: FairseqDropout, states: torch.Tensor, inplace: bool = False) -> torch.Tensor:
    """Do what fairseq's dropout does, with NumPy's random numbers. PyTorch's are slow on a CPU."""
    if not (layer.training and layer.p):
        return states
    generator = np.random.PCG64(int(torch.randint(2**62, ())))  # so the training's seed decides
    # A draw has 64 random bits, which make a number below 2**16 for each of four units.
    numbers = generator.random_raw(states.numel() // 4 + 1).view(np.uint16)[: states.numel()]
    kept = numbers.reshape(states.shape) >= round(layer.p * 2**16)
    return states * torch.from_numpy(kept * np.float32(1 / (1 - layer.p)))


def _skip_unused_imports() -> None:
    """Save the two seconds that it takes to import transformers and PyTorch's compiler."""
    sys.modules["transformers"] = None  # type: ignore[assignment]  # CTranslate2's converter looks for it
    # A decorator on each of these methods imports the compiler, only to switch it off. So remove it.
    for name in ("add_param_group", "zero_grad", "state_dict", "load_state_dict"):
        setattr(torch.optim.Optimizer, name, inspect.unwrap(getattr(torch.optim.Optimizer, name)))


def _end_with_parent() -> None:
    """The parent holds the folder's lock and our standard input. Without it, this process must not write."""
    while os.read(0, 1):
        pass
    os._exit(1)


def main(folder: str, data: str, rank: str, processes: str, device: str) -> None:
    """Train unless the run has finished, and export its model and milestones."""
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()  # or each full collection, and the exit, would walk through all of PyTorch's objects
    _skip_unused_imports()
    torch.set_flush_denormal(True)
    run, card = RunFolder(Path(folder)), read_card(Path(folder))
    recipe = Recipe.of(card)
    if not run.finished(recipe):
        train(run, Path(data), recipe, card["seed"], int(rank), int(processes), device)
    if rank == "0":
        export.export_run(run, Path(data), recipe)


if __name__ == "__main__":
    main(*sys.argv[1:])
