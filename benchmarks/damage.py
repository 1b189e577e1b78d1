"""Is damage that moves a rate warned of, and sound output not?

    python -m benchmarks.damage

Two desk models translate the generated suite, and two T5s' German and French is recorded. Each output is
judged as it is, and then several times with each kind of damage, placed at random. To drop a sentence, two
lines are joined into one, and tested as own pairs. Damage counts as caught if every rate that it moves by
more than 0.05 has a new warning or no value. The threshold is 95%, with no alarm on any sound run. That a
line is empty is a fact, and no alarm.

The real output is that of 15 systems for WMT24's general test set in Spanish and in Czech, and of two for
WinoMT in Dutch. Each two lines are an own pair, and a domain is a rate. No warning may be untrue.

Last, `carried.py` holds the rule `carried` against right translations and against planted faults.
"""

import dataclasses
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

import pandas as pd

from benchmarks import carried
from benchmarks.measuring import save
from paradox import Suite, findings, judge, load_suite, load_system, summarise
from paradox.findings import t5
from paradox.io import datasets
from paradox.languages import Language
from paradox.names import TESTS
from paradox.results.damage import EMPTY
from paradox.systems import cache

ROUNDS, MOVED = 4, 0.05
DESK_MODELS, T5_RUNS = ("desk-full", "desk-large"), list(itertools.product(t5.SIZES, t5.LANGUAGES))
DROPPED, GAP = "sentence dropped", "  "  # between two joined sentences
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
    starts = [words[: max(1, int(kept * len(words)))] for words in map(str.split, outputs)]
    return [" ".join(words).rstrip(",.") + "." for words in starts]


def _unknown(_: list[str], outputs: list[str], __: list[str], random: Random) -> list[str]:
    """Write a mark for each long word, as a model with a small vocabulary does for rare ones."""
    mark, letters = random.choice(["<unk>", "[UNK]", "⁇"]), random.randint(6, 10)
    return [re.sub(rf"\w{{{letters},}}", mark, output) for output in outputs]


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
    DROPPED: lambda _, outputs, __, random: [random.choice(each.split(GAP)) for each in outputs],
    "unknown words": _unknown,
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


def own_pairs(rows: Sequence[tuple[str, ...]], code: str) -> Suite:
    """Make a suite of (source, variant, condition), as a user's table would."""
    table = pd.DataFrame(rows, columns=["source", "variant", "condition"])
    table = table.replace({"([{}])": r"\1\1", "\t": " "}, regex=True)
    return dataclasses.replace(load_suite(table), language=Language(code))


def joined(suite: Suite, outputs: dict[str, str]) -> tuple[Suite, list[str]]:
    """Return the synonyms' pairs, each after another sentence of the suite, and their joined outputs."""
    pairs = suite.items.query("condition == 'sentence'")
    openings = itertools.cycle(suite.items.query("condition == 'np'")["source"])
    rows = []
    both: dict[str, str] = {}
    for opening, row in zip(openings, pairs.itertuples(), strict=False):
        rows.append((f"{opening} {row.source}", f"{opening} {row.variant}", "joined"))
        for sentence in (row.source, row.variant):
            both[f"{opening} {sentence}"] = outputs[opening] + GAP + outputs[sentence]
    own = own_pairs(rows, suite.language.code)
    return own, [both[line] for line in own.lines()]


