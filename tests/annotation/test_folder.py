import csv
import re
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from paradox.annotation import analysis, folder, taxonomy
from paradox.book import labelling
from paradox.errors import InputError
from paradox.io.files import read_table
from paradox.site import PROJECT


def sheet(sample, name, *labels, by="", at="", mark="", delimiter=",", encoding="utf-8"):
    with (sample / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    for row, text in zip(rows[1:], labels, strict=False):
        row[rows[0].index("labels")] = text
    rows[1][0] = by
    time = at and f"2025-03-01T{at}:00.000Z"
    rows = [[*rows[0], "exported", "mark"], *([*row, time, mark] for row in rows[1:])]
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
        sample,
        "Anna.csv",
        "Target error; formatting",
        "",
        " source-ambiguity\nREPHRASING ",
        by="Anna",
        **saved,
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
    pairs["A2"], pairs["I9"], pairs["J9"] = "Bo", "synonym omitted", 12.5
    pairs.insert_rows(1, 2)
    pairs["A1"] = "Group 3"
    book.move_sheet(pairs, 1)
    book.save(tmp_path / "Bo.xlsx")
    assert paradox("annotate", "collect", sample, tmp_path / "Bo.xlsx")[0] == 0
    assert list(folder.read(sample).labels.iloc[0])[1:] == ["Bo", "synonym_omitted", "12.5"]
    pairs["I5"] = "rephrase"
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
    book["pairs"]["A2"], book["pairs"]["I2"] = "Cy", "formatting; rephrasing"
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
    saved = tmp_path / f"saved/Cy.{form}"  # its plain CSV may not be UTF-8
    assert paradox("annotate", "collect", sample, saved, "--encoding", "windows-1252")[0] == 0
    assert list(folder.read(sample).labels["labels"]) == ["rephrasing;formatting"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["formatting", "typo"], "Bo.csv, row 3: unknown label 'typo'"),
        (["synonym_omitted"], "row 2: synonym_omitted is for a synonym"),
        ([], "has no labels"),
    ],
)
def test_a_bad_file_is_refused_alone(sample, paradox, labels, message):
    files = sheet(sample, "Bo.csv", *labels, by="Bo"), sheet(sample, "Anna.csv", "formatting", by="Anna")
    status, out, error = paradox("annotate", "collect", sample, *files)
    assert (status, out.splitlines()[0]) == (2, "Anna: 1 of 8 pairs")
    assert message in error
    assert people(sample) == {"Anna": ["formatting"]} and len(read_table(sample / "shares.tsv"))


def test_drawing_again_spares_a_sheet_in_progress(sample, run):
    shutil.copy(sheet(sample, "x.csv", "formatting"), sample / "sheet.csv")
    folder.create(sample, run, {"systematicity": 4, "substitutivity": 4}, 1)
    assert "formatting" in (sample / "sheet.csv").read_text()
    with pytest.raises(InputError, match="another sample"):
        folder.create(sample, run, {"systematicity": 2}, 1)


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


@pytest.fixture
def collect(sample, paradox):
    """Gives the status and the messages."""
    return lambda *arguments: paradox("annotate", "collect", sample, *arguments)[::2]


def test_the_sheet_opens_on_the_name_and_offers_the_labels(sample):
    pairs = openpyxl.load_workbook(sample / "sheet.xlsx")["pairs"]
    assert (pairs["A1"].value, pairs.sheet_view.selection[0].activeCell) == ("labeller", "A2")
    assert (pairs["I1"].value, pairs.data_validations.dataValidation[0].sqref) == ("labels", "I2:I9")
    assert (pairs["D2"].value, "[" in pairs["F2"].value) == (taxonomy.TASKS["systematicity"], True)


