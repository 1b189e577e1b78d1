"""`paradox train`: the data, then a run for each size and seed, here or on Slurm, then the runs table."""

import dataclasses
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from paradox.errors import InputError, ToolError
from paradox.text import outputs
from paradox.text.files import read_json, write_table
from paradox.training import desk, paper, run
from paradox.training.own import OwnFiles
from paradox.training.recipes import DESK, STEADY, TRAIN_SIZES, Recipe, steadying

TABLES = ("runs.tsv", "checkpoints.tsv")
DESK_GIGABYTES, PAPER_GIGABYTES = 4, 32  # that a Slurm job asks for each process
SLURM_MINUTES = 24 * 60  # a job that reaches its limit goes back in the queue, and resumes
SLURM_REQUEUES = 100


def train_grid(
    out: Path,
    recipe: Recipe,
    sizes: Sequence[str],
    seeds: Sequence[int],
    own: OwnFiles | None = None,
    processes: int | None = None,
    slurm: bool = False,
    device: str = "auto",
    steady: bool = False,
) -> Path:
    """Train each size with each seed. Returns the runs table, which lists every finished run in `out`.

    With `steady`, each finished run is the start of another, with the locality loss.
    """
    run.require_fairseq()
    submitting = slurm and shutil.which("sbatch")
    if not submitting:  # a refusal must not wait for the corpus
        run.count_processes(recipe, processes, device)
    outputs.claim(out, TABLES)
    groups = [*sizes, *(size + STEADY for size in sizes if steady)]
    for folder in (out / f"{group}-seed{seed}" for group in groups for seed in seeds):
        is_used = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
        card = folder / "training.json"
        if is_used and not (card.is_file() and "data_sha256" in read_json(card, run.FORMAT)):
            raise InputError(
                f"{folder} exists and holds no training of ours. Move it, or choose another --out."
            )
    if not (out / "data").exists():
        print("Preparing the corpus and its subwords.", file=sys.stderr)
    folders = (paper if recipe.by_epoch else desk).prepare(out, recipe, list(dict.fromkeys(sizes)), own)
    if own:  # such a model has not seen the desk corpus, nor need it speak Dutch
        recipe = dataclasses.replace(recipe, name=f"{recipe.name}-own")
    jobs = [
        _Job(data.resolve(), recipe, seed, out.resolve() / f"{size}-seed{seed}", processes, device, steady)
        for size, data in folders.items()
        for seed in dict.fromkeys(seeds)
    ]
    if submitting:
        _submit(jobs, out / "slurm")
    else:
        if slurm:
            print("There is no sbatch here, so the runs take turns on this machine.", file=sys.stderr)
        for job in jobs:
            job()
    return out / "runs.tsv"


@dataclasses.dataclass(frozen=True)
class _Job:
    data: Path
    recipe: Recipe
    seed: int
    folder: Path
    processes: int | None
    device: str
    steady: bool

    def __call__(self) -> None:
        recipe = as_begun(self.folder, self.recipe)
        how: dict[str, Any] = {"processes": self.processes, "device": self.device}
        done = run.train(self.data, recipe, self.seed, self.folder, **how)
        if self.steady:
            folder = self.folder.with_name(self.folder.name.replace("-seed", f"{STEADY}-seed"))
            start = list(map(done.checkpoint, done.steps_to_export(recipe)))
            run.train(self.data, steadying(recipe), self.seed, folder, start=start, **how)
        write_runs_table(self.folder.parent)

    def checkpoint(self) -> Any:
        """What submitit queues when Slurm ends the job early."""
        from submitit.helpers import DelayedSubmission

        return DelayedSubmission(self)


def as_begun(folder: Path, recipe: Recipe) -> Recipe:
    """Return the recipe with which a desk run began, but for the cap, so that it keeps its settings."""
    is_desk = dataclasses.replace(recipe, name=DESK.name, max_updates=DESK.max_updates) == DESK
    if not (is_desk and (folder / "training.json").exists()):
        return recipe
    begun = Recipe.of(read_json(folder / "training.json", run.FORMAT))
    return dataclasses.replace(begun, max_updates=recipe.max_updates)


def _submit(jobs: list[_Job], logs: Path) -> None:
    """Submit the jobs to Slurm, and wait. Its own variables, such as SBATCH_PARTITION, override ours."""
    try:
        import submitit
    except ImportError:
        raise InputError("--slurm needs submitit. Run `make setup`, or `pip install submitit`.") from None
    count, has_gpus = jobs[0].processes or 1, "gpu" in subprocess.getoutput("sinfo --noheader --format=%G")
    executor = submitit.SlurmExecutor(logs, max_num_timeout=SLURM_REQUEUES)
    executor.update_parameters(job_name="paradox", time=SLURM_MINUTES, use_srun=True, ntasks_per_node=1)
    gigabytes = PAPER_GIGABYTES if jobs[0].recipe.by_epoch else DESK_GIGABYTES
    executor.update_parameters(mem=f"{count * gigabytes}G")
    if jobs[0].device == "cuda" or (has_gpus and jobs[0].device == "auto"):
        executor.update_parameters(gpus_per_node=count, cpus_per_task=4 * count)
    else:
        executor.update_parameters(cpus_per_task=count)
    try:
        submitted = [executor.submit(job) for job in jobs]
    except submitit.core.utils.FailedJobError as error:
        raise ToolError(f"Slurm refused a job: {str(error).strip().splitlines()[0]}") from None
    ids = ", ".join(each.job_id for each in submitted)
    print(f"Submitted the jobs {ids}, with logs in {logs}.", file=sys.stderr)
    print("They go on if you stop waiting.", file=sys.stderr)
    if failed := [job.folder.name for job, each in zip(jobs, submitted, strict=True) if each.exception()]:
        raise ToolError(f"{', '.join(failed)} failed: see {logs}. The same command resumes.")


def write_runs_table(out: Path) -> None:
    """Write runs.tsv, of each run's final model, and checkpoints.tsv, of its models along the way."""
    with FileLock(out / ".runs.lock"), outputs.writing(out, TABLES) as staging:
        for name, models in zip(TABLES, ("model", "steps/*"), strict=True):
            rows = []
            for size in (each + kind for each in TRAIN_SIZES for kind in ("", STEADY)):
                found = []
                for path in out.glob(f"{size}-seed*/{models}/training.json"):
                    card, folder = read_json(path, run.FORMAT), path.parent.relative_to(out)
                    found.append((f"ct2:{folder}", size, card["seed"], card["averaged_steps"][-1]))
                rows += sorted(found, key=lambda row: row[2:])
            write_table(staging / name, pd.DataFrame(rows, columns=["system", "group", "seed", "step"]))
