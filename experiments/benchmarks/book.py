"""How long does the quick book take to build, and how does its playground compare with the package?

    python -m experiments.benchmarks.book

The peer is the first release, which needs the git history. Each is built from a new copy of its commit,
with an empty cache, in this environment. The playground needs Chromium.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import pandas as pd
from playwright.sync_api import sync_playwright

import paradox
from experiments.benchmarks import speed_page
from experiments.benchmarks.machine import chromium, machine
from paradox.book import PROJECT
from paradox.book.measurement import MODEL

RELEASE, SENTENCES = "83ec573", 500
TIMED = """async (sentence) => {
  const start = performance.now();
  const translation = await paradox.translate(sentence);
  return [translation, (performance.now() - start) / 1000];
}"""


def processor_seconds() -> float:
    """Return the time that this process's finished children have computed, on all cores together."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(commit: str, folder: Path) -> dict[str, float]:
    """Build the quick book of `commit` into `folder/_build`."""
    archive = folder.with_suffix(".tar")
    subprocess.run(["git", "archive", "--output", archive, commit], cwd=PROJECT, check=True)
    shutil.unpack_archive(archive, folder)
    own = {"PYTHONPATH": str(folder / "lib"), "PARADOX_CACHE": str(folder / "cache")}
    command = [sys.executable, "-m", "paradox", "book", "--profile", "quick"]
    start, computed = time.perf_counter(), processor_seconds()
    subprocess.run(command, cwd=folder, env=os.environ | own, check=True)
    return {
        "chapters": len(list(folder.glob("notebooks/*.ipynb"))),
        "seconds": time.perf_counter() - start,
        "processor_seconds": processor_seconds() - computed,
    }


def playground(page_file: Path, count: int) -> pd.DataFrame:
    """Translate generated sentences one by one, in the page and in the package. Returns one row."""
    english = Random(1).sample(sorted(set(paradox.load_suite().lines())), count)
    system, expected = paradox.load_system(MODEL), []
    system.translate(["Start."])
    start = time.perf_counter()
    for sentence in english:
        expected += system.translate([sentence])
    package_seconds = time.perf_counter() - start
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium(), args=["--disable-background-networking"]
        )
        page = browser.new_page()
        page.goto(page_file.as_uri())
        page.wait_for_selector(".verdict")
        found = pd.DataFrame([page.evaluate(TIMED, each) for each in english], columns=["text", "seconds"])
    row = {
        "sentences": count,
        "same": (found["text"] == expected).mean(),
        "median": found["seconds"].median(),
        "longest": found["seconds"].max(),
        "ratio": found["seconds"].sum() / package_seconds,
    }
    return pd.DataFrame([row])


def main(scratch: Path) -> None:
    builds = pd.DataFrame([build(RELEASE, scratch / "release"), build("HEAD", scratch / "today")])
    page = playground(scratch / "today/_build/html/book/playground.html", SENTENCES)
    print(builds.to_string(index=False), page.to_string(index=False), sep="\n")
    speed_page.save("book", builds, machine() | {"release": RELEASE})
    speed_page.save("playground", page, machine())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
