"""Nothing of a user's is replaced, and no secret is written, by any command."""

import gzip
import json
import shutil
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import openpyxl
import pytest

from paradox import InputError, evaluate
from paradox.annotation import folder, sheets
from paradox.suites.corpus import reading
from paradox.text import encodings, outputs
from paradox.text.files import read_lines, write_lines
from paradox.text.secrets import hide_secrets
from paradox.text.sentences import draw
from paradox.training.run import fairseq_available

STORED, KEY = Path(__file__).with_name("stored"), "s3cr3t-only-for-a-test"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    evaluate(lambda lines: [f"Zin {draw(each)}" for each in lines], size=1, noise=0).write(out)
    return out


@pytest.fixture
def commands(run):
    return {
        "export": ["export", "--size", 1],
        "run": ["run", "--system", "cmd:cat", "--size", 1],
        "score": ["score", STORED / "suite-1", STORED / "suite-1/dutch.txt"],
        "suite": ["suite", "--corpus", reading.EXAMPLES, "--size", 1],
        "sample": ["annotate", "sample", run, "--systematicity", 1, "--substitutivity", 1],
        "train": ["train", "--recipe", "desk"],
    }


def contents(out):
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("export", "source.txt"), ("export", "suite.json"), ("run", "run.json"), ("run", "comparison.tsv"),
        ("score", "report.html"), ("suite", "idioms.tsv"), ("sample", "key.tsv"), ("sample", "label.html"),
        ("train", "runs.tsv"), ("train", "full-seed1/model/mine.bin"),
    ],
)  # fmt: skip
def test_someone_elses_file_is_refused_before_anything_is_written(paradox, commands, tmp_path, command, name):
    if command == "train" and not fairseq_available():
        pytest.skip("a pip install has no fairseq")
    write_lines(tmp_path / name, ["mine"])
    status, _, error = paradox(*commands[command], "--out", tmp_path)
    assert (status, contents(tmp_path)) == (2, {name: b"mine\n"})
    assert name.partition("/")[0] in error


@pytest.mark.parametrize(
    ("command", "name"), [("export", "source.txt"), ("run", "summary.tsv"), ("suite", "trees.txt")]
)
def test_our_own_folder_serves_again_also_from_an_earlier_release_unless_edited(
    paradox, commands, tmp_path, command, name
):
    write_lines(tmp_path / "notes.txt", ["mine"])
    assert paradox(*commands[command], "--out", tmp_path)[0] == 0
    first = contents(tmp_path)
    assert paradox(*commands[command], "--out", tmp_path)[0] == 0
    (tmp_path / outputs.LEDGER).unlink()
    assert paradox(*commands[command], "--out", tmp_path)[0] == 0
    assert contents(tmp_path) == first
    write_lines(tmp_path / name, ["edited"])
    assert paradox(*commands[command], "--out", tmp_path)[0] == 2
    assert read_lines(tmp_path / name) == ["edited"]


def test_an_input_is_never_replaced_even_if_we_wrote_it(paradox, commands, tmp_path):
    assert paradox(*commands["suite"], "--out", tmp_path)[0] == 0
    status, _, error = paradox("suite", "--corpus", tmp_path / "trees.txt", "--size", 1, "--out", tmp_path)
    assert (status, "is an input" in error) == (2, True)


def test_a_full_disk_leaves_no_part_of_a_sample(paradox, commands, tmp_path, monkeypatch):
    def half(_, path):
        Path(path).write_bytes(b"PK")
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(openpyxl.Workbook, "save", half)
        assert paradox(*commands["sample"], "--out", tmp_path)[0] == 1
    assert contents(tmp_path) == {}
    assert paradox(*commands["sample"], "--out", tmp_path)[0] == 0
    assert len(sheets.read_sheet(tmp_path / "sheet.xlsx")) == len(folder.read(tmp_path).pairs) > 0


