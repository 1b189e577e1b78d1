"""One request to the OpenAI-compatible server in OPENAI_BASE_URL, with any key in OPENAI_API_KEY.

The `openai` package does not serve: it reads a reply of any size, and each byte starts its time limit anew.
"""

import asyncio
import base64
import json
import os
import re
import urllib.request
from collections import Counter
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

import aiohttp
import tenacity

from paradox.errors import InputError
from paradox.text.files import LONGEST_LINE
from paradox.text.secrets import without_secrets

RETRIES, FEW_RETRIES = 7, 2
BACKOFF, LONGEST_PAUSE = 0.5, 120  # seconds. The pauses double, unless the server says how long to wait
CONNECT_SECONDS = 10
LARGEST_REPLY = 2**23  # bytes
# How servers say that a reply is whole, or was cut at the limit on tokens. Any other end is a failure.
_WHOLE = ("", "stop", "stop_sequence", "eos", "eos_token", "end", "end_turn", "complete", "completed")
_CUT = ("length", "max_tokens", "model_length")


@dataclass
class Failure(Exception):
    """A request that gave no whole reply."""

    what: str  # the server did. It repeats no key
    remedy: str = ""  # if all requests fail so
    retries: int = 0
    pause: int = 0  # seconds, if the server names them
    is_cut: bool = False  # at the limit on tokens
    is_invalid: bool = False  # so that other parameters may help


class Server:
    """Its `address` is safe to show. A whole reply may take `seconds`."""

    def __init__(self, name: str, seconds: float) -> None:
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError("OPENAI_API_KEY holds a line break or an unusual character. Set it again.")
        try:
            base = urlsplit(os.environ.get("OPENAI_BASE_URL", "").strip())
        except ValueError:
            base = urlsplit("")
        if base.scheme not in ("http", "https") or not base.hostname:
            raise InputError(f"{name} needs a server. Set OPENAI_BASE_URL, as in http://localhost:8000/v1.")
        user, _, host = base.netloc.rpartition("@")
        login = base64.b64encode(unquote(user).encode()).decode()
        self.headers = {"Authorization": f"Bearer {key}" if key else f"Basic {login}"} if key or user else {}
        self.url = base._replace(netloc=host, path=base.path.rstrip("/") + "/chat/completions").geturl()
        self.proxy = (
            None if urllib.request.proxy_bypass(host) else urllib.request.getproxies().get(base.scheme)
        )
        given = [*user.split(":"), *(each.split("=", 1)[-1] for each in base.query.split("&"))]
        self.secrets = [key, login, *given, *map(unquote, given)]
        path = "/".join(without_secrets(part, [key]) for part in base.path.split("/"))
        self.address, self.seconds, self.has_answered = f"{base.scheme}://{host}{path}", seconds, False

    def session(self) -> aiohttp.ClientSession:
        """Return connections for any number of requests at once."""
        timeout = aiohttp.ClientTimeout(total=self.seconds, sock_connect=CONNECT_SECONDS)
        connector = aiohttp.TCPConnector(limit=0)
        return aiohttp.ClientSession(connector=connector, headers=self.headers, timeout=timeout)

    async def ask(self, session: aiohttp.ClientSession, request: dict[str, Any], retries: int) -> str:
        """Return the whole reply, or raise the last `Failure`. A passing one is tried again."""
        doubling = tenacity.wait_exponential(BACKOFF, LONGEST_PAUSE) + tenacity.wait_random(0, BACKOFF)

        failures = Counter[int]()  # of each kind, so that a rate limit uses up no tries of an empty reply

        def pause(state: Any) -> float:
            return min(state.outcome.exception().pause, LONGEST_PAUSE) or doubling(state)

        def is_over(state: Any) -> bool:
            allowed = min(state.outcome.exception().retries, retries)
            failures[allowed] += 1
            return failures[allowed] > allowed

        failed = tenacity.retry_if_exception_type(Failure)
        retrying = tenacity.AsyncRetrying(retry=failed, wait=pause, stop=is_over, reraise=True)
        reply: str = await retrying(self._ask_once, session, request)
        self.has_answered = True
        return reply

    async def _ask_once(self, session: aiohttp.ClientSession, request: dict[str, Any]) -> str:
        data = bytearray()
        try:  # The text of these errors would show the whole address.
            async with session.post(self.url, json=request, proxy=self.proxy, allow_redirects=False) as sent:
                async for block in sent.content.iter_any():
                    data += block
                    if len(data) > LARGEST_REPLY:
                        raise Failure(f"sent over {LARGEST_REPLY:,} bytes.")
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL) as error:
            raise Failure(f"gave no answer ({type(error).__name__}).", "Is it up?", FEW_RETRIES) from None
        except asyncio.TimeoutError:
            retries = 1 if self.has_answered else 0
            raise Failure(
                f"gave no whole answer in {self.seconds} seconds.", "See --timeout.", retries
            ) from None
        except aiohttp.ClientError as error:
            raise Failure(f"broke off its answer ({type(error).__name__}).", retries=RETRIES) from None
        try:
            body = dict(json.loads(data))
        except (ValueError, TypeError):
            body = {}
        if sent.status == 200 and (body.get("choices") or not body.get("error")):
            return self._reply(body, data)
        status = sent.status
        if status == 200:  # a gateway reports its provider's status in the body
            status = int(code[1]) if (code := re.search(r"\b([45]\d\d)\b", str(body["error"]))) else 502
        raise self._refusal(status, self._said(body, data), sent.headers.get("Retry-After", ""))

    def _reply(self, body: dict[str, Any], data: bytearray) -> str:
        try:
            choice = (body["choices"] or [{}])[0]
            reason = (choice.get("finish_reason") or "").lower()
            content = (choice.get("message") or {}).get("content") or ""
            if not isinstance(content, str):  # a list of parts, among which may be its reasoning
                content = "".join(part["text"] for part in content if part.get("type") == "text")
        except (LookupError, TypeError, AttributeError):
            raise Failure(f"sent no chat completion: {self._said(body, data)}") from None
        if reason not in _WHOLE:
            message = f"ended its reply with “{without_secrets(reason, self.secrets)[:100]}”."
            raise Failure(message, retries=FEW_RETRIES if reason == "error" else 0, is_cut=reason in _CUT)
        if not 0 < len(content.strip()) <= LONGEST_LINE:
            raise Failure("gave an empty reply, or an endless one.", retries=FEW_RETRIES)
        return content.strip()

    def _said(self, body: dict[str, Any], data: bytearray) -> str:
        """Return the start of what the server said, with JSON's escapes undone so that a key shows."""
        text = json.dumps(body, ensure_ascii=False) if body else data.decode(errors="replace")
        return without_secrets(" ".join(text[:10_000].split()), self.secrets)[:300]

    def _refusal(self, status: int, said: str, retry_after: str) -> Failure:
        message = f"answered {status}: {said}"
        if "insufficient_quota" in said:
            return Failure(message, "Add credit to the account.")
        if status in (408, 409, 429) or status >= 500:
            pause = int(retry_after) if retry_after.isdecimal() else 0
            return Failure(message, "Try again later.", RETRIES, pause)
        remedy = "OPENAI_API_KEY" if status in (401, 403) else "the model and address"
        return Failure(message, f"Check {remedy}.", is_invalid=status in (400, 422))