def trials(
    suite: Suite, outputs: list[str], others: list[str], seed: str, kinds: Sequence[str]
) -> Iterator[tuple[str, bool, bool]]:
    """Yield (damage, whether it counts, whether it was warned of), first for the sound output."""
    english = suite.lines()
    items = judge(suite, dict(zip(english, outputs, strict=True)))
    sound = summarise(items)
    alarms = [part for text in set(items["warning"]) - {""} for part in text.split("; ")]
    yield "none", True, any(EMPTY not in alarm for alarm in alarms)
    for kind, turn in itertools.product(kinds, range(ROUNDS)):
        random, lines = Random(f"{seed} {kind} {turn}"), list(outputs)
        chosen = places(len(lines), random, scattered=kind != "shifted")
        parts = [[side[place] for place in chosen] for side in (english, outputs, others)]
        for place, text in zip(chosen, DAMAGES[kind](parts[0], parts[1], parts[2], random), strict=True):
            lines[place] = text
        found = summarise(judge(suite, dict(zip(english, lines, strict=True))))
        moved = ~((found["value"] - sound["value"]).abs() <= MOVED)
        warned = (found["warning"] != "") & (found["warning"] != sound["warning"])
        yield kind, bool(moved.any()), bool(warned[moved].all())


def outputs() -> Iterator[tuple[str, Suite, dict[str, str], dict[str, str]]]:
    """Yield each system's name, its suite, its translations, and translations into another language."""
    recorded = findings.read("t5-sizes").set_index("source")
    german, french = (recorded[f"t5-base, {each}"].to_dict() for each in t5.LANGUAGES.values())
    for name in DESK_MODELS:
        suite = t5.suite(*TESTS, language="nl")
        translations = cache.translate(load_system(name), suite.lines())
        yield name, suite, dict(zip(suite.lines(), translations, strict=True)), german
    for model, code in T5_RUNS:
        name, other = f"{model}, {t5.LANGUAGES[code]}", french if code == "de" else german
        yield name, t5.suite(*TESTS, language=code), recorded[name].to_dict(), other


def measure() -> pd.DataFrame:
    """Return, for each kind of damage and for all, the `files` in which it counts, and those `warned of`."""
    rows = []
    for name, suite, own, other in outputs():
        lines = suite.lines()
        foreign = [other.get(line) or line for line in lines]  # a few idioms are not in each language's suite
        kinds = [each for each in DAMAGES if each != DROPPED]
        found = list(trials(suite, [own[line] for line in lines], foreign, name, kinds))
        pairs, both = joined(suite, own)
        rows += [*found, *trials(pairs, both, both, name, [DROPPED])]
    table = pd.DataFrame(rows, columns=["damage", "files", "warned of"]).query("files")
    table = table.groupby("damage", sort=False).sum()
    table.loc["any"] = table.drop("none").sum()
    return table.assign(share=table["warned of"] / table["files"]).reset_index()


def real_outputs() -> Iterator[tuple[str, str, list[tuple[str, ...]]]]:
    """Yield (name, language, lines) for each system. A line is (domain, source, output)."""
    for code in ("es", "cs"):
        for system in datasets.published_systems(code):
            yield f"wmt24-{code}-output-{system}", code, carried.wmt24(code, system)
    for name in (f"winomt-{system}" for system in datasets.published_systems("nl")):
        yield name, "nl", [("winomt", *line.split(" ||| ")) for line in datasets.text_lines(name)]


def on_real_output() -> pd.DataFrame:
    """Count the rates that have a warning, and print those for a reader to judge."""
    rates = []
    for name, code, lines in real_outputs():
        pairs = list(zip(lines[::2], lines[1::2], strict=False))
        suite = own_pairs([(first[1], second[1], first[0]) for first, second in pairs], code)
        outputs: dict[str, str] = {}
        for item, (first, second) in zip(suite.items.itertuples(), pairs, strict=True):
            outputs |= {item.source: first[2], item.variant: second[2]}
        rates.append(summarise(judge(suite, outputs, system=name)))
    table = pd.concat(rates)
    print(warned := table.loc[table["warning"] != "", ["system", "condition", "warning"]].to_numpy())
    return pd.DataFrame([{"files of real output": len(rates), "rates": len(table), "warned of": len(warned)}])


def main() -> None:
    save("damage", measure())
    save("alarms", on_real_output())
    carried.main()


if __name__ == "__main__":
    main()
