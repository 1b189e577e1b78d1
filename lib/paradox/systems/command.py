"""A program that reads lines on standard input and writes as many."""

import subprocess

from paradox.errors import InputError, ToolError
from paradox.systems.system import Options, System
from paradox.text.files import split_lines
from paradox.text.secrets import blank, hide_secrets, secrets_in


def make(name: str, command: str, _: Options) -> System:
    """Make the system `cmd:command`. Its name and settings do not show a key that the command holds."""
    shown, secrets = (
        hide_secrets(name),
        [command[start:end].strip("\"'") for start, end in secrets_in(command)],
    )

    def translate(sentences: list[str]) -> list[str]:
        # The shell reads the user's command, so that pipes work. It never sees a sentence.
        text = "".join(sentence.replace("\n", " ") + "\n" for sentence in sentences)
        done = subprocess.run(command, shell=True, input=text.encode(), stdout=subprocess.PIPE, check=False)
        if done.returncode:
            raise ToolError(f"{shown} ended with status {done.returncode}. Try it in a shell on a few lines.")
        try:
            return [blank(line, secrets) for line in split_lines(done.stdout, f"The output of {shown}")]
        except InputError as error:
            raise ToolError(str(error).replace("Save the file as", "Make it write")) from None

    settings = {"kind": "cmd", "command": hide_secrets(command)}
    return System(shown, translate, settings, unhidden=[settings | {"command": command}, name])
