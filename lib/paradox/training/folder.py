"""The folder of one training, and what its files say about how far it has come."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from paradox.io.files import read_table, write_table
from paradox.training.recipes import Recipe

AVERAGED_SHARE = 0.2
# The checkpoints that are exported to follow a training: the first, the second and so on, dense early on.
_MILESTONES = (*range(1, 9), 10, 12, 15, 20, 25, 30, 40, 50, 60, *range(80, 1000, 20))
_CURVE = {"step": int, "seconds": float, "loss": float}


def patience_is_out(losses: Sequence[float], recipe: Recipe) -> bool:
    """Whether the recipe stops early, because its last validations brought no new best loss."""
    if recipe.schedule != "patience" or recipe.patience <= 0 or not losses:
        return False
    return len(losses) - 1 - losses.index(min(losses)) >= recipe.patience


@dataclass(frozen=True)
class RunFolder:
    """The paths in the folder of one training, and its progress."""

    path: Path

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints"

    @property
    def model(self) -> Path:
        return self.path / "model"

    @property
    def staging(self) -> Path:
        """Where the export is made, so that `model` is never half written."""
        return self.path / "model.part"

    @property
    def meeting_point(self) -> Path:
        """The file through which the processes of one training find each other."""
        return self.path / ".processes"

    def checkpoint(self, step: int) -> Path:
        """Return the path of fairseq's checkpoint at a validation."""
        return self.checkpoints / f"step-{step}.pt"

    def milestone(self, step: int) -> Path:
        """Return the folder of a checkpoint's export."""
        return self.path / "steps" / str(step)

    def milestones(self) -> list[int]:
        """Return the steps whose checkpoints are exported."""
        saved = self.saved_steps()
        return [step for place, step in enumerate(saved, 1) if place in (*_MILESTONES, len(saved))]

    def between(self, step: int) -> Path:
        """A checkpoint in the middle of a long epoch, which serves only to resume."""
        return self.checkpoints / f"between-{step}.pt"

    def newest(self) -> Path | None:
        """Return the checkpoint to resume from, if any."""
        saved = [*self.checkpoints.glob("step-*.pt"), *self.checkpoints.glob("between-*.pt")]
        return max(saved, key=lambda path: int(path.stem.partition("-")[2]), default=None)

    def tidy(self) -> None:
        """Remove what a later checkpoint has replaced, and what a kill left half written."""
        passing = {*self.checkpoints.glob("between-*.pt"), *self.checkpoints.glob("*.tmp")}
        for path in passing - {self.newest()}:
            path.unlink()

    def saved_steps(self) -> list[int]:
        """Return the validated steps that have a checkpoint."""
        return sorted(int(path.stem.removeprefix("step-")) for path in self.checkpoints.glob("step-*.pt"))

    def curve(self) -> pd.DataFrame:
        """Return each validation's `step seconds loss`. The loss is in bits per subword, unsmoothed."""
        path = self.path / "curve.tsv"
        curve = read_table(path, list(_CURVE)) if path.exists() else pd.DataFrame(columns=list(_CURVE))
        curve = curve.astype(_CURVE)
        # A kill can fall between writing a row and its checkpoint.
        return curve[curve["step"] <= self.updates()]

    def record(self, step: int, seconds: float, loss: float) -> None:
        """Add a validation to curve.tsv."""
        rows = [*self.curve().itertuples(index=False), (step, round(seconds, 1), loss)]
        write_table(self.path / "curve.tsv", pd.DataFrame(rows, columns=list(_CURVE)))

    def updates(self) -> int:
        """Count the updates up to the last validation."""
        return max(self.saved_steps(), default=0)

    def finished(self, recipe: Recipe) -> bool:
        """Whether the cap or patience has ended the training."""
        return self.updates() >= recipe.max_updates or patience_is_out(list(self.curve()["loss"]), recipe)

    def steps_to_average(self) -> list[int]:
        """Return the step with the best validation loss, and those of the last fifth of the way to it."""
        best = self.curve().set_index("step")["loss"].idxmin()
        return [step for step in self.saved_steps() if (1 - AVERAGED_SHARE) * best < step <= best]

    def steps_to_export(self, recipe: Recipe) -> list[int]:
        """Return the steps whose mean is the final model. The paper's recipe takes the best alone."""
        if recipe.last_averaged:
            return self.saved_steps()[-recipe.last_averaged :]
        return self.steps_to_average()[-1:] if recipe.by_epoch else self.steps_to_average()
