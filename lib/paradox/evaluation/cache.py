"""Translations on disk, so that a run that was interrupted, or is repeated, translates only what is new."""

import hashlib
import json
from collections.abc import Sequence

from tqdm import tqdm

from paradox.sources.store import Store
from paradox.systems.system import System

FORMAT = 1
_FIRST_CHUNK = 32  # sentences; each chunk is twice the last, up to the system's own limit


def translate(system: System, sentences: Sequence[str], key: str | None = None) -> list[str]:
    """Return a translation for each sentence, asking the system only for those that are not stored.

    A model is known by its weights. Anything else can change unseen, so is cached only under a `key`.
    """
    is_model = system.is_model
    if not is_model and key is None:
        return system.translate(sentences)
    identity = [system.settings] if is_model else [system.settings, system.name, key]
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True, default=str).encode()).hexdigest()
    store = Store(f"translations-{FORMAT}/{digest}.sqlite", "translations", "source", "translation")
    known = store.read(sentences)
    missing = [sentence for sentence in dict.fromkeys(sentences) if sentence not in known]
    if is_model:
        missing.sort(key=lambda sentence: len(sentence) // 40)  # a model batches sentences of like length
    size = system.chunk if is_model else min(_FIRST_CHUNK, system.chunk)
    with tqdm(desc=system.name[:30], total=len(missing), unit="sentence", disable=None, leave=False) as bar:
        done = 0
        while chunk := missing[done : done + size]:
            found = dict(zip(chunk, system.translate(chunk), strict=True))
            # An empty answer from a server is more likely a mishap than a translation.
            store.write(pair for pair in found.items() if is_model or pair[1].strip())
            known |= found
            done, size = done + len(chunk), min(2 * size, system.chunk)
            bar.update(len(chunk))
    return [known[sentence] for sentence in sentences]
