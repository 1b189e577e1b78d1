"""Nothing of a user's is replaced, and no secret is written, by any command."""

import gzip
import hashlib
import json
import re
import shutil
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paradox import InputError, evaluate, load_system
from paradox.annotation import folder, sheets
from paradox.io import encodings, outputs
from paradox.io.files import read_lines, write_lines
from paradox.io.secrets import shown_command
from paradox.suites.corpus import reading
from paradox.systems.checkpoint import fairseq_available
from paradox.text.sentences import draw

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
        pytest.skip("fairseq is not installed")
    write_lines(tmp_path / name, ["mine"])
    status, _, error = paradox(*commands[command], "--out", tmp_path)
    assert (status, contents(tmp_path)) == (2, {name: b"mine\n"})
    assert name.partition("/")[0] in error


@pytest.mark.parametrize(
    ("command", "name"), [("export", "source.txt"), ("run", "summary.tsv"), ("suite", "trees.txt")]
)
def test_our_own_folder_serves_again_unless_edited(paradox, commands, tmp_path, command, name):
    write_lines(tmp_path / "notes.txt", ["mine"])
    assert paradox(*commands[command], "--out", tmp_path)[0] == 0
    first = contents(tmp_path)
    assert paradox(*commands[command], "--out", tmp_path)[0] == 0
    assert contents(tmp_path) == first
    write_lines(tmp_path / name, ["edited"])
    assert paradox(*commands[command], "--out", tmp_path)[0] == 2
    assert read_lines(tmp_path / name) == ["edited"]


def test_a_folder_as_the_first_release_listed_it_serves_again(paradox, commands, tmp_path):
    shutil.copytree(STORED / "result-1", tmp_path, dirs_exist_ok=True)
    assert paradox(*commands["run"], "--out", tmp_path)[0] == 2  # without the list, they may be anyone's
    listed = {name: [hashlib.sha256(data).hexdigest()] for name, data in contents(tmp_path).items()}
    (tmp_path / ".paradox-files.json").write_text(json.dumps({"format": 1, "files": listed}))
    assert paradox(*commands["run"], "--out", tmp_path)[0] == 0
    assert "cmd:cat" in (tmp_path / "summary.tsv").read_text()


def test_a_folder_in_use_is_refused_and_what_a_kill_left_is_cleared(paradox, commands, tmp_path):
    program = "import pathlib; from paradox.io.outputs import writing\n"
    program += "with writing(pathlib.Path(), []): print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    write_lines(tmp_path / ".part-one/notes.txt", ["mine"])
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, **pipes) as other:
        other.stdout.readline()
        status, _, error = paradox(*commands["run"], "--out", tmp_path)
        other.kill()
    assert (status, "Another run" in error, len(list(tmp_path.glob(".part-*")))) == (2, True, 2)
    assert paradox(*commands["run"], "--out", tmp_path)[0] == 0
    assert {path.name for path in tmp_path.glob(".*")} == {".part-one", outputs.LEDGER}


def test_a_run_holds_its_folder_while_it_translates(paradox, tmp_path):
    second = f"{sys.executable} -m paradox export --size 1 --out {tmp_path}"
    options = ["--size", 1, "--noise", 0, "--out", tmp_path]
    status, _, error = paradox("run", "--system", f"cmd:{second}; cat", *options)
    assert (status, "Another run" in error, (tmp_path / "suite.json").exists()) == (0, True, False)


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


@given(
    st.sampled_from(
        ["A1={} sh", "sh -k {}", "sh -u:{}", "sh -H 'C: s={}'", "A=`echo {}` sh", "sh # {}", "{}"]
    ),
    st.text("ab '\"\\=;$(/", max_size=6),
    st.text("ab '\"\\=;$(/", max_size=6),
)
def test_a_secret_is_not_shown_wherever_a_command_has_it(command, before, after):
    assert KEY not in shown_command(command.format(before + KEY + after))


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("cat", "cat"),
        ("sh 'my model.sh'", "sh 'my model.sh'"),
        ("A=1 sh -u 'my model.sh' other.sh", "sh 'my model.sh' #HASH"),
        ("unknown", "#HASH"),
        (f"sh {'x' * 5000}", "sh #HASH"),
    ],
    ids=range(5),
)
def test_a_command_is_shown_as_its_program_its_files_and_a_hash(tmp_path, monkeypatch, command, shown):
    monkeypatch.chdir(tmp_path)
    Path("my model.sh").touch()
    assert re.sub("#[0-9a-f]{8}$", "#HASH", shown_command(command)) == shown
    assert shown_command(f"{command} -a") != shown_command(f"{command} -b")


def test_nothing_is_hidden_in_a_translation():
    assert load_system("cmd:env TOKEN=universiteit cat").translate(["universiteit"]) == ["universiteit"]


@pytest.mark.parametrize("words", [[f"mt --key {KEY}"], ["cmd:mt", "--key", KEY], ["cmd:mt", f"-k{KEY}"]])
def test_a_mistyped_command_is_refused_without_its_key(paradox, tmp_path, words):
    status, _, error = paradox("run", "--size", 1, "--out", tmp_path, "--system", *words)
    assert status == 2 and KEY not in error


def test_a_commands_key_reaches_no_output(paradox, tmp_path, monkeypatch):
    monkeypatch.setenv("PARADOX_CACHE", str(tmp_path / "work/cache"))
    command = f"""cmd:API_KEY={KEY} sh -c 'sed "s/^/Zin /"'"""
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


def test_slots_that_would_make_too_much_text_are_refused_before_they_are_filled(paradox, tmp_path):
    text = "The {person} {transitive_sg} the {elite} " + "again " * 8000
    write_lines(tmp_path / "pairs.csv", ["source,variant", *(f"{text}{n}.,{text}." for n in range(20))])
    status, _, error = paradox(
        "export", "--suite", tmp_path / "pairs.csv", "--size", "all", "--out", tmp_path
    )
    assert (status, "bytes, the limit" in error) == (2, True)


def test_a_far_cell_does_not_widen_a_workbook(paradox, commands, tmp_path):
    paradox(*commands["sample"], "--out", tmp_path)
    book = openpyxl.load_workbook(shutil.copy(tmp_path / "sheet.xlsx", tmp_path / "far.xlsx"))
    book.active["XFD1048576"] = "far"
    book.save(tmp_path / "far.xlsx")
    assert sheets.read_sheet(tmp_path / "far.xlsx").equals(sheets.read_sheet(tmp_path / "sheet.xlsx"))
