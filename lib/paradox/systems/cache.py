"""Translations on disk, so that a run that was interrupted, or is repeated, translates only what is new."""

import hashlib
import json
import logging
import time
from collections.abc import Iterator, Sequence
from typing import Any

from tqdm import tqdm

from paradox.io.download import Store
from paradox.systems.system import System

FORMAT = 1
CHUNK_SECONDS = 10  # what a kill may lose, and Ctrl-C may have to wait for
LOG_SECONDS = 30
_MOST_GROWTH = 4
_OBSERVED = "\nobserved"  # in place of a sentence: what a server was seen to do while it translated

progress = logging.getLogger("paradox.progress")


def translate(
    system: System, sentences: Sequence[str], key: str | None = None, keep: bool = True
) -> list[str]:
    """Return a translation for each sentence, asking the system only for those that are not stored.

    A model is known by its weights. Anything else can change unseen, so is cached only under a `key`.
    Without `keep`, nothing is read or stored.
    """
    is_model = system.is_model
    store = _store(system, key) if keep and (is_model or key is not None) else None
    if not (store or system.caching.always_in_chunks):
        return system.translate(sentences)  # so that a command starts only once
    known = store.read([_OBSERVED, *sentences]) if store else {}
    system.observed.update(json.loads(known.pop(_OBSERVED, "{}")))
    missing = [sentence for sentence in dict.fromkeys(sentences) if sentence not in known]
    if is_model:
        missing.sort(key=lambda sentence: len(sentence) // 40)  # a model batches sentences of like length
    logged = time.monotonic()
    with tqdm(desc=system.name[:30], total=len(missing), unit="sentence", disable=None, leave=False) as bar:
        for found in _in_chunks(system, missing):
            if store and is_model:
                store.write(found.items())
            elif store:  # an empty answer from a server is more likely a mishap than a translation
                answered = [pair for pair in found.items() if pair[1].strip()]
                store.write([(_OBSERVED, json.dumps(system.observed)), *answered])
            known |= found
            bar.update(len(found))
            if bar.disable and time.monotonic() - logged > LOG_SECONDS:
                progress.info("%s: %d of %d sentences", system.name, len(known), len(set(sentences)))
                logged = time.monotonic()
    return [system.from_reply(known[sentence], sentence) for sentence in sentences]


def _store(system: System, key: str | None) -> Store:
    identity: list[Any] = [system.settings, system.name]
    if not system.is_model:
        identity = [*(system.caching.identity or identity), key]
    elif not system.caching.samples:
        identity = [system.settings]
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True, default=str).encode()).hexdigest()
    return Store(f"translations-{FORMAT}/{digest}.sqlite", "translations", "source", "translation")


def _in_chunks(system: System, sentences: list[str]) -> Iterator[dict[str, str]]:
    """Yield translations in chunks whose size follows the system's speed, to take `CHUNK_SECONDS` each."""
    least, most = system.caching.least, system.caching.most
    size, done, start_up = min(2 * least, most), 0, 0.0
    while chunk := sentences[done : done + size]:
        start = time.monotonic()
        found = dict(zip(chunk, system.replies(chunk), strict=True))
        seconds = max(time.monotonic() - start, 1e-3)
        yield found
        if not done and system.caching.restarts:
            start_up = seconds
        done += len(chunk)
        growth = min((CHUNK_SECONDS + 2 * start_up) / seconds, _MOST_GROWTH)
        size = min(max(int(size * growth) // least, 1) * least, most)