def test_a_kill_while_the_files_move_leaves_them_ours(tmp_path, monkeypatch):
    def write(text):
        with outputs.writing(tmp_path, ["a", "b"]) as staging:
            for name in "ab":
                write_lines(staging / name, [text])

    write("old")
    real, moved = Path.replace, []

    def once(path, target):
        if target.parent == tmp_path and target.name in "ab" and moved.append(target) is None and moved[1:]:
            raise KeyboardInterrupt
        return real(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", once)
        write("new")
    assert sorted(read_lines(tmp_path / name)[0] for name in "ab") == ["new", "old"]
    write("last")
    assert read_lines(tmp_path / "a") == read_lines(tmp_path / "b") == ["last"]


@pytest.mark.parametrize(
    "command",
    [
        "API_KEY={} mt", "DEEPL_AUTH_KEY='{}' mt", "mt --api-key {}", "mt --token={} -v", "mt -u anna:{}",
        "mt -H 'Authorization: Bearer {}'", 'mt -H "x-api-key: {}"', "mt https://anna:{}@mt.invalid/",
        "mt 'https://mt.invalid/?to=nl&key={}&v=2'", """mt -d '{"password": "{}"}'""", "mt sk-{}",
    ],
)  # fmt: skip
def test_a_secret_is_hidden_wherever_a_command_has_it(command):
    assert KEY not in hide_secrets(command.replace("{}", KEY)) != "[hidden]"


@pytest.mark.parametrize(
    "command", ["mt --max-tokens 99 --tokenizer moses", 'API_KEY=$KEY mt --key "$KEY"', "tr a b"]
)
def test_a_command_without_a_secret_keeps_its_name(command):
    assert hide_secrets(command) == command


def test_a_commands_key_reaches_no_output(paradox, tmp_path, monkeypatch):
    monkeypatch.setenv("PARADOX_CACHE", str(tmp_path / "work/cache"))
    command = f"""cmd:API_KEY={KEY} sh -c 'sed "s/^/$API_KEY /"'"""
    write_lines(tmp_path / "runs.tsv", ["system\tgroup\tseed\tstep", f"{command}\tone\t1\t12,000"])
    shown = []
    for systems in (
        ["--system", command],
        ["--runs", tmp_path / "runs.tsv"],
        ["--system", f"{command}; false"],
    ):
        shown += paradox("run", *systems, "--size", 1, "--cache-key", "1", "--out", tmp_path / "work/out")
    assert shown[::3] == [0, 0, 1] and KEY not in str(shown)
    assert not any(KEY.encode() in data for data in contents(tmp_path / "work").values())
    assert json.loads((tmp_path / "work/out/run.json").read_text())["systems"][0]["step"] == "12000"


def test_ctrl_c_does_not_wait_for_a_server_that_never_answers(tmp_path, monkeypatch):
    asked, over = threading.Event(), threading.Event()

    class Stuck(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.set()
            over.wait()

    with ThreadingHTTPServer(("127.0.0.1", 0), Stuck) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        program = "import signal; signal.signal(2, signal.default_int_handler); import paradox.__main__"
        process = subprocess.Popen(
            [sys.executable, "-c", program, "run", "--system", "openai:m", "--size", "1", "--out", tmp_path]
        )
        try:
            assert asked.wait(120)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130  # while the server still holds its requests
        finally:
            process.kill()
            over.set()
            server.shutdown()


def test_too_many_lines_are_refused_before_they_are_split(tmp_path, monkeypatch):
    monkeypatch.setattr(encodings, "MOST_LINES", 1000)
    (tmp_path / "file.gz").write_bytes(gzip.compress(b"\n" * 1001))
    with pytest.raises(InputError, match="limit of 1,000 lines"):
        read_lines(tmp_path / "file.gz")


def test_a_far_cell_does_not_widen_a_workbook(paradox, commands, tmp_path):
    paradox(*commands["sample"], "--out", tmp_path)
    book = openpyxl.load_workbook(shutil.copy(tmp_path / "sheet.xlsx", tmp_path / "far.xlsx"))
    book.active["XFD1048576"] = "far"
    book.save(tmp_path / "far.xlsx")
    assert sheets.read_sheet(tmp_path / "far.xlsx").equals(sheets.read_sheet(tmp_path / "sheet.xlsx"))
