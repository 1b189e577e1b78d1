"""A chat model behind an OpenAI-compatible server.

Servers word their errors as they like. So when a sentence fails, the server is asked a control sentence:
if it translates that, the failure is the sentence's own, and otherwise the run stops.
"""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from anyio.from_thread import start_blocking_portal

from paradox.errors import ToolError
from paradox.io.unwrapping import from_chat
from paradox.systems.chat_server import FEW_RETRIES, RETRIES, Failure, Server
from paradox.systems.language_model import conversation, prompt_of
from paradox.systems.system import Caching, Kind, Notices, Options, System
from paradox.text.sentences import draw

TIMEOUT = 180  # seconds for a whole reply
FIRST_CONTROL = "Good morning."  # until a sentence has been translated
CONTROL_TRIES = 5  # for a server that has answered before, and may fail at random


def make(name: str, model: str, options: Options) -> System:
    """Make the system `openai:model`."""
    chat = _Chat(name, model, options)
    settings: dict[str, Any] = {"kind": "openai", "model": model, "endpoint": chat.server.address}
    settings |= {"prompt": chat.prompt, "temperature": 0}
    settings |= options.prompt_settings() | options.decoding_settings()
    caching = Caching(least=options.workers, most=64 * options.workers, always_in_chunks=True)
    return System(
        name, chat.translate, settings, caching=caching, observed=chat.observed, from_reply=from_chat
    )


class _Form(NamedTuple):
    """The parameters of a request. Not every server takes the usual ones."""

    has_temperature: bool
    limit_name: str  # of the limit on tokens


class _Chat:
    def __init__(self, name: str, model: str, options: Options) -> None:
        self.name, self.model, self.options, self.prompt = name, model, options, prompt_of(options)
        self.server = Server(name, options.timeout or TIMEOUT)
        names = ["max_tokens", "max_completion_tokens"] if options.max_tokens else ["max_tokens"]
        # The first is in use. The temperature goes last, as it alone changes a whole reply.
        self.forms = [_Form(has_temperature, name) for has_temperature in (True, False) for name in names]
        self.limits_tokens = True  # until a reply has needed more than our limit, or the server refused it
        self.control, self.draws = FIRST_CONTROL, defaultdict[str, Iterator[int]](itertools.count)
        self.observed: dict[str, Any] = {}  # for run.json
        self.notices = Notices(name, __name__)

    def translate(self, sentences: list[str]) -> list[str]:
        with start_blocking_portal() as portal:  # a notebook's own event loop is running already
            return portal.call(self._all, sentences)

    async def _all(self, sentences: list[str]) -> list[str]:
        waiting, translations = enumerate(sentences), [""] * len(sentences)
        self.checking = asyncio.Lock()
        numbers = [next(self.draws[sentence]) for sentence in sentences]  # so that each has another seed

        async def work() -> None:
            for place, sentence in waiting:
                if sentence.strip():
                    translations[place] = await self._one(sentence, numbers[place])

        async with self.server.client() as self.client:
            workers = [asyncio.create_task(work()) for _ in range(self.options.workers)]
            try:
                await asyncio.gather(*workers)
            finally:
                for worker in workers:
                    worker.cancel()
        return translations

    async def _one(self, sentence: str, number: int) -> str:
        """Return the translation, which is empty if this sentence fails where others succeed."""
        form = self.forms[0]
        try:
            reply = await self._reply(sentence, form, RETRIES, number)
        except Failure as failure:
            async with self.checking:
                if form == self.forms[0]:
                    await self._check_server()
            if form != self.forms[0]:
                return await self._one(sentence, number)
            self.notices.warn(
                "some sentences fail, and count as empty translations.", f" The server {failure.what}"
            )
            return ""
        self.control = sentence
        return reply

    async def _check_server(self) -> None:
        """Go on with the first form in which the server translates the control, or stop the run."""
        has_answered = self.server.replies > 0
        forms = [self.forms[0]] * CONTROL_TRIES if has_answered else self.forms
        for tried, form in enumerate(forms, 1):
            try:
                await self._reply(self.control, form, RETRIES if has_answered else FEW_RETRIES)
            except Failure as failure:
                may_help = not failure.retries if has_answered else failure.is_invalid
                if may_help and tried < len(forms):
                    continue
                message = f"{self.name}: {self.server.address} {failure.what} {failure.remedy}"
                raise ToolError(message.strip()) from None
            self.forms = self.forms[self.forms.index(form) :]
            if not form.has_temperature:
                self.observed["temperature"] = "the server's own"
                self.notices.warn("the server refuses our temperature, and uses its own.")
            return

    async def _reply(self, sentence: str, form: _Form, retries: int, number: int = 0) -> str:
        """Ask for a whole reply. If our limit on tokens may be too low, as for reasoning, ask without it."""
        request: dict[str, Any] = {"model": self.model}
        request["messages"] = conversation(sentence, self.prompt, self.options)
        if form.has_temperature:
            request["temperature"] = self.options.temperature
            if self.options.temperature and self.options.seed is not None:
                request["seed"] = int(draw(self.options.seed, sentence, number) * 2**31)
        if self.limits_tokens:
            limit = {form.limit_name: self.options.max_tokens or 256 + 2 * len(sentence)}
            try:
                return await self.server.ask(self.client, request | limit, retries)
            except Failure as failure:
                if self.options.max_tokens or not (failure.is_cut or failure.is_invalid):
                    raise
        reply = await self.server.ask(self.client, request, retries)
        self.limits_tokens = False
        return reply


KIND = Kind(make)
