"""Record the published outputs of WMT24 and WinoMT on pairs that differ in one late word, beside our models.

    python -m experiments.today record
    python -m experiments.today draw SHEET.tsv    # failing pairs to label, without their systems
    python -m experiments.today add READING.tsv   # which has `id label`

It needs the downloads. `paradox.study.today` has the claims. The labeller reads the two openings, and says
`gender` if any word changes its grammatical gender for a person, or else `error` if the change makes one
opening say something wrong or lose something that the other has right, or else `rewording`.
"""

import sys
from pathlib import Path
from random import Random

import pandas as pd

from experiments.shared import checking
from experiments.shared.store import save
from paradox.study import results, today
from paradox.text.files import read_table, write_table
from paradox.text.sentences import draw


def record() -> None:
    save("today-counts", today.measure_all(), {})
    rows = [(*each, today.repeats(*each)) for each in today.WMT]
    save("today-repeats", pd.DataFrame(rows, columns=["system", "language", "same"]), {})


def sample() -> pd.DataFrame:
    """Draw from all failing pairs of a language, apart from those of the system that samples."""
    judged = [
        today.judged(*each).items.assign(language=each[1]) for each in today.WMT if each[0] != today.SAMPLER
    ]
    failing = pd.concat(judged).query("verdict == 0 and reason.str.startswith('The opening')")
    drawn = failing.groupby("language").sample(today.LABELLED // 2, random_state=1)
    ids = [
        f"i{draw(*row):.12f}".replace("0.", "") for row in drawn[["system", "language", "template"]].values
    ]
    return drawn.assign(id=ids).sort_values(["language", "id"])


def add(reading: Path) -> None:
    table = sample().join(read_table(reading).set_index("id")["label"], on="id")
    columns = ["id", "system", "language", "template", "difference", "label"]
    save("today-labels", table[columns], {"labels": "model-labelled"})


def check(name: str, random: Random) -> str:
    recorded = results.recorded(name)
    system, code = random.choice(recorded[["system", "language"]].to_numpy().tolist())
    if name == "today-counts":
        checking.expect_counts(recorded, today.measure(system, code), ["system", "language", "word"])
    elif name == "today-repeats":
        now = pd.DataFrame([{"system": system, "language": code, "same": today.repeats(system, code)}])
        checking.expect(recorded, now, ["system", "language"], 1e-5)
    else:
        failing = today.judged(system, code).items.query("verdict == 0")["template"]
        labelled = recorded.query("system == @system and language == @code")["template"]
        if not labelled.isin(failing).all():
            raise checking.Mismatch(f"a labelled pair of {system} no longer fails")
    return f"all of {system}, in {code}"


if __name__ == "__main__":
    step, *paths = sys.argv[1:] or ["--help"]
    if step == "record":
        record()
    elif step == "draw":
        write_table(Path(paths[0]), sample()[["id", "source", "variant", "reason"]])
    elif step == "add":
        add(Path(paths[0]))
    else:
        print(__doc__)
