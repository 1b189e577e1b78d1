"""Execute chapters with papermill. A kernel runs one after another, so only the first waits for imports."""

import hashlib
import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient.exceptions import DeadKernelError
from papermill.translators import PythonTranslator, translate_parameters

from paradox import InputError, ToolError
from paradox.cores import cores
from paradox.io.encodings import as_utf8
from paradox.io.files import make_folder, write_text
from paradox.systems import shown

_ARGUMENTS = [
    "--InteractiveShell.cache_size=0",  # or forgetting a chapter would sweep all memory
    "--IPKernelApp.log_level=CRITICAL",  # on a busy machine, it logs the signal that ends it as an error
    "--IPKernelApp.exec_lines=__import__('gc').set_threshold(200_000)",  # figures are many small objects
]


class Kernel(AsyncKernelManager):
    """Papermill starts it for the first chapter, and leaves it running."""

    def client(self, **settings: Any) -> Any:
        """Connect a chapter."""
        self.connected = super().client(**settings)
        return self.connected

    def forget(self) -> None:
        """Remove the last chapter's names and history, and disconnect it."""
        run_sync(self.connected.execute_interactive)("get_ipython().reset()", silent=True)
        self.connected.stop_channels()


@contextmanager
def new_kernel() -> Iterator[Kernel]:
    """Yield a kernel, and afterwards end it."""
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # this environment's python3 kernel, not the user's
    with tempfile.TemporaryDirectory() as private:
        # Private socket files, where there are such, in place of the kernel's unencrypted ports.
        kernel = Kernel(transport="ipc", ip=f"{private}/kernel") if os.name == "posix" else Kernel()
        try:
            yield kernel
        finally:
            if kernel.has_kernel:
                run_sync(kernel.shutdown_kernel)()


@contextmanager
def started(notebooks: Sequence[Path], at_once: int, chapters: Path, *settings: Any) -> Iterator[Iterator]:
    """Run the notebooks in so many kernels. Going through what it yields waits for them, or for a failure."""
    waiting, kernels = iter(notebooks), []

    def take_turns(_: int) -> None:
        with new_kernel() as kernel:
            kernels.append(kernel)
            for notebook in waiting:
                execute(kernel, notebook, chapters / notebook.name, *settings)
            if kernel.has_kernel:  # It holds nothing to save, and a normal shutdown takes seconds.
                run_sync(kernel.shutdown_kernel)(now=True)

    if at_once > 1:
        os.environ.setdefault("OMP_NUM_THREADS", str(cores() // at_once))
    with ThreadPool(at_once) as pool:  # whose threads Ctrl-C does not wait for
        try:
            yield pool.imap_unordered(take_turns, range(at_once))
        finally:
            list(waiting)  # so that none starts any more
            for kernel in kernels:
                if kernel.has_kernel:
                    run_sync(kernel.signal_kernel)(signal.SIGTERM)


def execute(
    kernel: Kernel,
    notebook: Path,
    executed: Path,
    given: dict[str, Any],
    package: str = "",
    inputs: str | None = None,
    folder: Path | None = None,
) -> None:
    """Run a chapter with those of the `given` parameters that it takes and that are not empty.

    It is not run again if it last ran with the same `package` and, where it takes systems, the same `inputs`.
    A new kernel starts in `folder`, if one is given.
    """

    def report(outcome: str) -> None:
        print(f"{notebook.stem} ... {outcome}\n", end="", file=sys.stderr, flush=True)  # in one write

    make_folder(executed.parent)
    source = nbformat.reads(as_utf8(notebook.read_bytes(), notebook).decode(), 4)
    source.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    taken = parameters_of(source)
    parameters = {name: value for name, value in given.items() if name in taken and value}
    inputs = inputs if taken.keys() & {"systems", "runs"} else ""
    key = hashlib.sha256(repr([notebook.read_bytes(), parameters, package, inputs]).encode()).hexdigest()
    if package and inputs is not None and executed.is_file() and key.encode() in executed.read_bytes():
        report("unchanged")
        return
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as private:
        raw = f"{private}/{notebook.name}"  # its parameters may hold a key
        try:
            papermill.execute_notebook(
                source,
                raw,
                parameters,
                request_save_on_cell_execute=False,
                progress_bar=False,
                km=kernel,
                resources={"metadata": {"path": folder}},
                extra_arguments=list(_ARGUMENTS),
            )
        except papermill.PapermillExecutionError as error:
            _keep(nbformat.read(raw, 4), executed, "")
            report("failed")
            kind = InputError if error.ename == InputError.__name__ else ToolError
            raise kind(f"{executed}, cell [{error.exec_count}]: {error.ename}: {error.evalue}") from None
        except DeadKernelError:
            report("failed")
            raise ToolError(f"The kernel died in {notebook.name}. It may have run out of memory.") from None
        _keep(nbformat.read(raw, 4), executed, key)
    kernel.forget()
    report(f"{time.monotonic() - start:.0f} s")


def parameters_of(notebook: Any) -> dict[str, Any]:
    """Return the parameters that a notebook declares, by name, each with its `default` and its `help`."""
    cells = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    return {each.name: each for cell in cells[:1] for each in PythonTranslator.inspect(cell)}


def _keep(notebook: Any, path: Path, key: str) -> None:
    """Write an executed notebook without papermill's paths, and without any secret in its systems."""
    parameters = dict(notebook.metadata["papermill"]["parameters"])
    if "systems" in parameters:
        parameters["systems"] = list(map(shown, parameters["systems"]))
    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", []):
            cell.source = translate_parameters("python3", "python", parameters)
    notebook.metadata["papermill"], notebook.metadata["paradox"] = (
        {"parameters": parameters},
        {"made_from": key},
    )
    write_text(path, nbformat.writes(notebook))
