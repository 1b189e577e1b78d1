import json
import subprocess
import sys
from pathlib import Path

import pytest
from sacremoses import MosesTokenizer

from paradox import systems
from paradox.io.files import read_lines, read_table, write_lines

STORED = Path(__file__).with_name("stored")


def numbers(folder):
    return read_table(folder / "summary.tsv").drop(columns="system").to_numpy().tolist()


def test_run_and_score_agree_on_plain_and_on_moses_text(paradox, tmp_path):
    suite = ["--size", 1, "--seed", 3]
    assert paradox("run", "--system", "desk-full", "--beam", 1, *suite, "--out", tmp_path / "run")[0] == 0
    assert paradox("export", *suite, "--out", tmp_path / "suite")[0] == 0
    plain = systems.load_system("desk-full", beam=1).translate(read_lines(tmp_path / "suite/source.txt"))
    moses = MosesTokenizer("nl")
    for name, lines in {"plain": plain, "moses": [moses.tokenize(t, return_str=True) for t in plain]}.items():
        write_lines(tmp_path / f"{name}.txt", lines)
        assert (
            paradox("score", tmp_path / "suite", tmp_path / f"{name}.txt", "--out", tmp_path / name)[0] == 0
        )
        assert numbers(tmp_path / name) == numbers(tmp_path / "run")

    header = "system test condition data value low high n excluded warning"
    assert read_lines(tmp_path / "run/summary.tsv")[0].split("\t") == header.split()
    assert len(read_table(tmp_path / "run/items.tsv")) == 40 + 400 + 220
    signature = json.loads((tmp_path / "run/run.json").read_text())
    assert [signature[key] for key in ("size", "seed", "rules", "language")] == [1, 3, "audited", "nl"]
    assert signature["systems"][0]["beam"] == 1
    assert signature["suite_hash"] == json.loads((tmp_path / "plain/run.json").read_text())["suite_hash"]


def test_a_suite_stored_in_format_1_scores_as_it_did(paradox, tmp_path):
    assert paradox("score", STORED / "suite-1", STORED / "suite-1/dutch.txt", "--out", tmp_path)[0] == 0
    verdicts = read_table(tmp_path / "items.tsv")[["condition", "verdict"]].to_numpy().tolist()
    assert dict(verdicts) == {
        "np": "1",
        "vp": "0",
        "s1_prime": "1",
        "s3": "0",
        "sentence": "0",
        "synonym": "1",
        "literal": "1",
    }


def test_a_runs_table_carries_its_columns_and_a_failure_keeps_earlier_systems(paradox, tmp_path):
    (tmp_path / "runs.tsv").write_text(
        "system\tgroup\tseed\tstep\ncmd:cat\tsmall\t2\t50\ncmd:false\tfull\t\t\n"
    )
    status, _, error = paradox("run", "--runs", tmp_path / "runs.tsv", "--size", 1, "--out", tmp_path)
    assert (status, "cmd:false ended with status 1" in error) == (1, True)
    rows = read_table(tmp_path / "summary.tsv")[["system", "group", "seed", "step"]].drop_duplicates()
    assert rows.to_numpy().tolist() == [["cmd:cat", "small", "2", "50"]]
    assert "cmd:cat" in (tmp_path / "report.html").read_text()


def test_a_comparison_is_written_for_several_systems_and_removed_for_one(paradox, tmp_path):
    options = ["--size", 1, "--out", tmp_path]
    assert paradox("run", "--system", "cmd:tr a-m n-z", "--system", "cmd:tr -d aeiou", *options)[0] == 0
    assert len(read_table(tmp_path / "comparison.tsv", ["difference", "low", "high", "p_corrected"])) == 10
    status, shown, _ = paradox("run", "--system", "cmd:cat", *options)
    assert (status, "no score" in shown, "0 of 100 sentences changed" in shown) == (0, True, True)
    assert not (tmp_path / "comparison.tsv").exists()


