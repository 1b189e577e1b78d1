"""The folder of one training, and what its files say about how far it has come."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from paradox.text.files import read_table, write_table
from paradox.training.recipes import Recipe

AVERAGED_SHARE = 0.2
_CURVE = {"step": int, "seconds": float, "loss": float}


@dataclass(frozen=True)
class RunFolder:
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

    def checkpoint(self, step: int) -> Path:
        return self.checkpoints / f"step-{step}.pt"

    def saved_steps(self) -> list[int]:
        return sorted(int(path.stem.removeprefix("step-")) for path in self.checkpoints.glob("step-*.pt"))

    def curve(self) -> pd.DataFrame:
        """A row a validation: `step seconds loss`, the loss in bits a subword, without label smoothing."""
        path = self.path / "curve.tsv"
        curve = read_table(path, list(_CURVE)) if path.exists() else pd.DataFrame(columns=list(_CURVE))
        curve = curve.astype(_CURVE)
        # A kill can fall between writing a row and its checkpoint.
        return curve[curve["step"] <= max(self.saved_steps(), default=0)]

    def record(self, step: int, seconds: float, loss: float) -> None:
        rows = [*self.curve().itertuples(index=False), (step, round(seconds, 1), loss)]
        write_table(self.path / "curve.tsv", pd.DataFrame(rows, columns=list(_CURVE)))

    def out_of_patience(self, recipe: Recipe, *newer: float) -> bool:
        losses = [*self.curve()["loss"], *newer]
        return bool(losses) and len(losses) - 1 - losses.index(min(losses)) >= recipe.patience

    def finished(self, recipe: Recipe) -> bool:
        return max(self.saved_steps(), default=0) >= recipe.max_updates or self.out_of_patience(recipe)

    def steps_to_average(self) -> list[int]:
        """The checkpoint with the best validation loss, and those of the last fifth of the way to it."""
        best = self.curve().set_index("step")["loss"].idxmin()
        return [step for step in self.saved_steps() if (1 - AVERAGED_SHARE) * best < step <= best]
