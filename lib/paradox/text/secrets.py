"""Keys and passwords in a command or an address, which must not reach any output."""

import os
import re

HIDDEN = "[hidden]"
SHORTEST = 8  # characters. A shorter secret may well be a word, so it is hidden only where it is given

_NAME = r"(?:key|token|secret|password|passwd|pass|pwd|auth|credentials?)"
_VALUE = r"""("[^"]+"|'[^']+'|[^\s"'&;|]+)"""
_PLACES = [
    rf"(?i){_NAME}={_VALUE}",  # API_KEY=…, --token=… or ?key=…
    rf"(?i)(?:--|\s-)(?:[\w-]*{_NAME}|u|user) +(?!-){_VALUE}",
    r"""(?i)(?:authorization: *(?:[\w-]+ +)?|bearer +)([^\s"']+)""",
    rf"""(?i){_NAME}\\?["']?: *\\?["']?([^\s"'\\,}}]+)""",  # in a header, or in JSON
    r"://([^/\s@]+)@",
    r"\b((?:sk|hf|ghp|gho|gsk|xai|pplx|r8)[-_](?=[\w-]*\d)[\w-]{12,}|AIza[\w-]{20,}|AKIA[A-Z0-9]{16})",
]


def secrets_in(text: str) -> list[tuple[int, int]]:
    """Return where `text` has a secret, by its place, its shape, or a variable that holds it."""
    found = (match for pattern in _PLACES for match in re.finditer(pattern, text))
    spans = [match.span(1) for match in found if not match[1].strip("\"'").startswith(("$", HIDDEN))]
    for name, value in os.environ.items():
        if re.search(f"(?i)_{_NAME}$", name) and len(value) >= SHORTEST:
            spans += [match.span() for match in re.finditer(re.escape(value), text)]
    return sorted(spans)


def hide_secrets(text: str) -> str:
    """Return `text` with each secret replaced."""
    shown, done = "", 0
    for start, end in secrets_in(text):
        if start >= done:
            shown += text[done:start] + HIDDEN
        done = max(done, end)
    return shown + text[done:]


def blank(text: str, secrets: list[str]) -> str:
    """Replace those `secrets` wherever a program or a server repeats them."""
    for secret in secrets:
        if len(secret) >= SHORTEST:
            text = text.replace(secret, HIDDEN)
    return text
