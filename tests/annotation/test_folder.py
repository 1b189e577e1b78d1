import csv
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from paradox.annotation import analysis, folder
from paradox.text.files import read_table


def sheet(sample, name, *labels, delimiter=",", encoding="utf-8"):
    with (sample / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    for row, text in zip(rows[1:], labels, strict=False):
        row[rows[0].index("labels")] = text
    with (sample.parent / name).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return sample.parent / name


def test_what_a_labeller_gets_names_no_system_and_holds_no_formula(sample):
    for name in ("label.html", "sheet.csv", "pairs.tsv"):
        assert not any(system in (sample / name).read_text() for system in ("fickle", "moody"))
    assert set(read_table(sample / "key.tsv")["system"]) == {"fickle", "moody"}
    cells = [cell for row in openpyxl.load_workbook(sample / "sheet.xlsx")["pairs"] for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=1+1")} == {"s"}
    assert "\"'=1+1" in (sample / "sheet.csv").read_text()


@pytest.mark.parametrize(
    "saved",
    [
        {"delimiter": ";", "encoding": "cp1252"},
        {"encoding": "utf-8-sig"},
        {"delimiter": "\t", "encoding": "utf-16"},
    ],
)
def test_a_sheet_comes_back_as_excel_saves_it(sample, paradox, saved):
    file = sheet(
        sample, "Anna.csv", "Target error; formatting", "", " source-ambiguity\nREPHRASING ", **saved
    )
    status, out, _ = paradox("annotate", "collect", sample, file, "--encoding", "windows-1252")
    assert (status, out.splitlines()[0]) == (0, "Anna: 2 of 8 pairs")
    assert list(folder.read(sample).labels["labels"]) == [
        "target_error;formatting",
        "rephrasing;source_ambiguity",
    ]
    shares = analysis.shares(folder.read(sample).pairs, folder.read(sample).labels)
    assert list(shares["value"]) == [0.25] * 4


def test_a_workbook_comes_back_with_a_title_and_its_sheets_moved(sample, paradox, tmp_path):
    book = openpyxl.load_workbook(sample / "sheet.xlsx")
    pairs = book["pairs"]
    pairs["H9"], pairs["I9"] = "synonym omitted", 12.5
    pairs.insert_rows(1, 2)
    pairs["A1"] = "Group 3"
    book.move_sheet(pairs, 1)
    book.save(tmp_path / "Bo.xlsx")
    assert paradox("annotate", "collect", sample, tmp_path / "Bo.xlsx")[0] == 0
    assert list(folder.read(sample).labels.iloc[0])[1:] == ["Bo", "synonym_omitted", "12.5"]
    pairs["H5"] = "rephrase"
    book.save(tmp_path / "Bo.xlsx")
    assert (
        "Bo.xlsx, row 5: unknown label 'rephrase'. Did you mean 'rephrasing'?"
        in paradox("annotate", "collect", sample, tmp_path / "Bo.xlsx")[2]
    )


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="no LibreOffice")
@pytest.mark.parametrize("form", ["xlsx", "csv"])
def test_a_real_spreadsheet_program_saves_it(sample, paradox, tmp_path, form):
    book = openpyxl.load_workbook(sample / "sheet.xlsx")
    book["pairs"]["H2"] = "formatting; rephrasing"
    book.save(tmp_path / "Cy.xlsx")
    command = [
        "soffice",
        f"-env:UserInstallation={(tmp_path / 'user').as_uri()}",
        "--convert-to",
        form,
        "--outdir",
        "saved",
    ]
    subprocess.run([*command, "Cy.xlsx"], cwd=tmp_path, check=True, capture_output=True)
    assert paradox("annotate", "collect", sample, tmp_path / f"saved/Cy.{form}")[0] == 0
    assert list(folder.read(sample).labels["labels"]) == ["rephrasing;formatting"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["formatting", "typo"], "Bo.csv, row 3: unknown label 'typo'"),
        (["synonym_omitted"], "row 2: synonym_omitted is for a synonym"),
        ([], "has no labels"),
    ],
)
def test_one_bad_file_imports_nothing(sample, paradox, labels, message):
    files = sheet(sample, "Anna.csv", "formatting"), sheet(sample, "Bo.csv", *labels)
    status, _, error = paradox("annotate", "collect", sample, *files)
    assert status == 2
    assert message in error
    assert folder.read(sample).labels.empty


def test_labels_are_added_and_never_overwritten(sample, run, paradox):
    for labels in (["formatting"], ["formatting"], ["", "rephrasing"]):
        assert paradox("annotate", "collect", sample, sheet(sample, "Anna.csv", *labels))[0] == 0
    before = (sample / "labels.tsv").read_text()
    file = sheet(sample, "Anna.csv", "target_error", "", "formatting")
    assert (
        "row 2: Anna has labelled this pair formatting before"
        in paradox("annotate", "collect", sample, file)[2]
    )
    assert "another sample" in paradox("annotate", "sample", run, "--out", sample)[2]
    assert (sample / "labels.tsv").read_text() == before
    assert paradox("annotate", "collect", sample, file, "--name", "Anna, later")[0] == 0
    assert len(folder.read(sample).labels) == 4


