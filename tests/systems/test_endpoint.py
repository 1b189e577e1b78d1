"""A scripted server on loopback for the mishaps, and in the slow test a real one."""

import asyncio
import contextlib
import itertools
import json
import os
import random
import re
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.pool import ThreadPool
from pathlib import Path

import pytest
import requests

from paradox import InputError, ToolError, evaluate, systems
from paradox.systems import cache, chat_server

KEY = "sk-only-a-test-key"  # as the fixture `server` sets it


def reply(content, reason="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": reason}]}


def error(status, message):
    return status, {"error": {"message": message}}


@pytest.fixture
def serve(monkeypatch):
    """Starts a server that answers by `rule(sentence, request)`, or else in capitals. Gives its requests."""
    seen, rules = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(request := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            sentence = request["messages"][-1]["content"].splitlines()[-1]
            status, body = rules[0](sentence, request) or reply(sentence.upper())
            self.send_response(status)
            self.end_headers()
            with contextlib.suppress(ConnectionError):
                for block in [json.dumps(body).encode()] if isinstance(body, dict | list) else body:
                    self.wfile.write(block)

        def log_message(self, *_):
            pass

    monkeypatch.setattr(ThreadingHTTPServer, "request_queue_size", 64)
    monkeypatch.setattr(chat_server, "BACKOFF", 0.001)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield lambda rule: rules.insert(0, rule) or seen
        server.shutdown()


def trickle():
    while True:
        time.sleep(0.05)
        yield b" "


def test_each_sentence_is_asked_alone_and_comes_back_in_its_place(server):
    english = [f"word {n}" for n in range(30)]
    assert systems.load_system("openai:org/model:v1", "de").translate(["", *english]) == [
        "",
        *map(str.upper, english),
    ]
    _, path, authorization, body = server.seen[0]
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "org/model:v1")
    assert "into German" in body["messages"][0]["content"]


def test_errors_rate_limits_dropped_connections_and_empty_replies_are_retried(server):
    server.script = [(429, {}), (503, {}), (None, {}), reply(None), reply(" \n"), reply("Een hond.\n")]
    assert systems.load_system("openai:m").translate(["A dog."]) == ["Een hond."]
    assert server.seen[1][0] - server.seen[0][0] >= 1  # as the server asked


FAILURES = {
    "filtered, without a message": (
        200,
        {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]},
    ),
    "cut by a filter": reply("Een", "content_filter: RECITATION"),
    "ended for an unknown reason": reply("Een", "SAFETY"),
    "ended by an error": reply("Een", "error"),
    "endless": reply("la la", "length"),
    "too long": reply("la" * 60_000),
    "flooding": (200, itertools.repeat(b" " * 2**16)),
    "empty": reply(""),
    "no completion": (200, ["something else"]),
    "moderated": error(403, "Your input was flagged."),
    "out of tokens": error(400, "Could not finish, as max_tokens or the output limit was reached."),
    "blamed on the temperature": error(422, "Try another temperature."),
    "in other words": error(418, "Nee."),
    "crashing": error(500, "Oops."),
}


@pytest.mark.parametrize("failing", [[0], [5], range(6), range(9)], ids=str)
@pytest.mark.parametrize("kind", FAILURES)
def test_sentences_that_fail_are_empty_and_the_others_are_asked_as_before(serve, caplog, kind, failing):
    english = [f"{'bad' if n in failing else 'good'} {n}" for n in range(9)]
    seen = serve(lambda sentence, _: "bad" in sentence and FAILURES[kind])
    system = systems.load_system("openai:m")
    assert system.translate(english) == ["" if "bad" in each else each.upper() for each in english]
    assert caplog.text.count("count as empty") == 1 and not system.observed
    assert all("temperature" in request for request in seen)
    assert all("max_tokens" in request for request in seen if "good" in str(request["messages"]))


@pytest.mark.parametrize("kind", FAILURES)
def test_a_server_that_fails_on_everything_stops_the_run_at_once(serve, kind):
    seen = serve(lambda *_: FAILURES[kind])
    with pytest.raises(ToolError):
        systems.load_system("openai:m").translate([f"word {n}" for n in range(1000)])
    assert len({str(request["messages"]) for request in seen}) <= 4 + 1  # the workers' first, and the control