@pytest.mark.parametrize("turns", ["on", "no", "o on", "n on", "o n o"])
def test_the_latest_export_counts_whole_in_any_order(sample, collect, tmp_path, turns):
    files = {"n": sheet(sample, "a.csv", "", "formatting", by="Anna", at="10:30", mark="m")}
    files["o"] = sheet(sample, "a (1).csv", "rephrasing", "formatting", by="ANNA", at="09:00", mark="m")
    (lock := tmp_path / "~$sheet.xlsx").write_bytes(b"\x04Anna" + b" " * 160)
    for turn in turns.split():
        status, said = collect(lock, *map(files.get, turn))
        assert status == 0 and "~$" not in said
    assert list(people(sample).values()) == [["formatting"]]
    assert ("replaces" if turns in ("on", "o on") else "a (1).csv does not count") in said


def test_a_corrected_sheet_is_asked_about_once_and_holds_up_nobody(sample, collect):
    old = sheet(sample, "sheet.csv", "formatting", "rephrasing", by="Anna")
    collect(old)
    new = sheet(sample, "sheet (1).csv", "target_error", by="anna ")
    files = new, old, sheet(sample, "b.csv", "rephrasing", by="Bo")
    for _ in range(2):
        status, said = collect(*files)
        assert status == 2 and "(1).csv: Anna has other labels, and no mark" in said
        assert people(sample) == {"Anna": ["formatting", "rephrasing"], "Bo": ["rephrasing"]}
    assert "replaces Anna's labels, and changes or clears 2" in collect(new, "--replace")[1]
    for options in ([], ["--replace"]):
        assert collect(*files, *options)[0] == 0
        assert people(sample) == {"Anna": ["target_error"], "Bo": ["rephrasing"]}
    assert collect(old, "--replace")[0] == collect(*files)[0] == 0
    assert people(sample)["Anna"] == ["formatting", "rephrasing"]


def test_of_two_new_sheets_of_one_student_the_teacher_chooses(sample, collect):
    files = sheet(sample, "a.csv", "formatting", by="Anna"), sheet(sample, "b.csv", "rephrasing", by="Anna")
    assert collect(*files, "--replace")[0] == 2 and people(sample) == {"Anna": ["formatting"]}
    assert collect(files[0], "--replace")[0] == collect(*files, "--replace")[0] == 0
    assert people(sample) == {"Anna": ["formatting"]}


@pytest.mark.parametrize("stem", ["sheet", "labels"])
def test_unsigned_files_wait_for_a_name_which_is_remembered(sample, collect, paradox, stem):
    files = sheet(sample, f"{stem}.csv", "formatting"), sheet(sample, f"{stem} (1).csv", "formatting")
    for given in (files[:1], files[1:], [*files, "--replace"]):
        status, said = collect(*given)
        assert status == 2 and "has no name under labeller" in said and not people(sample)
    collect(files[0], "--name", "Anna")
    assert "very same labels: Anna, Bo" in paradox("annotate", "collect", sample, files[1], "--name", "Bo")[1]
    assert collect(*files)[0] == 0 and list(people(sample)) == ["Anna", "Bo"]


def test_a_file_that_is_given_another_name_moves_there(sample, collect):
    collect(file := sheet(sample, "a.csv", "rephrasing", by="Anna"))
    collect(sheet(sample, "b.csv", "formatting", by="Bo"))
    assert collect(file, "--name", "Bo")[0] == 2 and people(sample)["Anna"] == ["rephrasing"]
    assert collect(file, "--name", "Cy")[0] == collect(file)[0] == 0
    assert people(sample) == {"Bo": ["formatting"], "Cy": ["rephrasing"]}


def export(sample, label, at, mark, by="Anna"):
    return sheet(sample, f"{by}-{mark}-{at[:2]}-{label}.csv", label, by=by, at=at, mark=mark)


def test_namesakes_stay_apart_and_a_sheet_with_their_name_is_in_doubt(sample, collect):
    files = [export(sample, "formatting", "09:00", "a"), export(sample, "rephrasing", "09:05", "b")]
    status, said = collect(*files)
    assert status == 0 and "counts as Anna (2): labels from another browser" in said
    collect(export(sample, "target_error", "10:00", "b"), *files)
    assert "from Anna or Anna (2)" in collect(sheet(sample, "c.csv", "rephrasing", by="Anna"), "--replace")[1]
    assert people(sample) == {"Anna": ["formatting"], "Anna (2)": ["target_error"]}


