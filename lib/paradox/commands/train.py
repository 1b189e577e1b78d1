"""Train models with fairseq, or resume their training."""

import argparse
import dataclasses
import sys
from pathlib import Path

from paradox.commands import shared
from paradox.errors import InputError
from paradox.training.recipes import TRAIN_SIZES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_out(parser)
    parser.add_argument(
        "--recipe", choices=["desk", "paper"], required=True, help="corpus, model and schedule"
    )
    parser.add_argument(
        "--train-size", choices=TRAIN_SIZES, action="append", help="(full; paper: all but large)"
    )
    parser.add_argument(
        "--seed", type=shared.whole, action="append", metavar="K", help="a run each (1; paper: 1 to 5)"
    )
    for name, use in (("--files", "train on"), ("--valid-files", "validate on")):
        parser.add_argument(
            name, type=Path, nargs=2, metavar=("EN", "TARGET"), help=f"your own text to {use}"
        )
    shared.add_encoding(parser)
    parser.add_argument("--language", default="nl", metavar="CODE", help="of your own target text (nl)")
    parser.add_argument(
        "--processes", type=shared.positive, metavar="N", help="that share a run (1; paper: one a GPU)"
    )
    parser.add_argument(
        "--device", choices=["auto", "cpu", "cuda"], default="auto", help="(a GPU that works)"
    )
    parser.add_argument("--steady", action="store_true", help="then train each on, with the locality loss")
    parser.add_argument("--slurm", action="store_true", help="submit each run as a job")
    parser.add_argument("--max-updates", type=shared.positive, metavar="N", help="replaces the recipe's cap")


def act(options: argparse.Namespace) -> None:
    from paradox.sources.streams import Parallel, Side
    from paradox.training import grid, paper, recipes
    from paradox.training.own import OwnFiles

    train, valid = (
        Parallel(*map(Side, files)) if files else None for files in (options.files, options.valid_files)
    )
    if not train and (valid or options.language != "nl"):
        raise InputError("--valid-files and --language go with your own text. Give it with --files.")
    if options.steady and options.recipe != "desk":
        raise InputError("--steady goes with --recipe desk.")
    own = OwnFiles(train, valid, options.language) if train else None
    recipe = recipes.PAPER if options.recipe == "paper" else recipes.DESK
    recipe = dataclasses.replace(recipe, max_updates=options.max_updates or recipe.max_updates)
    whole_study = options.recipe == "paper" and not own
    sizes = options.train_size or (recipes.PAPER_TRAIN_SIZES if whole_study else ["full"])
    seeds = options.seed or (range(1, 6) if whole_study else [1])
    if whole_study and not options.max_updates:
        hours, disk = paper.cost(list(dict.fromkeys(sizes)), len(set(seeds)))[["gpu_hours", "disk_gb"]].sum()
        print(f"By a rough estimate, this takes {hours:,} GPU hours and {disk:,} GB.", file=sys.stderr)
    how = options.processes, options.slurm, options.device, options.steady
    print(grid.train_grid(options.out, recipe, sizes, seeds, own, *how))