def test_drawing_again_spares_a_sheet_in_progress(sample, run):
    shutil.copy(sheet(sample, "x.csv", "formatting"), sample / "sheet.csv")
    folder.create(sample, run, {"systematicity": 4, "substitutivity": 4}, 1)
    assert "formatting" in (sample / "sheet.csv").read_text()


def test_a_short_run_says_so_and_another_samples_file_is_refused(sample, run, paradox, tmp_path):
    status, _, warning = paradox(
        "annotate", "sample", run, "--substitutivity", 0, "--out", tmp_path / "other"
    )
    assert status == 0
    assert "systematicity pairs, of 900 asked for" in warning
    file = sheet(sample, "Anna.csv", *[""] * 7, "formatting")
    assert "row 9: this sample has no pair" in paradox("annotate", "collect", tmp_path / "other", file)[2]


def test_agreement_matches_a_textbook_table():
    answers = ["aa"] * 20 + ["ab"] * 5 + ["ba"] * 10 + ["bb"] * 15
    names = {"a": "rephrasing", "b": "target_error"}
    rows = [
        (f"p{n}", who, names[each])
        for n, two in enumerate(answers)
        for who, each in zip("XY", two, strict=True)
    ]
    labels = pd.DataFrame([*rows, ("alone", "X", "formatting")], columns=["id", "labeller", "labels"])
    found = analysis.agreement(labels).set_index("label")
    assert list(found.index) == ["all", "rephrasing", "target_error"]
    expected = [50, 0.7, 1 - 99 * 15 / (55 * 45), 0.4]
    assert list(found.loc["all"]) == list(found.loc["rephrasing"]) == pytest.approx(expected)


def test_a_stored_sample_of_format_1_opens():
    stored = folder.read(Path(__file__).parents[1] / "stored/sample-1")
    assert (len(stored.pairs), list(stored.labels["labels"])) == (4, ["rephrasing;formatting"])


def people(sample):
    return folder.read(sample).labels.groupby("labeller")["labels"].agg(list).to_dict()


def test_a_student_counts_once_whatever_the_file_is_called(sample, paradox, tmp_path):
    files = [sheet(sample, name, "formatting") for name in ("Anna.csv", "anna (1).csv", "Copy of ANNA.csv")]
    book = openpyxl.load_workbook(sample / "sheet.xlsx")
    assert "[" in book["pairs"]["E2"].value + book["pairs"]["F2"].value
    book["pairs"]["H3"], book["pairs"]["J2"] = "rephrasing", "anna "
    book.save(tmp_path / "homework.xlsx")
    assert paradox("annotate", "collect", sample, *files, tmp_path / "homework.xlsx")[0] == 0
    assert people(sample) == {"Anna": ["formatting", "rephrasing"]}


def test_unnamed_sheets_stay_apart_and_naming_one_later_does_not_double_it(sample, paradox):
    files = sheet(sample, "sheet.csv", "formatting"), sheet(sample, "sheet (1).csv", "", "rephrasing")
    paradox("annotate", "collect", sample, *files)
    assert len(people(sample)) == 2
    paradox("annotate", "collect", sample, "--remove", "sheet.csv", "--rename", "sheet (1).csv", "Bo")
    assert "counts as “sheet”" in paradox("annotate", "collect", sample, files[0])[2]
    assert "now called Cy" in paradox("annotate", "collect", sample, files[0], "--name", "Cy")[2]
    assert people(sample) == {"Bo": ["rephrasing"], "Cy": ["formatting"]}
    assert "very same labels" in paradox("annotate", "collect", sample, files[0], "--name", "Di")[2]
    assert "Nobody is called 'Ed'" in paradox("annotate", "collect", sample, "--remove", "Ed")[2]
    assert paradox("annotate", "collect", sample, *(f"--remove={name}" for name in people(sample)))[0] == 0


def test_a_correction_holds_up_nobody_else_and_replaces_on_request(sample, paradox):
    paradox("annotate", "collect", sample, sheet(sample, "Anna.csv", "formatting"))
    files = sheet(sample, "Anna (1).csv", "target_error"), sheet(sample, "Bo.csv", "rephrasing")
    assert paradox("annotate", "collect", sample, *files)[0] == 2
    assert people(sample) == {"Anna": ["formatting"], "Bo": ["rephrasing"]}
    status, shown, _ = paradox("annotate", "collect", sample, *files, "--replace")
    assert status == 0 and people(sample) == {"Anna": ["target_error"], "Bo": ["rephrasing"]}
    assert folder.read(sample).pairs["source"][0] in shown and "rephrasing: Bo | target_error: Anna" in shown


def test_a_wrong_path_says_from_where_it_was_sought(paradox, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert f"no folder pairs, as seen from {tmp_path}" in paradox("annotate", "collect", "pairs", "a.csv")[2]