def test_one_student_in_two_browsers_can_be_joined(sample, collect):
    files = export(sample, "formatting", "09:00", "a"), export(sample, "rephrasing", "10:00", "b")
    collect(*files)
    collect(files[1], "--name", "Anna", "--replace")
    assert collect(*files)[0] == 0 and people(sample) == {"Anna": ["rephrasing"]}
    collect(export(sample, "target_error", "11:00", "b"))
    assert people(sample) == {"Anna": ["target_error"]}


def test_an_export_replaces_neither_a_sheet_nor_the_export_that_it_was_copied_from(sample, collect):
    collect(sheet(sample, "s.csv", "formatting", by="Anna"), export(sample, "rephrasing", "09:00", "a"))
    collect(export(sample, "target_error", "10:00", "a", by="Bo"))
    assert people(sample) == {"Anna": ["formatting"], "Anna (2)": ["rephrasing"], "Bo": ["target_error"]}


@pytest.mark.parametrize("time", ["09:00", ""])  # A spreadsheet program may turn the time into a date.
def test_an_export_that_was_saved_again_counts_once_and_its_edits_are_reported(sample, collect, time):
    collect(original := export(sample, "formatting", "09:00", "a"))
    assert collect(sheet(sample, "x.csv", "formatting", by="Anna", at=time, mark="a", delimiter=";")) == (
        0,
        "",
    )
    edited = export(sample, "rephrasing", time, "a")
    assert "edited after its export" in collect(edited)[1]
    assert people(sample) == {"Anna": ["formatting"]}
    collect(edited, "--replace")
    assert collect(original, edited)[0] == 0 and people(sample) == {"Anna": ["rephrasing"]}
    collect(export(sample, "target_error", "10:00", "a"))
    assert people(sample) == {"Anna": ["target_error"]}


def test_exports_of_format_1_open_and_a_later_one_is_asked_about(tmp_path):
    stored = shutil.copytree(PROJECT / "tests/stored/sample-1-collected", tmp_path / "stored")
    before, files = people(stored), [stored / "labels-Anna.csv", stored / "labels-Anna-later.csv"]
    assert not folder.collect(stored, files).refusals
    assert people(stored) == before == {"test": ["rephrasing;formatting"], "Anna B": ["rephrasing"]}
    (later := tmp_path / "later.csv").write_bytes(files[0].read_bytes().replace(b"T09", b"T11"))
    assert "no mark" in folder.collect(stored, [later]).refusals[0] and people(stored) == before
    assert not folder.collect(stored, [later], replace=True).refusals
    assert people(stored)["Anna B"] == ["formatting"]


def test_an_export_of_a_later_format_is_refused(sample, collect, tmp_path):
    pair = folder.read(sample).pairs["id"][0]
    (file := tmp_path / "a.csv").write_text(f"id,labeller,labels,format\n{pair},Anna,formatting,3\n")
    assert "Upgrade" in collect(file)[1] and not people(sample)


def test_disputed_pairs_are_glossed_and_marked():
    done = folder.read(PROJECT / "tests/stored/sample-1")
    rows = [("pair-9c9f8ba4ca", "Anna", "rephrasing", ""), ("pair-9c9f8ba4ca", "Bo", "target_error", "")]
    report = analysis.report(done.pairs, pd.DataFrame(rows, columns=folder.LABELS), done.glosses)
    source, _, variant, translation, _ = report.splitlines()[-5:]
    assert re.findall(r"\*(\S+)\*", source + variant) == ["minister,", "captain,"]
    assert "en[and] de[the] broers[brothers] in[in] *het[the]*" in translation


