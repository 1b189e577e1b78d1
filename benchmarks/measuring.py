"""Time a process, and keep a result as a Markdown table that a page of the book includes."""

import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

from paradox.cores import cores
from paradox.findings.__main__ import commit
from paradox.io.files import write_text
from paradox.site import PROJECT

FOLDER = PROJECT / "book/reference/measured"


def processor() -> str:
    """Name the CPU."""
    info = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", info.read_text()) if info.exists() else []
    return names[0] if names else platform.machine()


def measure(*arguments: object) -> tuple[float, float]:
    """Run Python. Returns the seconds, and the peak memory of its largest process in GB."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def save(name: str, table: pd.DataFrame) -> None:
    """Print and keep a table, with the machine and the commit. Its columns are named for a reader."""
    cells = table.astype(object).map(_cell).rename(columns=lambda text: text[0].upper() + text[1:])
    made = f"Recorded on {cores()} cores of {processor()}, at commit `{commit()}`."
    print(text := f"{cells.to_markdown(index=False, disable_numparse=True)}\n\n{made}\n")
    write_text(FOLDER / f"{name}.txt", text)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{float(f'{value:.3g}'):,g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
