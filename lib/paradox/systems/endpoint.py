"""A chat model behind the OpenAI-compatible endpoint in OPENAI_BASE_URL, with any key in OPENAI_API_KEY."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry

from paradox.errors import InputError, ToolError
from paradox.systems.system import Notices, Options, System

PARALLEL = 4  # requests
RETRIES = 7  # the pauses double from BACKOFF, unless the server says how long to wait
BACKOFF = 0.5  # seconds
EMPTY_RETRIES = 2
TIMEOUT = (10, 300)  # seconds to connect, and to answer
PROMPT = "Translate this English text into {language}. Answer with the translation alone.\n\n{}"


def make(name: str, model: str, options: Options) -> System:
    """Make the system `openai:model`."""
    chat = _Chat(name, model, options.prompt or PROMPT.replace("{language}", options.iso().name))
    settings = {"kind": "openai", "model": model, "endpoint": chat.shown, "prompt": chat.prompt}
    return System(name, chat.translate, settings | {"temperature": 0}, chunk=4 * PARALLEL)


class _Chat:
    def __init__(self, name: str, model: str, prompt: str) -> None:
        self.name, self.model, self.prompt = name, model, prompt
        self.key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError("OPENAI_API_KEY holds a line break or an unusual character. Set it again.")
        try:
            base = urlsplit(os.environ.get("OPENAI_BASE_URL", "").strip())
        except ValueError:
            base = urlsplit("")
        if base.scheme not in ("http", "https") or not base.hostname:
            raise InputError(f"{name} needs a server. Set OPENAI_BASE_URL, as in http://localhost:8000/v1.")
        self.url = base._replace(path=base.path.rstrip("/") + "/chat/completions").geturl()
        self.secrets = [secret for secret in (self.key, base.password, base.query) if secret]
        self.shown = self._hidden(f"{base.scheme}://{base.netloc.rpartition('@')[2]}{base.path}")
        self.refused: set[str] = set()  # parameters that this server does not take
        self.notices = Notices(self.name, __name__)

    def translate(self, sentences: list[str]) -> list[str]:
        retry = Retry(
            RETRIES,
            connect=2,
            backoff_factor=BACKOFF,
            status_forcelist=(408, 409, 429, 500, 502, 503, 504, 529),
            allowed_methods=None,
            raise_on_status=False,
        )
        stopped = threading.Event()

        def one(sentence: str) -> str:
            try:
                for _ in range(1 + EMPTY_RETRIES):
                    if stopped.is_set() or not sentence.strip():
                        return ""
                    if reply := self._ask(session, sentence):
                        return reply
            except ToolError:
                stopped.set()
                raise
            self.notices.warn("some replies stay empty, and count as empty translations.")
            return ""

        with requests.Session() as session, ThreadPoolExecutor(PARALLEL) as pool:
            session.mount(self.url.partition(":")[0] + "://", HTTPAdapter(max_retries=retry))
            try:
                return list(pool.map(one, sentences))
            finally:
                stopped.set()

    def _ask(self, session: requests.Session, sentence: str) -> str:
        optional = {"temperature": 0, "max_tokens": 256 + 2 * len(sentence)}
        optional = {name: value for name, value in optional.items() if name not in self.refused}
        message = {"role": "user", "content": self.prompt.replace("{}", sentence)}
        try:
            response = session.post(
                self.url,
                json={"model": self.model, "messages": [message], **optional},
                auth=self._sign if self.key else None,
                timeout=TIMEOUT,
                allow_redirects=False,
            )
        except requests.RequestException as error:  # its text would show the whole address
            cause = type(error).__name__
            raise ToolError(f"{self.name}: no answer from {self.shown} ({cause}). Is it up?") from None
        if response.status_code == 400 and (refused := [name for name in optional if name in response.text]):
            self.refused.update(refused)
            self.notices.warn(f"the server refuses our {' and '.join(refused)}, and uses its own.")
            return self._ask(session, sentence)
        said = " ".join(self._hidden(response.text).split())[:300]
        if response.status_code != 200:
            remedy = "Check the model and address"
            if response.status_code in (401, 403):
                remedy = "Check OPENAI_API_KEY"
            elif response.status_code == 429 or response.status_code >= 500:
                remedy = "Try again later"
            raise ToolError(f"{self.name}: {self.shown} answered {response.status_code}: {said} {remedy}.")
        try:
            choice = (response.json()["choices"] or [{"message": {}}])[0]
            reply = " ".join((choice["message"].get("content") or "").split())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ToolError(f"{self.name}: {self.shown} sent no chat completion: {said}") from None
        if choice.get("finish_reason") == "length":
            self.notices.warn("some replies ran on to the limit on their length, and are cut there.")
        return self._hidden(reply)

    def _sign(self, request: Any) -> Any:
        request.headers["Authorization"] = f"Bearer {self.key}"
        return request

    def _hidden(self, text: str) -> str:
        """Blank any secret that a server repeats. A short one is a placeholder, and may well be a word."""
        for secret in self.secrets:
            text = text.replace(secret, "[hidden]") if len(secret) >= 8 else text
        return text