def test_a_server_that_fails_at_random_neither_stops_the_run_nor_loses_its_temperature(serve):
    chance = random.Random(1)
    seen = serve(lambda *_: chance.random() < 0.2 and error(chance.choice([400, 403]), "No."))
    translations = systems.load_system("openai:m", workers=1).translate([f"word {n}" for n in range(100)])
    assert 0 < translations.count("") < 20 and all("temperature" in request for request in seen)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (error(401, f"Wrong key {KEY}"), r"401.*\[hidden\].*OPENAI_API_KEY"),
        (error(500, ""), "500.*Try again later"),
        (error(429, "insufficient_quota"), "Add credit"),
        ((200, {"error": {"code": 401}}), "OPENAI_API_KEY"),
        ((200, ["something else"]), "no chat completion"),
    ],
)
def test_a_server_that_begins_to_fail_on_everything_stops_the_run_with_the_cause(serve, answer, message):
    seen = serve(lambda *_: len(seen) > 10 and answer)
    with pytest.raises(ToolError, match=message):
        systems.load_system("openai:m").translate([f"word {n}" for n in range(100)])


def test_a_rate_limit_never_counts_against_a_sentence(serve):
    """One sentence is refused far more often than any other failure is retried, while others get through."""
    refusals = itertools.count()
    serve(lambda sentence, _: sentence == "unlucky" and next(refusals) < 30 and error(429, "Slow down."))
    english = ["unlucky", *(f"word {n}" for n in range(300))]
    assert systems.load_system("openai:m", workers=2).translate(english) == list(map(str.upper, english))
    serve(lambda sentence, _: sentence == "unlucky" and error(429, "Slow down."))
    with pytest.raises(ToolError, match=r"429.*Try again later"):
        systems.load_system("openai:m").translate(["lucky", "unlucky"])


def test_a_users_own_limit_on_tokens_is_kept_under_the_name_that_the_server_takes(serve):
    seen = serve(lambda _, asked: "max_tokens" in asked and error(400, "Unsupported."))
    assert systems.load_system("openai:m", max_tokens=50).translate(["a dog"]) == ["A DOG"]
    assert seen[-1]["max_completion_tokens"] == 50


def test_a_reply_that_trickles_is_not_awaited_for_ever(serve):
    serve(lambda sentence, _: sentence == "slow" and (200, trickle()))
    assert systems.load_system("openai:m", timeout=1).translate(["slow", "quick"]) == ["", "QUICK"]
    serve(lambda *_: (200, trickle()))
    with pytest.raises(ToolError, match=r"in 1 seconds.*--timeout"):
        systems.load_system("openai:m", timeout=1).translate(["slow"])


def test_as_many_requests_are_in_flight_as_there_are_workers(serve, paradox, tmp_path):
    together, flying, most = threading.Barrier(16), set(), []

    def wait_for_the_others(sentence, _):
        flying.add(sentence), most.append(len(flying))
        together.wait(60)
        flying.remove(sentence)

    serve(wait_for_the_others)
    (tmp_path / "pairs.csv").write_text("source,variant\n" + "".join(f"a {n},b {n}\n" for n in range(40)))
    options = ["--suite", tmp_path / "pairs.csv", "--noise", 0, "--out", tmp_path]
    assert paradox("run", "--system", "openai:m", "--workers", 16, *options)[0] == 0
    assert (len(most), max(most)) == (80, 16)
    with pytest.raises(InputError, match="from 1 to 512"):
        systems.load_system("openai:m", workers=100_000)


def test_it_runs_inside_an_event_loop_as_in_a_notebook(server):
    async def cell():
        return systems.load_system("openai:m").translate(["a dog"])

    with ThreadPool(1) as pool:  # this thread may have a browser's loop
        assert pool.apply(asyncio.run, [cell()]) == ["A DOG"]