def test_a_translation_of_an_export_without_controls_serves_for_a_new_export(paradox, tmp_path):
    assert paradox("export", "--suite", STORED / "suite-1", "--out", tmp_path)[0] == 0
    assert len(read_lines(tmp_path / "source.txt")) == len(read_lines(STORED / "suite-1/source.txt")) + 1
    status, shown, _ = paradox(
        "score", tmp_path, STORED / "suite-1/dutch.txt", "--rules", "audited", "--out", tmp_path
    )
    assert (status, "has no translation of 1 of 1 controls" in shown) == (0, True)


def test_a_suite_stored_in_format_2_scores_with_its_controls(paradox, tmp_path):
    folder = STORED / "suite-2"
    assert paradox("score", folder, folder / "german.txt", "--rules", "audited", "--out", tmp_path)[0] == 0
    items = read_table(tmp_path / "items.tsv").query("test == 'idioms' and data == 'unsupportive'")
    assert items[["word", "verdict", "known"]].to_numpy().tolist() == [["piece of cake", "1", "1"]]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --system nothing --size 1 --out out", "Unknown system 'nothing'"),
        ("run --system desk-full --size 0 --out out", "--size: expected a whole number from 1"),
        ("run --system desk-full --suite missing --out out", "Unknown suite 'missing'"),
        ("run --system desk-full --suite paper --out out", "PARADOX_MIRROR"),
        ("run --system desk-full --size 1 --out short.txt", "Cannot use short.txt as a folder"),
        ("run --system desk-full --size 1 --prompt Translate --out out", "{} where the sentence goes"),
        ("run --system openai:model --size 1 --out out", "Set OPENAI_BASE_URL"),
        ("forms --system desk-full --out short.txt", "short.txt exists"),
        ("export --language fi --out out", "word lists, which fi lacks"),
        ("score . short.txt --out out", "no suite.json"),
        ("score SUITE short.txt --out out", "short.txt has 1 lines, but"),
        ("score SUITE missing.txt --out out", "missing.txt: No such file"),
        ("score SUITE short.txt --name a --name b --out out", "2 names for 1 systems"),
    ],
)
def test_bad_input_gives_status_2_and_one_line(paradox, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    Path("short.txt").write_text("Een zin.\n")
    status, _, error = paradox(*(STORED / "suite-1" if word == "SUITE" else word for word in command.split()))
    assert (status, error.count("\n")) == (2, 1)
    assert message in error
    assert not Path("out").exists()


def test_translate_reads_standard_input():
    command = [Path(sys.executable).with_name("paradox"), "translate", "--system", "desk-full"]
    done = subprocess.run(command, input=b"I have a dog.\r\n\r\n", capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (b"Ik heb een hond.\n\n", b"")


@pytest.mark.parametrize(
    "arguments", [["--help"], ["score", STORED / "suite-1", STORED / "suite-1/dutch.txt", "--out", "."]]
)
def test_help_and_scoring_import_no_neural_library(tmp_path, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "paradox", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "paradox.cli" in imported
    assert not imported & {"torch", "fairseq", "ctranslate2", "transformers"}


def test_score_reads_a_named_encoding_and_guesses_none(paradox, tmp_path):
    lines = [f"{line} één ř" for line in read_lines(STORED / "suite-1/dutch.txt")]
    (file := tmp_path / "czech.txt").write_bytes("\n".join(lines).encode("windows-1250"))
    command = ["score", STORED / "suite-1", file, "--out", tmp_path]
    assert "--encoding" in paradox(*command)[2]
    assert paradox(*command, "--encoding", "windows-1250")[0] == 0
    assert read_table(tmp_path / "items.tsv")["translation"].str.endswith("één ř").all()
    for encoding, message in (
        ("utf-8", "line 1: not valid UTF-8"),
        ("klingon", "no text encoding 'klingon'"),
    ):
        status, _, error = paradox(*command, "--encoding", encoding)
        assert status == 2 and message in error
