"""What may be shown of a command, and of a server's message. Nothing is judged by how secret it looks."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Iterable

HIDDEN = "[hidden]"
_STRETCH = 6  # characters in a row that give a part of a key away


def shown_command(command: str) -> str:
    """Return the program, the arguments that are files or folders, and a hash in place of any others."""
    try:
        words = shlex.split(command)
    except ValueError:  # a quotation mark that never closes
        words = [command]
    program = next(filter(shutil.which, words), None)
    safe = [word for word in words if word == program or os.path.exists(word)]  # noqa: PTH110, for any length
    if safe == words:
        return command
    # A slow hash, so that a weak password cannot be found by trying many.
    digest = hashlib.pbkdf2_hmac("sha256", os.fsencode(command), b"paradox", 20_000).hex()
    return f"{shlex.join(safe)} #{digest[:8]}".lstrip()


def without_secrets(message: str, secrets: Iterable[str]) -> str:
    """Hide each word that has a part of one of the `secrets`, since a server may escape a key or cut it."""
    patterns: list[str] = []
    for secret in filter(None, secrets):
        stretches = [secret[start : start + _STRETCH] for start in range(len(secret) - _STRETCH + 1)]
        patterns += map(re.escape, stretches) if stretches else [rf"(?<!\w){re.escape(secret)}(?!\w)"]
    if not patterns:
        return message
    secret_part = re.compile("|".join(patterns), re.IGNORECASE)
    return re.sub(r'[^\s"]+', lambda word: HIDDEN if secret_part.search(word[0]) else word[0], message)