@pytest.mark.parametrize(
    ("key", "address", "said"),
    [
        ("madeup/Key012345", "{}", r'{"error": "Bearer madeup\/Key012345"}'),
        ("madeup/Key012345", "{}", "<p>madeup%2FKey012345</p>"),
        ("madeupKey012345", "{}", '{"error": "madeupK***"}'),
        (
            "madeupKey012345",
            "{}",
            '{"error": "' + "".join(f"\\u{ord(c):04x}" for c in "madeupKey012345") + '"}',
        ),
        ("", "{}?version=1&key=madeup%20Key012345", "no madeup Key012345"),
        ("", "anna:madeupKey012345@{}", "YW5uYTptYWRldXBLZXkwMTIzNDU= is anna:madeupKey012345"),
        ("made", "{}", "no key made here"),
    ],
)
def test_a_message_does_not_repeat_a_key(serve, monkeypatch, key, address, said):
    serve(lambda *_: (401, iter([said.encode()])))
    place = os.environ["OPENAI_BASE_URL"].removeprefix("http://")
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://{address.format(place)}")
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with pytest.raises(ToolError, match=r"401.*\[hidden\]") as caught:
        (system := systems.load_system("openai:m")).translate(["A dog."])
    assert not re.search("made|012345|YW5u|u006d", f"{caught.value} {system.settings}")


def test_a_translation_that_has_the_key_as_a_word_stays_whole(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "universiteit")
    server.script = [reply("De universiteit.")]
    assert systems.load_system("openai:m").translate(["The university."]) == ["De universiteit."]


def test_a_reply_that_reasoning_cut_short_is_asked_for_again_without_a_limit(server):
    parts = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Een hond."}]
    server.script = [(200, {"error": {"code": 429}}), reply("", "length"), reply(parts)]
    assert systems.load_system("openai:m").translate(["A dog."]) == ["Een hond."]
    assert ["max_tokens" in request for *_, request in server.seen] == [True, True, False]


def test_a_reply_that_breaks_off_is_asked_for_again(server):
    server.script = [("cut", reply("Een hond.")[1]), reply("Een hond.")]
    assert systems.load_system("openai:m").translate(["A dog."]) == ["Een hond."]


def reasoning_model(_, request):
    """As GPT-5 does."""
    if refused := {"max_tokens", "temperature"} & set(request):
        return error(400, f"Unsupported: {min(refused)}")
    return request.get("max_completion_tokens", 9999) < 1000 and FAILURES["out of tokens"]


def small_context(_, request):
    """As vLLM does, with a model that reasons."""
    limit = request.get("max_tokens") or request.get("max_completion_tokens") or 4000
    return error(400, "The context is 4096 long.") if limit > 4096 else limit < 1000 and reply("", "length")


@pytest.mark.parametrize(
    ("rule", "parameters"),
    [
        (reasoning_model, set()),
        (small_context, {"temperature"}),
        (lambda _, asked: "max_tokens" in asked and (422, asked), {"temperature"}),
        (lambda _, asked: "temperature" in asked and error(400, "No."), {"max_tokens"}),
    ],
)
def test_only_refused_parameters_go_and_the_signature_says_so_also_from_the_cache(serve, rule, parameters):
    seen, english = serve(rule), [f"word {n}" for n in range(30)]
    assert cache.translate(systems.load_system("openai:m"), english, "key") == [
        each.upper() for each in english
    ]
    assert set(seen[-1]) == {"model", "messages", *parameters} and len(seen) < 30 + 25
    seen.clear()
    cache.translate(again := systems.load_system("openai:m"), english, "key")
    assert not seen and bool(again.observed) == ("temperature" not in parameters)
    signature = evaluate(again, size=1, tests=["systematicity"], noise=0).signature
    assert signature["systems"][0]["temperature"] == (
        0 if "temperature" in parameters else "the server's own"
    )


def test_a_run_resumes_under_its_cache_key_and_writes_the_api_key_nowhere(
    server, paradox, tmp_path, monkeypatch
):
    monkeypatch.setenv("PARADOX_CACHE", str(tmp_path / "cache"))
    run = ["run", "--system", "openai:m", "--size", 1, "--noise", 0, "--cache-key", "v1", "--out", tmp_path]
    server.script = [*[reply("Een zin.")] * 50, *[(401, {"error": KEY})] * 20]
    status, *shown = paradox(*run)
    assert status == 1
    server.seen.clear(), server.script.clear()
    assert paradox(*run)[0] == 0
    assert 680 - 50 <= len(server.seen) <= 680 - 8  # all but the last chunk was kept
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
            system = systems.load_system(
                f"openai:{model}", "de", prompt="In one word: what is the capital of {}?"
            )
            answers = system.translate(["France", "Italy", "Japan"])
            assert all(city in each for city, each in zip(["Paris", "Rome", "Tokyo"], answers, strict=True))
            assert systems.load_system(f"openai:{model}", "de").translate(["Good morning."]) != [""]
        finally:
            server.terminate()
