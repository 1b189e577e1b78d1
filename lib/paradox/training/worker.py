"""Runs fairseq: `python -m paradox.training.worker RUN DATA RECIPE_JSON SEED [RANK PROCESSES DEVICE]`.

It trains until the recipe's rule says stop, from the newest checkpoint if there is one, and exports.
"""

import functools
import json
import os
import sys
import threading
from pathlib import Path
from typing import Any

import paradox.fairseq_shim  # noqa: F401

import numpy as np
import torch
from fairseq import options
from fairseq.data import Dictionary
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.distributed import utils as distributed
from fairseq.trainer import Trainer
from fairseq_cli import train as fairseq_train

from paradox.cores import torch_device
from paradox.systems import transformer  # noqa: F401  (registers with fairseq)
from paradox.training import bfloat16, export, loss, muon  # noqa: F401  (two register with fairseq)
from paradox.training.data import target_of
from paradox.training.folder import RunFolder, patience_is_out
from paradox.training.recipes import Recipe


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
        arguments += [
            "--load-checkpoint-on-all-dp-ranks"
        ]  # the state that it would send them cannot be loaded
        arguments += ["--distributed-rank", str(rank), "--device-id", str(rank)]
        arguments += [] if gpu else ["--distributed-backend", "gloo", "--ddp-backend", "legacy_ddp"]
    if newest := run.newest():
        arguments += ["--restore-file", str(newest)]
    return arguments if gpu else [*arguments, "--cpu"]


def train(
    run: RunFolder,
    data: Path,
    recipe: Recipe,
    seed: int,
    rank: int = 0,
    processes: int = 1,
    device: str = "auto",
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
    elif recipe.bfloat16 and bfloat16.available():
        bfloat16.use_bfloat16()
    arguments = fairseq_arguments(run, data, recipe, seed, gpu, rank, processes)
    parsed = options.parse_args_and_arch(options.get_training_parser(), arguments)
    distributed.call_main(convert_namespace_to_omegaconf(parsed), fairseq_train.main)


def _encode_line(dictionary: Dictionary, line: str, **_: Any) -> torch.Tensor:
    """Return a line's token ids, as fairseq does. Its own way writes a tensor id by id, which is slow."""
    return torch.from_numpy(np.array([*map(dictionary.index, line.split()), dictionary.eos()]))


def _end_with_parent() -> None:
    """The parent holds the folder's lock and our standard input. Without it, this process must not write."""
    while os.read(0, 1):
        pass
    os._exit(1)


def main(
    folder: str,
    data: str,
    recipe_json: str,
    seed: str,
    rank: str = "0",
    processes: str = "1",
    device: str = "auto",
) -> None:
    """Train unless the run has finished, and export its model and milestones."""
    threading.Thread(target=_end_with_parent, daemon=True).start()
    torch.set_flush_denormal(True)
    run, recipe = RunFolder(Path(folder)), Recipe(**json.loads(recipe_json))
    if not run.finished(recipe):
        train(run, Path(data), recipe, int(seed), int(rank), int(processes), device)
    if rank == "0":
        export.export_run(run, Path(data), recipe)


if __name__ == "__main__":
    main(*sys.argv[1:])