def test_the_page_and_both_sheets_have_the_everyday_glosses(sample, dutch, tmp_path):
    word, english = next(each for each in dutch.all_glosses().items() if each[0] not in dutch.glosses)
    folder.write(tmp_path / "new", folder.read(sample).pairs.assign(translation=word), dutch, 1)
    assert f'"{word}": "{english}"' in (tmp_path / "new/label.html").read_text()
    assert pd.read_csv(tmp_path / "new/sheet.csv")["translation"][0] == f"{word} [{english}]"
    assert openpyxl.load_workbook(tmp_path / "new/sheet.xlsx")["pairs"]["F2"].value == f"{word}\n[{english}]"


def test_renaming_and_removing_outlast_the_next_collection(sample, collect):
    files = [sheet(sample, "a.csv", "formatting", by="Ann", at="09:00", mark="a")]
    files += [sheet(sample, "t.csv", "target_error", by="test")]
    collect(*files)
    assert "differently" in collect("--rename", "Ann", "test")[1]
    assert "A name is empty" in collect("--rename", "Ann", " ")[1]
    assert "Nobody is called 'Ed'" in collect("--remove", "Ed")[1]
    collect("--remove", "Test", "--rename", "Ann", "Anna")
    assert (
        "was removed"
        in collect(*files, sheet(sample, "b.csv", "rephrasing", by="Ann", at="10:00", mark="a"))[1]
    )
    assert people(sample) == {"Anna": ["rephrasing"]}
    assert collect(files[1], "--remove", "Anna", "--name", "test")[0] == 0 and list(people(sample)) == [
        "test"
    ]


def test_stored_labels_are_replaced_only_on_request(tmp_path):
    stored = shutil.copytree(PROJECT / "tests/stored/sample-1", tmp_path / "stored")
    file = tmp_path / "new.csv"
    file.write_text("id,labeller,labels,exported\npair-7f51f6d10f,test,formatting,2025-03-01T09:00:00.000Z")
    assert folder.collect(stored, [file]).refusals and people(stored) == {"test": ["rephrasing;formatting"]}
    assert not folder.collect(stored, [file], replace=True).refusals
    assert people(stored) == {"test": ["formatting"]}


def test_a_file_of_several_labellers_must_name_each_row(sample, collect, tmp_path):
    a, b = folder.read(sample).pairs["id"][:2]
    file, rows = tmp_path / "all.csv", f"id,labeller,labels\n{a},Anna,formatting\n{a},Bo,rephrasing\n"
    for row, message in ((f"{b},,formatting", "row 4 has no labeller"), (f"{a},bo,formatting", "Keep one")):
        file.write_text(rows + row)
        assert message in collect(file)[1] and not people(sample)
    file.write_text(rows)
    assert collect(file) == (0, "") and people(sample) == {"Anna": ["formatting"], "Bo": ["rephrasing"]}


def test_the_chapter_takes_what_it_can_and_writes_nothing(sample):
    good, bad = (
        str(sheet(sample, "a.csv", "formatting", by="Anna")),
        str(sheet(sample, "b.csv", "typo", by="Bo")),
    )
    found = labelling.own_labels(str(sample), [good, bad])
    assert (len(found.labels), len(found.refusals), people(sample)) == (1, 1, {})
    with pytest.raises(InputError, match="unknown label"):
        labelling.own_labels(str(sample), bad)


@pytest.mark.slow
def test_the_teaching_page_draws_twenty_pairs(paradox, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    section = (PROJECT / "book/teaching.md").read_text().partition("## Labelling as a class")[2]
    for command in re.findall(r"(?m)^ +paradox (.*)", section)[:2]:
        assert paradox(*command.split())[0] == 0
    assert len(folder.read(tmp_path / "out/pairs").pairs) == 20


def test_a_wrong_path_says_from_where_it_was_sought(paradox, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert f"no folder pairs, as seen from {tmp_path}" in paradox("annotate", "collect", "pairs", "a.csv")[2]
