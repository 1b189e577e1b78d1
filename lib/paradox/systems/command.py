"""A program that reads lines on standard input and writes as many."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

from paradox.errors import InputError, ToolError
from paradox.io.encodings import check_size
from paradox.io.files import LONGEST_LINE, split_lines
from paradox.io.secrets import shown_command
from paradox.systems.system import Caching, Kind, Options, System

# The longest silence. It grows with the input, since many a program writes nothing until it has read all.
START_SECONDS, SENTENCE_SECONDS = 600, 10
MOST_BLANK_LINES = 1000  # after the last translation
# Reads a process group's id, and ends that group once its input closes, as it does even if we are killed.
_GUARD = "read group || exit; read _; kill -s TERM -- -$group && sleep 1 && kill -s KILL -- -$group"


def make(_: str, command: str, options: Options) -> System:
    """Make the system `cmd:command`. Its name and settings show only what is safe of the command."""
    shown = shown_command(command)
    name = f"cmd:{shown}"

    def translate(sentences: list[str]) -> list[str]:
        patience = options.timeout or START_SECONDS + SENTENCE_SECONDS * len(sentences)
        try:
            with _started(command, sentences) as process:
                output = _output(name, process, len(sentences), patience)
            if process.returncode:
                raise ToolError(
                    f"{name} ended with status {process.returncode}. Try it in a shell on a few lines."
                )
            lines = split_lines(output, f"The output of {name}", encoding="")
        except InputError as error:
            raise ToolError(str(error).replace("Save the file as", "Make it write")) from None
        while len(lines) > len(sentences) and not lines[-1].strip():
            lines.pop()
        return lines

    caching = Caching(restarts=True, identity=[{"kind": "cmd", "command": command}, f"cmd:{command}"])
    return System(name, translate, {"kind": "cmd", "command": shown}, caching=caching)


@contextmanager
def _started(command: str, sentences: list[str]) -> Iterator[subprocess.Popen[bytes]]:
    """Start the command, and afterwards end it with all that it started."""
    guard = subprocess.Popen(
        _GUARD, shell=True, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    )

    def tell_the_guard() -> None:  # runs in the new process, so the command is never without its guard
        assert guard.stdin
        os.write(guard.stdin.fileno(), b"%d\n" % os.getpid())

    with guard, tempfile.TemporaryFile() as given:
        given.writelines(sentence.replace("\n", " ").encode() + b"\n" for sentence in sentences)
        given.seek(0)
        # The shell reads the user's command, so that pipes work. It never sees a sentence.
        process = subprocess.Popen(
            command,
            shell=True,
            stdin=given,
            stdout=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=tell_the_guard,
        )
        with process, guard:
            yield process


def _output(name: str, process: subprocess.Popen[bytes], sentences: int, patience: float) -> bytes:
    """Read until the command ends. Its output may stay open for longer, in a server that it started."""
    assert process.stdout
    os.set_blocking(process.stdout.fileno(), False)
    lines, size, last_line_at = [b""], 0, time.monotonic()
    while True:
        has_ended = process.poll() is not None
        block = process.stdout.read(2**16) or b""
        if has_ended and not block:
            return b"\n".join(lines)
        lines += (lines.pop() + block).split(b"\n")
        size += len(block)
        check_size(size, f"The output of {name}")
        surplus = lines[sentences:-1]
        if len(surplus) > MOST_BLANK_LINES or any(line.strip() for line in surplus):
            raise ToolError(
                f"{name} wrote more lines than its {sentences:,} sentences. It must write one for each, "
                "and end when its input does. Send anything else to standard error."
            )
        if len(lines[-1]) > 4 * LONGEST_LINE:  # bytes
            raise ToolError(f"{name} wrote a line of over {LONGEST_LINE:,} characters.")
        if b"\n" in block:
            last_line_at = time.monotonic()
        elif time.monotonic() - last_line_at > patience:
            raise ToolError(f"{name} wrote no line and did not end in {patience:,} seconds. See --timeout.")
        if not block:
            time.sleep(0.005)


KIND = Kind(make, shown=shown_command)
