"""Try a user's `fairseq_options` on fairseq itself, before any data is prepared."""

import contextlib
import io
import shlex
from argparse import Namespace
from dataclasses import replace

import paradox.fairseq_shim  # noqa: F401

from fairseq import models, options
from fairseq.data import Dictionary

from paradox.errors import InputError
from paradox.systems import transformer  # noqa: F401  (registers with fairseq)
from paradox.training import loss, muon  # noqa: F401  (so do these)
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
