"""`paradox train`: the data, then a run for each size and seed, here or on Slurm, then the runs table."""

import dataclasses
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from paradox.errors import InputError, ToolError
from paradox.io import outputs
from paradox.io.files import write_table
from paradox.systems.checkpoint import require_fairseq
from paradox.systems.model import read_card
from paradox.training import desk, paper, run
from paradox.training.folder import RunFolder
from paradox.training.own import OwnFiles
from paradox.training.recipes import STEADY, TRAIN_SIZES, Recipe
from paradox.training.settings import changed, label

TABLES = ("runs.tsv", "checkpoints.tsv")
DESK_GIGABYTES, PAPER_GIGABYTES = 4, 32  # that a Slurm job asks for each process
SLURM_MINUTES = 24 * 60  # a job that reaches its limit goes back in the queue, and resumes
SLURM_REQUEUES = 100
# The name of a run's folder.
_RUN = re.compile(rf"(?P<group>(?P<size>{'|'.join(TRAIN_SIZES)})(\+.*|{STEADY})?)-seed\d+")


def train_grid(
    out: Path,
    recipe: Recipe,
    sizes: Sequence[str],
    seeds: Sequence[int],
    own: OwnFiles | None = None,
    settings: Mapping[str, Any] | None = None,
    *,
    processes: int | None = None,
    slurm: bool = False,
    device: str = "auto",
    progress: bool = True,
) -> Path:
    """Train each size with each seed. Returns the runs table, which lists every finished run in `out`.

    The `settings` change the recipe. All that can be refused is refused before the corpus is prepared.
    """
    settings = settings or {}
    changes, of_data = label(recipe, settings), label(recipe, {"subwords": settings.get("subwords")})
    recipe = changed(recipe, settings)
    require_fairseq("Training")
    if recipe.fairseq_options:
        from paradox.training.worker import accepted  # which imports fairseq

        recipe = accepted(recipe)
    submitting = slurm and shutil.which("sbatch")
    if not submitting:
        run.count_processes(recipe, processes, device)
    outputs.claim(out, TABLES)
    run_folders = {}
    for size in sizes:
        group = _group(out, size + changes, recipe)
        for seed in seeds:
            run_folders[size, seed] = folder = out / f"{group}-seed{seed}"
            _require_ours(folder)

    data = out / f"data{of_data}"
    if progress and not data.exists():
        print("Preparing the corpus and its subwords.", file=sys.stderr)
    folders = (paper if recipe.by_epoch else desk).prepare(data, recipe, list(sizes), own)
    if own:  # such a model has not seen the desk corpus, nor need it speak Dutch
        recipe = dataclasses.replace(recipe, name=f"{recipe.name}-own")
    jobs = [
        _Job(folders[size].resolve(), recipe, seed, out.resolve() / folder.name, progress, processes, device)
        for (size, seed), folder in run_folders.items()
    ]
    if submitting:
        _submit(jobs, out / "slurm")
    else:
        if slurm:
            print("There is no sbatch here, so the runs take turns on this machine.", file=sys.stderr)
        for job in jobs:
            job()
    return out / "runs.tsv"


def _group(out: Path, name: str, recipe: Recipe) -> str:
    """Return `name`, unless its runs have passed this recipe's cap. They cannot go back to it."""
    if any(RunFolder(path).updates() > recipe.max_updates for path in out.glob(f"{name}-seed*")):
        return f"{name}+max_updates={recipe.max_updates}"
    return name


def _require_ours(folder: Path) -> None:
    is_used = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    if is_used and "data_sha256" not in read_card(folder):
        raise InputError(f"{folder} exists and holds no training of ours. Move it, or choose another --out.")


@dataclasses.dataclass(frozen=True)
class _Job:
    data: Path
    recipe: Recipe
    seed: int
    folder: Path
    progress: bool
    processes: int | None
    device: str

    def __call__(self) -> None:
        recipe = as_begun(self.folder, self.recipe)
        run.train(self.data, recipe, self.seed, self.folder, self.progress, self.processes, self.device)
        write_runs_table(self.folder.parent)

    def checkpoint(self) -> Any:
        """What submitit queues when Slurm ends the job early."""
        from submitit.helpers import DelayedSubmission

        return DelayedSubmission(self)


def as_begun(folder: Path, recipe: Recipe) -> Recipe:
    """Return the recipe with which a run began, but for the cap. A later release may have changed it."""
    card = read_card(folder)
    return dataclasses.replace(Recipe.of(card), max_updates=recipe.max_updates) if card else recipe


def _submit(jobs: list[_Job], logs: Path) -> None:
    """Submit the jobs to Slurm, and wait. Its own variables, such as SBATCH_PARTITION, override ours."""
    try:
        import submitit
    except ImportError:
        raise InputError("--slurm needs submitit. Run `pip install submitit`.") from None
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
            for path in out.glob(f"*/{models}/training.json"):
                folder = path.parent.relative_to(out)
                if named := _RUN.fullmatch(folder.parts[0]):
                    card = read_card(path.parent)
                    kind = "ct2" if (path.parent / "model.bin").exists() else "fairseq"
                    row = (f"{kind}:{folder}", named["group"], card["seed"], card["averaged_steps"][-1])
                    rows.append((TRAIN_SIZES.index(named["size"]), *row))
            table = pd.DataFrame(rows, columns=["size", "system", "group", "seed", "step"])
            write_table(
                staging / name, table.sort_values(["size", "group", "seed", "step"]).drop(columns="size")
            )
