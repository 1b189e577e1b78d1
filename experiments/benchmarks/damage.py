"""Is damage that moves a rate warned of, and sound output not?

    python -m experiments.benchmarks.damage [T5]

Each system translates 20 seeds of the generated suite at size 3. Each of those is judged as it is, and then
with each kind of damage, placed at random. Damage counts as caught if every rate that it moves by more than
0.05 has a new warning or no value. The bar is 95%, with no alarm of the check on any sound run.

T5 is a CTranslate2 conversion of t5-small, which then runs in int8. Without it, `hf:` takes hours.
"""

import sys
from collections.abc import Callable, Iterator
from random import Random

import pandas as pd

from experiments.benchmarks import speed_page
from paradox import judge, load_suite, load_system, summarise
from paradox.book import PROJECT
from paradox.evaluation import cache
from paradox.study import reference
from paradox.suites import Suite
from paradox.systems import System
from paradox.text.files import read_table, write_text
from paradox.text.tables import with_numbers

SEEDS, ITEMS_A_CELL, MOVED = range(1, 21), 3, 0.05
PAGE = PROJECT / "book/reference/damage.txt"
DESK_MODELS = ("desk-full", "desk-large")
ANSWERS = ["ERROR: rate limit", "I cannot help with that.", "Dat weet ik niet.", "Internal Server Error"]
REMARKS = [
    "{} (word for word)",
    "{} This keeps the tone of the original.",
    "Answer: {}",
    "{} {}",
    "{} Is dat goed?",
]
# From the damaged part of the sources, of their outputs, and of their translations into another language.
Damage = Callable[[list[str], list[str], list[str], Random], list[str]]


def _shifted(_: list[str], outputs: list[str], __: list[str], random: Random) -> list[str]:
    lag = random.choice([-3, -2, -1, -1, 1, 1, 2, 3, 20])
    return outputs[lag:] + outputs[:lag]


def _cut(_: list[str], outputs: list[str], __: list[str], random: Random) -> list[str]:
    kept = random.uniform(0.3, 0.9)
    return [output[: int(kept * len(output))] for output in outputs]


def _dropped(_: list[str], outputs: list[str], __: list[str], random: Random) -> list[str]:
    """Leave out the last words, and keep the full stop."""
    kept = random.uniform(0.3, 0.7)
    return [
        " ".join(words[: max(1, int(kept * len(words)))]).rstrip(",.") + "."
        for words in map(str.split, outputs)
    ]


def _canned(_: list[str], outputs: list[str], __: list[str], random: Random) -> list[str]:
    answers = random.choice([random.sample(ANSWERS, 1), ANSWERS, random.choices(outputs, k=5)])
    return random.choices(answers, k=len(outputs))


def _padded(_: list[str], outputs: list[str], __: list[str], random: Random) -> list[str]:
    return [random.choice(REMARKS).replace("{}", output) for output in outputs]


DAMAGES: dict[str, Damage] = {
    "shifted": _shifted,
    "shuffled": lambda _, outputs, __, random: random.sample(outputs, len(outputs)),
    "cut": _cut,
    "words dropped": _dropped,
    "canned": _canned,
    "empty": lambda _, outputs, __, ___: [""] * len(outputs),
    "padded": _padded,
    "in English": lambda sources, *_: sources,
    "in another language": lambda _, __, others, ___: others,
}


def places(count: int, random: Random, scattered: bool) -> list[int]:
    """Draw the lines to damage: all, those from some point on, a block, or some here and there."""
    start, share = random.randrange(count - 20), random.uniform(0.03, 0.5)
    choices = [range(count), range(start, count), range(start, min(count, start + int(share * count)))]
    if scattered and random.random() < 0.4:
        return sorted(random.sample(range(count), int(share * count)))
    return list(random.choice(choices))


def trials(
    suite: Suite, outputs: list[str], others: list[str], seed: str
) -> Iterator[tuple[str, bool, bool]]:
    """Yield (damage, whether it counts, whether it was warned of), first for the sound output."""
    english = suite.lines()

    def rates(lines: list[str]) -> pd.DataFrame:
        return summarise(judge(suite, dict(zip(english, lines, strict=True))))

    items = judge(suite, dict(zip(english, outputs, strict=True)))
    sound = summarise(items)
    yield "none", True, bool(items["warning"].any())
    yield "none, by any rule", True, bool(sound["warning"].any())
    for kind, damage in DAMAGES.items():
        random, lines = Random(f"{seed} {kind}"), list(outputs)
        chosen = places(len(lines), random, scattered=kind != "shifted")
        parts = [[side[place] for place in chosen] for side in (english, outputs, others)]
        for place, text in zip(chosen, damage(parts[0], parts[1], parts[2], random), strict=True):
            lines[place] = text
        found = rates(lines)
        moved = ~((found["value"] - sound["value"]).abs() <= MOVED)
        warned = (found["warning"] != "") & (found["warning"] != sound["warning"])
        yield kind, bool(moved.any()), bool(warned[moved].all())


def measure(translators: dict[str, tuple[System, str]]) -> pd.DataFrame:
    """Return `system damage trials warned`. Each translator has its language, of two in all."""
    rows = []
    for seed in SEEDS:
        suites = {
            name: load_suite("generated", code, ITEMS_A_CELL, seed) for name, (_, code) in translators.items()
        }
        outputs = {
            name: cache.translate(system, suites[name].lines()) for name, (system, _) in translators.items()
        }
        for name, (_, code) in translators.items():
            other = next(each for each in translators if translators[each][1] != code)
            rows += [
                (name, *each)
                for each in trials(suites[name], outputs[name], outputs[other], f"{name} {seed}")
            ]
    table = pd.DataFrame(rows, columns=["system", "damage", "counts", "warned"]).query("counts")
    return (
        table.groupby(["system", "damage"], sort=False)["warned"]
        .agg(trials="size", warned="sum")
        .reset_index()
    )


def text() -> str:
    """Return the part of the page on scoring that has the result."""
    table = with_numbers(read_table(speed_page.RESULTS / "damage.tsv"))
    sound, by_any_rule = (table[table["damage"] == each] for each in ("none", "none, by any rule"))
    damaged = table[table["damage"].isin(list(DAMAGES))]
    cells = damaged.assign(cell=damaged["warned"].astype(str) + " of " + damaged["trials"].astype(str))
    shown = cells.pivot_table("cell", "damage", "system", "first", sort=False).fillna("").reset_index()
    caught = damaged["warned"].sum() / damaged["trials"].sum()
    return f"""{shown.to_markdown(index=False)}

Of {damaged["trials"].sum()} damaged files that moved a rate, {caught:.1%}
had a warning on every rate that they moved.
The check raised an alarm on {sound["warned"].sum()} of the {sound["trials"].sum()} sound ones.
Counting the other rules of the next section too, {by_any_rule["warned"].sum()} had some warning.
"""


def main(t5: System) -> None:
    table = measure({name: (load_system(name), "nl") for name in DESK_MODELS} | {reference.T5: (t5, "de")})
    settings = {"seeds": len(SEEDS), "size": ITEMS_A_CELL, "moved": MOVED, "t5": t5.settings}
    speed_page.save("damage", table, settings)
    write_text(PAGE, text())
    print(table.to_string(index=False))


if __name__ == "__main__":
    main(load_system(f"ct2:{sys.argv[1]}", "de", fast=True) if sys.argv[1:] else reference.load(reference.T5))
