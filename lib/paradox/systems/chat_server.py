"""One request to the OpenAI-compatible server in OPENAI_BASE_URL, with any key in OPENAI_API_KEY."""

import asyncio
import base64
import json
import os
import random
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import openai

from paradox.errors import InputError, ToolError
from paradox.io.files import LONGEST_LINE
from paradox.io.secrets import without_secrets

RETRIES, FEW_RETRIES = 7, 2
RATE_LIMITS = 10  # in a row, with no reply to any request in between, after which the run stops
BACKOFF, LONGEST_PAUSE = 0.5, 60  # seconds. The pauses double, unless the server says how long to wait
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
    is_rate_limit: bool = False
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
        authorization = f"Bearer {key}" if key else f"Basic {login}"
        self.headers = {"Authorization": authorization if key or user else openai.omit}
        self.url, self.query = f"{base.scheme}://{host}{base.path}", dict(parse_qsl(base.query))
        given = [*user.split(":"), *(each.split("=", 1)[-1] for each in base.query.split("&"))]
        self.secrets = [key, login, *given, *map(unquote, given)]
        path = "/".join(without_secrets(part, [key]) for part in base.path.split("/"))
        self.address, self.seconds, self.replies = f"{base.scheme}://{host}{path}", seconds, 0

    def client(self) -> openai.AsyncOpenAI:
        """Return connections for any number of requests at once. We retry them and time them ourselves."""
        return openai.AsyncOpenAI(
            api_key="in the headers",
            base_url=self.url,
            default_query=self.query,
            max_retries=0,
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        )

    async def ask(self, client: openai.AsyncOpenAI, request: dict[str, Any], retries: int) -> str:
        """Return the whole reply, or raise the last `Failure`. A passing one is tried again.

        A rate limit is never the fault of a sentence. We wait for it to pass, or else stop the run.
        """
        tries = Counter[object]()
        while True:
            try:
                reply = await self._ask_once(client, request)
            except Failure as failure:
                kind = ("rate limit", self.replies) if failure.is_rate_limit else failure.retries
                tries[kind] += 1
                if failure.is_rate_limit and tries[kind] > RATE_LIMITS:
                    raise ToolError(f"{self.address} {failure.what} {failure.remedy}") from None
                if not failure.is_rate_limit and tries[kind] > min(failure.retries, retries):
                    raise
                doubling = BACKOFF * (2 ** (tries[kind] - 1) + random.random())
                await asyncio.sleep(min(failure.pause or doubling, LONGEST_PAUSE))
            else:
                self.replies += 1
                return reply

    async def _ask_once(self, client: openai.AsyncOpenAI, request: dict[str, Any]) -> str:
        try:  # The text of the library's errors would show the whole address.
            data = await asyncio.wait_for(self._send(client, request), self.seconds)
        except openai.APIStatusError as error:
            retry_after = error.response.headers.get("Retry-After", "")
            raise self._refusal(error.status_code, self._said(error.response.content), retry_after) from None
        except asyncio.TimeoutError:
            what = f"gave no whole answer in {self.seconds} seconds."
            raise Failure(what, "See --timeout.", retries=1 if self.replies else 0) from None
        except Failure:
            raise
        except Exception as error:  # in the middle of a reply, these are the HTTP library's own
            cause = type(error.__cause__ or error).__name__
            retries = FEW_RETRIES if cause.startswith("Connect") else RETRIES
            raise Failure(f"gave no answer ({cause}).", "Is it up?", retries) from None
        body = _as_object(data)
        if body.get("error") and not body.get("choices"):  # a gateway reports its provider's status so
            code = re.search(r"\b[45]\d\d\b", str(body["error"]))
            raise self._refusal(int(code[0]) if code else 502, self._said(data), "")
        return self._reply(body, data)

    async def _send(self, client: openai.AsyncOpenAI, request: dict[str, Any]) -> bytes:
        """Read the reply in blocks, since a server may send one without end."""
        data = bytearray()
        create = client.chat.completions.with_streaming_response.create
        async with create(**request, extra_headers=self.headers) as response:
            async for block in response.iter_bytes():
                data += block
                if len(data) > LARGEST_REPLY:
                    raise Failure(f"sent over {LARGEST_REPLY:,} bytes.")
        return bytes(data)

    def _reply(self, body: dict[str, Any], data: bytes) -> str:
        try:
            choice = (body["choices"] or [{}])[0]
            reason = (choice.get("finish_reason") or "").lower()
            content = (choice.get("message") or {}).get("content") or ""
            if not isinstance(content, str):  # a list of parts, among which may be its reasoning
                content = "".join(part["text"] for part in content if part.get("type") == "text")
        except (LookupError, TypeError, AttributeError):
            raise Failure(f"sent no chat completion: {self._said(data)}") from None
        if reason not in _WHOLE:
            message = f"ended its reply with “{without_secrets(reason, self.secrets)[:100]}”."
            raise Failure(message, retries=FEW_RETRIES if reason == "error" else 0, is_cut=reason in _CUT)
        if not 0 < len(content.strip()) <= LONGEST_LINE:
            raise Failure("gave an empty reply, or an endless one.", retries=FEW_RETRIES)
        return content.strip()

    def _said(self, data: bytes) -> str:
        """Return the start of what the server said, with JSON's escapes undone so that a key shows."""
        body = _as_object(data)
        text = json.dumps(body, ensure_ascii=False) if body else data.decode(errors="replace")
        return without_secrets(" ".join(text[:10_000].split()), self.secrets)[:300]

    def _refusal(self, status: int, said: str, retry_after: str) -> Failure:
        message = f"answered {status}: {said}"
        if "insufficient_quota" in said:
            return Failure(message, "Add credit to the account.")
        if status in (408, 409, 429) or status >= 500:
            pause = int(retry_after) if retry_after.isdecimal() else 0
            return Failure(message, "Try again later.", RETRIES, pause, is_rate_limit=status == 429)
        remedy = "OPENAI_API_KEY" if status in (401, 403) else "the model and address"
        return Failure(message, f"Check {remedy}.", is_invalid=status in (400, 422))


def _as_object(data: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(data))
    except (ValueError, TypeError):
        return {}
