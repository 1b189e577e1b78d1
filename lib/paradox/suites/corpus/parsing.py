"""Constituency trees from the BLLIP parser (Charniak and Johnson 2005), on all cores, and cached."""

import functools
import importlib.util
import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import Any

import nltk
from tqdm import tqdm

from paradox.cores import cores
from paradox.errors import InputError, ToolError
from paradox.io.download import Store

FORMAT = 1
MODEL = "bllip_wsj_no_aux"
OVERPARSING = 10  # how long the search goes on after its first parse. The parser's own default is 21
_CHUNK = 25
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def available() -> bool:
    """Whether the parser is installed."""
    return importlib.util.find_spec("bllipparser") is not None


def parse(sentences: Sequence[str]) -> list[str]:
    """Return a bracketed tree a sentence, which is empty where the parser finds none."""
    store = Store(f"parses-{FORMAT}.sqlite", "trees", "sentence", "tree")
    known = store.read(sentences)
    if missing := [sentence for sentence in dict.fromkeys(sentences) if sentence not in known]:
        _parse_into(known, missing, store)
    return [known[sentence] for sentence in sentences]


def _parse_into(known: dict[str, str], missing: list[str], store: Store) -> None:
    model = model_folder()
    chunks = [missing[at : at + _CHUNK] for at in range(0, len(missing), _CHUNK)]
    pool = ProcessPoolExecutor(cores(), multiprocessing.get_context("spawn"), _end_with_parent)
    total = len(known) + len(missing)
    bar = tqdm(desc="Parsing", total=total, initial=len(known), unit="sentence", mininterval=2, smoothing=0)
    try:
        for done in as_completed([pool.submit(_parse_chunk, model, chunk) for chunk in chunks]):
            store.write(done.result().items())
            known |= done.result()
            bar.update(len(done.result()))
    except BrokenProcessPool:
        raise ToolError("A parser process was ended, perhaps for memory. The same command resumes.") from None
    finally:
        bar.close()
        pool.shutdown(cancel_futures=True)


def model_folder() -> str:
    """Find the parser's model, which NLTK downloads if need be."""
    if not available():
        raise InputError(
            "Parsing needs the extra `parser`: run `pip install '.[parser]'` in the project's folder. "
            "Or give bracketed trees in place of text."
        )
    for attempt in ("find", "download"):
        if attempt == "download" and not os.environ.get("PARADOX_MIRROR"):
            nltk.download(MODEL, quiet=True)
        try:
            return str(nltk.data.find(f"models/{MODEL}/parser"))
        except LookupError:
            continue
    raise ToolError(
        f"NLTK has no model {MODEL}, and did not download it. Run `python -m nltk.downloader {MODEL}`, "
        f"or set NLTK_DATA to a folder that holds models/{MODEL}."
    )


@functools.cache
def parser(model: str) -> Any:
    """Load the parser. A process can load only one."""
    from bllipparser import RerankingParser

    loaded = RerankingParser()
    loaded.load_parser_model(model, nbest=1, overparsing=OVERPARSING)
    return loaded


def _parse_chunk(model: str, sentences: list[str]) -> dict[str, str]:
    found = {each: parser(model).parse(each.translate(_STRAIGHT), rerank=False) for each in sentences}
    return {sentence: str(parses[0].ptb_parse) if parses else "" for sentence, parses in found.items()}


def _end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
