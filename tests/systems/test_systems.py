import signal
import subprocess
import sys

import pytest

from paradox import InputError, ToolError, suites, systems
from paradox.suites.suite import sentences
from paradox.systems import ct2
from paradox.systems.system import Options


@pytest.fixture(scope="module")
def desk():
    return systems.load_system("desk-full")


def test_the_shipped_model_translates_and_keeps_empty_lines(desk):
    english = ["I have a dog.", "", "The woman sees the king."]
    assert desk.translate(english) == ["Ik heb een hond.", "", "De vrouw ziet de koning."]


def test_a_translation_does_not_depend_on_its_batch(desk):
    english = sentences(suites.load_suite(size=1, tests=["systematicity"]).items)
    assert desk.translate(english)[::6] == [desk.translate([sentence])[0] for sentence in english[::6]]


def test_fast_decoding_keeps_most_simple_translations_and_is_signed(desk):
    fast = systems.load_system("desk-full", fast=True)
    english = sentences(suites.load_suite(size=2, tests=["systematicity"]).items)
    assert 0.5 < sum(map(str.__eq__, fast.translate(english), desk.translate(english))) / len(english) < 1
    assert (fast.settings["precision"], fast.settings["shortlist"]) == ("int8", True)
    assert desk.settings["precision"] == "float32"


def test_an_input_too_long_for_the_model_is_translated_in_parts(caplog):
    [dutch] = systems.load_system("desk-full", beam=1).translate(
        ["I have a dog. " * 90 + "I have a cat. " * 90]
    )
    assert "hond" in dutch
    assert "kat" in dutch
    assert "translated in parts" in caplog.text


def test_a_gpu_that_does_not_work_is_passed_over_unless_it_was_asked_for(monkeypatch, caplog):
    import ctranslate2

    if ctranslate2.get_cuda_device_count():
        pytest.skip("this machine has a GPU")
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    assert systems.load_system("desk-full").translate(["I have a dog."]) == ["Ik heb een hond."]
    assert "Translating on the CPU" in caplog.text
    with pytest.raises(ToolError, match="device cuda"):
        systems.load_system("desk-full", device="cuda").translate(["I have a dog."])


def test_characters_that_no_file_can_hold_are_replaced():
    assert systems.load_system(lambda _: ["a\0b\ud800\x1b$"]).translate(["x"]) == ["a\ufffdb\ufffd\ufffd$"]


def test_a_command_gets_sentences_as_text(tmp_path):
    english = [f"$(touch {tmp_path}/made) `x`; café", "", "a\u2028b"]
    assert systems.load_system("cmd:cat | cat").translate(english) == english
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("command", ["cat; echo", r"cat; printf ' \r\n\n'", "head -c -1", "cat /dev/stdin"])
def test_a_command_may_end_its_output_as_a_file_may(command):
    english = [f"Sentence {n}." for n in range(20_000)]  # more than a pipe holds
    assert systems.load_system(f"cmd:{command}").translate(english) == english


@pytest.mark.parametrize(
    "command", ["sleep 600", "cat; exec >&-; sleep 600", "while sleep .1; do printf .; done"]
)
def test_a_command_that_hangs_is_ended(command):
    with pytest.raises(ToolError, match="--timeout"):
        systems.load_system(f"cmd:{command}", timeout=1).translate(["One."])


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_all_that_a_command_started_ends_with_the_run(ending):
    command = f"cmd:(trap '' TERM; echo started >&2; sleep 600) & sleep {600 if ending else 0.2}; cat"
    program = "import signal, paradox; signal.signal(2, signal.default_int_handler); "
    program += f"paradox.load_system({command!r}).translate(['One.'])"
    run = subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE)
    assert run.stderr.readline() == b"started\n"
    if ending:
        run.send_signal(ending)
    run.communicate(timeout=60)  # its standard error closes only once every process that shares it is gone
    assert (run.returncode == 0) == (ending is None)


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("cmd:exit 3", "status 3"),
        ("cmd:head -n 1", "1 translations for 2 sentences"),
        ("cmd:yes Enter a sentence:", "more lines than its 2 sentences"),
        ("cmd:yes ''", "more lines than its 2 sentences"),
        (r"cmd:yes | tr -d '\n'", "a line of over 100,000"),
        (r"cmd:printf 'a\n\351\n'", "line 2: .*UTF-8"),
        (lambda _: ["a", "b" * 100_001], "over 100,000 characters for sentence 2"),
        (lambda _: "ab", "returned a str"),
        (lambda _: ["a", None], "None for sentence 2"),
    ],
)
def test_a_failing_system_is_never_scored(system, message):
    with pytest.raises(ToolError, match=message):
        systems.load_system(system).translate(["One.", "Two."])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["desk-ful"], "desk-full.*fairseq:PATH"),
        (["cmd: "], "Unknown system"),
        (["ct2:nowhere"], r"no model\.bin"),
        (["hf:./nowhere"], "no folder|`hf` extra"),
        (["desk-full", "de"], "into nl, not en into de"),
        (["desk-full", "nl", 0], "beam"),
    ],
)
def test_a_wrong_system_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        systems.load_system(*arguments)


def test_each_copy_of_a_sentence_is_a_sample_of_its_own():
    hot = systems.load_system("desk-small", beam=1, temperature=2)
    assert len(set(hot.translate(["The old man walks along the river."] * 8))) > 4


@pytest.mark.parametrize(("limit", "workers"), [("", 3), ("2", 2), ("64", 3), ("0", 1), ("4,2", 3)])
def test_omp_num_threads_limits_the_threads_that_translate(monkeypatch, limit, workers):
    monkeypatch.setattr("paradox.cores.cores", lambda: 3)
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    assert ct2.translator(systems.MODELS / "desk-small", "cpu", Options()).num_translators == workers
