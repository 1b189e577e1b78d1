"""How long does each command, public function and chapter take, on a small input and on a large one?

    python -m benchmarks.timing

A large input is ten times the usual size. Each case has one core and an empty cache, and as many run at once
as there are cores. Commands and chapters are timed from start to end, and functions without their imports.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import pandas as pd

from benchmarks.measuring import save
from paradox.site import PROJECT
from paradox.suites.corpus.reading import EXAMPLES

# Each group runs in order in one folder. {n} is 1 for the small input, and 100 for the large one.
COMMANDS = [
    {
        "export": "export --size {n} --out suite",
        "score": "score suite dutch.txt --out scores",
        "compare": "compare scores scores --out compared",
        "annotate sample": "annotate sample scores --systematicity {n}0 --substitutivity {n}0 --out pairs",
        "annotate collect": "annotate collect pairs labels.csv --name Anna",
    },
    {"run": "run --system desk-large --tests systematicity --size {n} --out run"},
    {"translate": "translate --system desk-large < english.txt"},
    {"suite": "suite --corpus trees.txt --out corpus"},
    {"train": "train --recipe toy --schedule linear --max-updates {updates} --out runs"},
]
OF_ONE_SIZE = {
    "book": "book --out book",
    "forms": "forms --system desk-large --out words.tsv",
    "handout": "handout --out class",
    "grade": "grade handed-in --out grades",
}
UNSIZED = ("02", "11", "12")  # chapters whose size counts only with a recipe, a runs table or a download
BEFORE = {  # what writes a command's input
    "score": "write_lines(Path('dutch.txt'), stand_in(read_lines(Path('suite/source.txt'))))",
    "annotate collect": "pd.read_csv('pairs/sheet.csv').assign(labels='rephrasing').to_csv('labels.csv')",
    "grade": "Path('handed-in').mkdir(); Path('class/11_verdict.ipynb').rename('handed-in/Anna.ipynb')",
    "translate": "write_lines(Path('english.txt'), paradox.load_suite(size={n}).lines()[: 50 * {n}])",
    "suite": f"write_lines(Path('trees.txt'), read_lines(Path({str(EXAMPLES)!r})) * 10 * {{n}})",
}
FUNCTIONS = {
    "load_suite": "suite = paradox.load_suite(size={n})",
    "load_system": "paradox.load_system('desk-large').translate(['Go.'])",
    "judge": "items = paradox.judge(suite, dict(zip(suite.lines(), stand_in(suite.lines()))))",
    "summarise": "paradox.summarise(items)",
    "compare": "paradox.compare(items, items.assign(system='other'))",
    "evaluate": "result = paradox.evaluate(stand_in, size={n})",
    "Evaluation.plot": "result.plot().savefig('rates.png')",
    "Evaluation.write": "result.write('out')",
    "encode": "texts = suite.lines()[: 100 * {n}]; vectors = paradox.encode('desk-large', texts)",
    "fit_tpdn": "paradox.fit_tpdn([text.split() for text in texts], vectors, 'ltr')",
    "tre": "paradox.tre([tuple(text.split()[1:3]) for text in texts], vectors)",
    "train": "paradox.train('runs', recipe='toy', max_updates=3 * {n}, progress=False)",
}
SET_UP = """import time, pandas as pd, paradox
from pathlib import Path
from paradox.io.files import read_lines, write_lines
from benchmarks import scoring
def stand_in(lines): return [scoring.stand_in(*each) for each in enumerate(lines)]
"""
Job = tuple[str, str, dict[str, str]]  # its kind, its input, and a shell command for each name


def jobs(size: str, n: int) -> list[Job]:
    """Return the jobs for the `small` or the `large` input."""
    python, found = shlex.quote(sys.executable), list[Job]()
    for group in COMMANDS + ([OF_ONE_SIZE] if size == "small" else []):
        lines = {
            name: f"{python} -m paradox {line.format(n=n, updates=30 * n)}" for name, line in group.items()
        }
        found.append(("command", size, lines))
    for path in sorted(PROJECT.glob("notebooks/*.ipynb")):
        usual = [int(each) for each in re.findall(r'"size = (\d+)', path.read_text(encoding="utf-8"))]
        if size == "small" or (usual and path.name[:2] not in UNSIZED):
            option = f"-p size {1 if size == 'small' else 10 * usual[0]}" if usual else ""
            command = f"{python} -m papermill {shlex.quote(str(path))} out.ipynb {option}"
            found.append(("chapter", size, {path.stem: command}))
    return [*found, ("function", size, {name: code.format(n=n) for name, code in FUNCTIONS.items()})]


def timed(job: Job, n: int, free_cores: Queue[int]) -> list[tuple[str, str, str, float]]:
    """Run one job in a program of its own. Returns `kind name input seconds` for each of its names."""
    kind, size, steps = job
    program = f"import os, subprocess\nos.sched_setaffinity(0, [{(core := free_cores.get())}])\n{SET_UP}"
    if kind == "function":
        program += "[getattr(paradox, name) for name in paradox.__all__]\n"
    for name, step in steps.items():
        if kind == "command":
            program += BEFORE.get(name, "").format(n=n) + "\n"
        if kind != "function":
            step = f"subprocess.run({step!r}, shell=True, check=True, stdout=subprocess.DEVNULL)"
        program += f"start = time.perf_counter()\n{step}\nprint(time.perf_counter() - start)\n"
    with tempfile.TemporaryDirectory() as folder:
        own = os.environ | {"PARADOX_CACHE": folder, "OMP_NUM_THREADS": "1", "PYTHONPATH": str(PROJECT)}
        done = subprocess.run(
            [sys.executable, "-c", program], cwd=folder, env=own, capture_output=True, text=True
        )
    free_cores.put(core)
    if done.returncode:
        sys.exit(f"{', '.join(steps)} failed on the {size} input:\n{done.stderr[-2000:]}")
    return [
        (kind, f"`{name}`", size, float(line)) for name, line in zip(steps, done.stdout.split(), strict=True)
    ]


def main() -> None:
    free_cores = Queue[int]()
    for core in os.sched_getaffinity(0):
        free_cores.put(core)
    with ThreadPoolExecutor(free_cores.qsize()) as pool:
        sizes = {"small": 1, "large": 100}
        running = [
            pool.submit(timed, job, n, free_cores) for size, n in sizes.items() for job in jobs(size, n)
        ]
        table = pd.DataFrame(
            [row for each in running for row in each.result()], columns=["kind", "name", "input", "seconds"]
        )
    wide = table.pivot_table("seconds", ["kind", "name"], "input", sort=False)
    save("timing", wide.rename(columns="{} input, seconds".format).reset_index())


if __name__ == "__main__":
    main()
