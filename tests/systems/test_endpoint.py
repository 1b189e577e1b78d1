"""A scripted server on loopback for the mishaps, and in the slow test a real one."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests

from paradox import ToolError, evaluate, systems
from paradox.systems import endpoint

KEY = "sk-only-a-test-key"  # as the fixture `server` sets it


def reply(content, reason="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": reason}]}


def test_each_sentence_is_asked_alone_and_comes_back_in_its_place(server):
    english = [f"word {n}" for n in range(30)]
    assert systems.load("openai:org/model:v1", "de").translate(["", *english]) == [
        "",
        *map(str.upper, english),
    ]
    _, path, authorization, body = server.seen[0]
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "org/model:v1")
    assert "into German" in body["messages"][0]["content"]


def test_errors_rate_limits_dropped_connections_and_empty_replies_are_retried(server):
    server.script = [(429, {}), (503, {}), (None, {}), reply(None), reply(" \n"), reply("Een hond.\n")]
    assert systems.load("openai:m").translate(["A dog."]) == ["Een hond."]
    assert server.seen[1][0] - server.seen[0][0] >= 1  # as the server asked


@pytest.mark.parametrize(
    ("script", "translation", "warning"),
    [
        ([reply("")] * 3, "", "stay empty"),
        ([reply("la la", "length")] * 2, "", "end with “length”"),
        ([reply("Ik kan niet", "content_filter")], "", "content_filter"),
        ([(400, {"error": {"code": "content_filter"}})], "", "content_filter"),
        ([reply("Een", "error")] * 3, "", "or fail"),
        ([(400, {"error": "Unsupported value: 'temperature'"})], "A DOG.", "refuses our temperature"),
    ],
)
def test_a_doubtful_reply_is_reported(server, caplog, script, translation, warning):
    server.script = script
    assert systems.load("openai:m").translate(["A dog."]) == [translation]
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ([(401, {"error": f"Wrong key {KEY}"})], r"401.*\[hidden\].*OPENAI_API_KEY"),
        ([(500, {})] * (endpoint.RETRIES + 1), "500.*Try again later"),
        ([(429, {"error": {"code": "insufficient_quota"}})], "Add credit"),
        ([(200, {"error": {"code": 401}})], "OPENAI_API_KEY"),
        ([(200, ["something else"])], "no chat completion"),
    ],
)
def test_a_lasting_failure_names_its_cause(server, script, message):
    server.script = script
    with pytest.raises(ToolError, match=message):
        systems.load("openai:m").translate(["A dog."])


def test_a_reply_that_reasoning_cut_short_is_asked_for_again_with_more_room(server):
    parts = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Een hond."}]
    server.script = [(200, {"error": {"code": 429}}), reply("", "length"), reply(parts)]
    assert systems.load("openai:m").translate(["A dog."]) == ["Een hond."]
    assert server.seen[2][3]["max_tokens"] == server.seen[1][3]["max_tokens"] + endpoint.REASONING_TOKENS


def test_a_reply_that_breaks_off_is_asked_for_again(server):
    server.script = [("cut", reply("Een hond.")[1]), reply("Een hond.")]
    assert systems.load("openai:m").translate(["A dog."]) == ["Een hond."]


def test_refused_parameters_are_replaced_and_the_signature_says_so(server):
    server.script = [
        (400, {"error": "Unsupported: 'max_tokens'"}),
        (400, {"error": "Unsupported: 'temperature'"}),
    ]
    system = systems.load("openai:m")
    system.translate(["A dog."])
    assert set(server.seen[-1][3]) == {"model", "messages", "max_completion_tokens"}
    signature = evaluate(system, size=1, tests=["systematicity"], noise=0).signature
    assert signature["systems"][0]["temperature"] == "the server's own"


def test_a_run_resumes_under_its_cache_key_and_writes_the_api_key_nowhere(
    server, paradox, tmp_path, monkeypatch
):
    monkeypatch.setenv("PARADOX_CACHE", str(tmp_path / "cache"))
    run = ["run", "--system", "openai:m", "--size", 1, "--noise", 0, "--cache-key", "v1", "--out", tmp_path]
    server.script = [*[reply(f"Je sleutel is {KEY}")] * 40, (401, {"error": KEY})]
    status, *shown = paradox(*run)
    assert status == 1
    server.seen.clear()
    assert paradox(*run)[0] == 0
    assert 680 - 40 <= len(server.seen) <= 680 - 24  # all but the last chunk was kept
    assert KEY not in "".join(shown)
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.slow
def test_a_real_server_with_a_small_chat_model(monkeypatch):
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", model, "--host", "127.0.0.1"]
    with subprocess.Popen([*command, "--port", str(port)]) as server:
        try:
            while server.poll() is None:
                try:
                    requests.get(f"http://127.0.0.1:{port}/health", timeout=5)
                    break
                except requests.RequestException:
                    time.sleep(1)
            monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
            monkeypatch.delenv("OPENAI_API_KEY", raising=False)
            # So small a model translates badly, but its answers must match their questions.
            system = systems.load(f"openai:{model}", "de", prompt="In one word: what is the capital of {}?")
            answers = system.translate(["France", "Italy", "Japan"])
            assert all(city in each for city, each in zip(["Paris", "Rome", "Tokyo"], answers, strict=True))
            assert systems.load(f"openai:{model}", "de").translate(["Good morning."]) != [""]
        finally:
            server.terminate()
