import dataclasses
import hashlib
import json
import shutil
import sqlite3
import types
from contextlib import closing

import pytest

from paradox import ToolError, evaluate, systems
from paradox.systems import cache
from paradox.systems.system import System

ENGLISH = [f"Sentence {n}." for n in range(200)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PARADOX_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def watched(system):
    """The system, and the list of all that it is asked."""
    asked, system = [], systems.load_system(system)
    return dataclasses.replace(
        system, function=lambda texts: asked.extend(texts) or system.function(texts)
    ), asked


def upper(texts):
    return [text.upper() for text in texts]


@pytest.mark.parametrize("kind", [upper, "cmd:tr a-z A-Z"])
def test_what_has_no_weights_is_cached_only_under_the_same_key(kind, folder):
    system, asked = watched(kind)
    for key, total in [(None, 200), (None, 400), ("one", 600), ("one", 600), ("two", 800), (None, 1000)]:
        assert cache.translate(system, ENGLISH, key) == upper(ENGLISH)
        assert (len(asked), folder.exists()) == (total, total > 400)


def test_two_commands_under_one_key_are_kept_apart():
    assert cache.translate(systems.load_system("cmd:tr a b"), ["a"], "key") == ["b"]
    assert cache.translate(systems.load_system("cmd:tr a c"), ["a"], "key") == ["c"]


def stored_by_the_first_release(folder, identity, rows):
    name = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    (folder / "translations-1").mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / f"translations-1/{name}.sqlite")) as database, database:
        database.execute("CREATE TABLE translations (source TEXT PRIMARY KEY, translation TEXT)")
        database.executemany("INSERT INTO translations VALUES (?, ?)", rows)


def test_a_cache_of_the_first_release_serves(folder, server):
    identity = [{"kind": "cmd", "command": "tr a-z A-Z"}, "cmd:tr a-z A-Z", "key"]
    stored_by_the_first_release(folder, identity, [("a", "stored")])
    assert cache.translate(systems.load_system("cmd:tr a-z A-Z"), ["a", "b"], "key") == ["stored", "B"]

    address = f"http://127.0.0.1:{server.server_port}/v1/"
    settings = {"kind": "openai", "model": "m", "endpoint": address, "prompt": "{}", "temperature": 0}
    stored_by_the_first_release(folder, [settings, "openai:m", "key"], [("a", "stored")])
    assert cache.translate(systems.load_system("openai:m", prompt="{}", workers=9), ["a"], "key") == [
        "stored"
    ]

    desk = systems.load_system("desk-small")
    names = ["engine", "language", "weights_sha256", "other_files_sha256", "precision", "beam", "device"]
    settings = {name: desk.settings[name] for name in names} | {"kind": "ct2", "decoding": 1}
    stored_by_the_first_release(folder, [settings], [("a", "stored")])
    assert cache.translate(desk, ["a"]) == ["stored"]


def test_the_whole_reply_is_kept_and_the_translation_is_taken_from_it_once():
    plain = systems.load_system(upper)
    chat = dataclasses.replace(plain, from_reply=lambda reply, source: reply[1:] + source)
    assert [cache.translate(chat, ["ab"], "key") for _ in range(2)] == [chat.translate(["ab"]), ["Bab"]]
    assert cache.translate(plain, ["ab"], "key") == ["AB"]


def test_an_interrupted_run_resumes():
    broken = [True]

    def fragile(texts):
        if broken and ENGLISH[150] in texts:
            raise KeyboardInterrupt
        return upper(texts)

    system, asked = watched(fragile)
    with pytest.raises(KeyboardInterrupt):
        cache.translate(system, ENGLISH, "key")
    broken.clear(), asked.clear()
    assert cache.translate(system, ENGLISH, "key") == upper(ENGLISH)
    assert asked == ENGLISH[8 + 32 :]


def test_a_model_is_known_by_its_files_and_settings_and_not_by_its_name(tmp_path, monkeypatch):
    def asked(**options):
        calls.clear()
        cache.translate(systems.load_system(f"ct2:{copy}", **options), ["I have a dog."])
        return len(calls)

    calls, real = [], System.replies
    monkeypatch.setattr(System, "replies", lambda self, texts: calls.append(texts) or real(self, texts))
    copy = shutil.copytree(systems.MODELS / "desk-full", tmp_path / "copy")
    cache.translate(systems.load_system("desk-full"), ["I have a dog."])
    assert [asked(), asked(beam=2), asked(beam=2)] == [0, 1, 0]
    weights = bytearray((copy / "model.bin").read_bytes())
    weights[len(weights) // 2] ^= 1
    chosen = systems.load_system(f"ct2:{copy}")
    (copy / "model.bin").write_bytes(weights)
    assert asked() == 1
    with pytest.raises(ToolError, match="have changed"):
        cache.translate(chosen, ["I have a cat."])
    (copy / "config.json").write_text((copy / "config.json").read_text() + "\n")
    assert asked() == 1


def test_a_wrapper_around_a_model_is_not_taken_for_it():
    desk = systems.load_system("desk-full")
    for system, expected in [
        (desk, "Ik heb een hond."),
        (dataclasses.replace(desk, function=upper), "I HAVE A DOG."),
    ]:
        assert cache.translate(system, ["I have a dog."]) == [expected]


def test_a_damaged_or_unwritable_cache_costs_no_result(folder, caplog):
    system, asked = watched(upper)
    cache.translate(system, ["a"], "key")
    next(folder.rglob("*.sqlite")).write_bytes(b"not a database" * 100)
    assert [cache.translate(system, ["a"], "key") for _ in range(2)] == [["A"], ["A"]]
    assert asked == ["a", "a"]
    shutil.rmtree(folder)
    folder.write_text("a file")
    assert cache.translate(system, ["a"], "key") == ["A"]
    assert "Cannot use the cache" in caplog.text


@pytest.mark.parametrize("seconds_a_sentence", [0.01, 0.5, 2])
def test_a_chunk_takes_seconds_whatever_the_speed_and_a_log_shows_progress(
    monkeypatch, caplog, seconds_a_sentence
):
    clock, chunks = [0.0], []

    def slow(texts):
        chunks.append(len(texts) * seconds_a_sentence)
        clock[0] += chunks[-1]
        return upper(texts)

    monkeypatch.setattr(cache, "time", types.SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(cache.progress, "handlers", [caplog.handler])
    caplog.set_level("INFO", cache.progress.name)
    english = [f"Sentence {n}." for n in range(6000)][: int(80 / seconds_a_sentence)]
    assert cache.translate(systems.load_system(slow), english, "key") == upper(english)
    assert 5 < max(chunks) < 20
    assert f"of {len(english)} sentences" in caplog.text


def test_the_signature_names_the_device_that_translated():
    signature = evaluate(systems.load_system("desk-small", beam=1), size=1, tests=["systematicity"]).signature
    assert signature["systems"][0]["device"] in ("cpu", "cuda")
