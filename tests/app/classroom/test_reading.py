"""Tables as forms and course sites export them, and links as students paste them."""

import csv
import datetime
from pathlib import Path
from urllib.parse import quote

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nudgelab.app.classroom.columns import Columns
from nudgelab.app.classroom.hand_ins import read_hand_ins
from nudgelab.app.classroom.marks import kinds_in
from nudgelab.app.classroom.pasted import queries_in
from nudgelab.app.classroom.students import read_student_table
from nudgelab.app.errors import UserError

DATA = Path(__file__).parents[2] / "data"
QUERY = "view=homework&hide=answers,wind&state_slope=-0.5+m&belief_slope=1%2B"
LINK = f"https://example.edu/my-lab/?{QUERY}"


def read(path, **picked):
    picked = Columns(**picked)
    return read_hand_ins(read_student_table(Path(path), picked), kinds_in, picked)


def choices(text, **picked):
    Path("in.csv").write_text(text, encoding="utf-8")
    return {each.student: each.work.get("cases", {}).get("choices") for each in read("in.csv", **picked)}


@pytest.mark.parametrize("as_workbook", [False, True])
@pytest.mark.parametrize("path", sorted((DATA / "exports").glob("*.csv")), ids=lambda path: path.stem)
def test_an_export_gives_each_students_latest_link(path, as_workbook):
    if as_workbook:
        book = openpyxl.Workbook()
        book.active.append(["Notes for the tutors"])
        sheet = book.create_sheet()
        for row in csv.reader(path.read_text(encoding="utf-8-sig").splitlines(keepends=True)):
            sheet.append(row)
        book.save(path := "export.xlsx")
    first, second, third = read(path)
    assert (first.work["cases"]["choices"], second.work["cases"]["choices"], third.work) == ("_ab", "_cs", {})
    assert first.student in ("s01@example.edu", "Student One") and "has no link" in third.notes[0]


def test_a_workbooks_numbers_times_and_titled_links():
    book = openpyxl.Workbook()
    book.active.append(["Student ID", "Timestamp", "Link"])
    book.active.append([20270001, datetime.datetime(2027, 2, 1), "Seeing is not doing"])
    book.active.append([20270001, datetime.datetime(2027, 1, 2), "/?choices=_b"])
    book.active["C2"].hyperlink = "https://example.edu/?choices=_a"
    book.save("in.xlsx")
    (only,) = read("in.xlsx")
    assert (only.student, only.work["cases"]["choices"]) == ("20270001", "_a")
    assert only.notes == ["handed in several links for the cases; the later, on line 2, counts"]


@pytest.mark.parametrize(
    "pasted",
    [
        f"My work ({LINK}). Thanks!",
        f"[mine]({LINK})",
        f"“{LINK}”,",
        f"&lt;{LINK.replace('&', '&amp;')}&gt;",
        f"{LINK}#top",
        LINK.removeprefix("https://"),
        LINK.replace("&state", "&sta\r\nte"),
        f"https://eur01.safelinks.protection.outlook.com/?url={quote(LINK, safe='')}&data=05%7C01&reserved=0",
        f"https://www.google.com/url?q={quote(LINK, safe=':/')}&sa=D",
        f"https://a.example/?url={quote('https://b.example/r?u=' + quote(LINK, safe=''), safe='')}",
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__example.edu_my-2Dlab_-3Fview-3Dhomework-26hide-3Danswers"
        "-2Cwind-26state-5Fslope-3D-2D0.5-2Bm-26belief-5Fslope-3D1-252B&d=DwMF&c=abc",
        f"https://urldefense.com/v3/__{LINK.replace('+', '*').replace('%', '*')}__;KyU!!AbC!dEf$",
    ],
)
def test_a_link_is_found_in_words_and_wrappers(pasted):
    assert queries_in(pasted) == [QUERY]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["/v3/__", "__;", "!", "*", "é", "?", "a=", "https-3A__", "https%3A", "%", "\n"])))
def test_no_scrap_of_a_wrapper_raises(scraps):
    assert all("=" in query for query in queries_in("".join(scraps)))


@pytest.mark.parametrize(
    "text",
    [
        "student,link\ns01,/?hide=answers,wind&choices=_a",
        "ID,Email,Name,Link\n1,anonymous,s01,/?choices=_a",
        "What is your name?;Work\ns01;/?choices=_a",
        "Hand-ins by name\n\nstudent,link\ns01,/?choices=_a\ns01,/?view=experiments",
        "Timestamp,student,link\n46389.42,s01,/?choices=_a\n46389.41,s01\u200e,/?choices=_b",
        "Id,E-Mail,Name,Link\n1,anonym,s01,/?choices=_b\n2,anonym,s01,/?choices=_a",
        "Wann,student,link\n02.01.2027 10:00,s01,/?choices=_b\n-,s01,\n01.02.2027 09:00,s01,/?choices=_a",
        "Wann,student,link\n13/1/2027,s01,/?choices=_a\n-,s01,/?choices=_c\n2/1/2027,s01,/?choices=_b",
        "student,link\ns01,/?choices=_a /?choices=_b /?choices=_a",
        pytest.param(f"student,link\ns01,<img src=data:{'A' * 165_000}> /?choices=_a", id="a pasted picture"),
        "```csv\nstudent,link\ns01,/?choices=_a\n```",
        "Timestamp,student,link\n1/2/2027 10:00,s01,/?choices=_b\n2/1/2027 10:00,s01,/?choices=_a",
        "Timestamp,student,link\n2/1/2027 10:00,s01,/?choices=_b\n1/2/2027 10:00,s01,/?choices=_a",
    ],
)
def test_other_forms_read_alike(text):
    assert choices(text) == {"s01": "_a"}


@pytest.mark.parametrize(
    ("text", "cause", "picked"),
    [
        ("Who,Work\ns01,/?choices=_a", "--student-column", {"student": "who"}),
        ("ID,Who,Work\n1,s01,/?choices=_a", "--student-column", {"student": "who"}),
        ("Your name please,Name of partner,link\ns01,s02,/?choices=_a", "--student-column", {"student": "1"}),
        ("student,First link,Last link\ns01,/?choices=_b,/?choices=_a", "--link-column", {"link": "last"}),
        ("name,SIS ID,link\nA,s01,/?choices=_a\nA,s02,", '--student-column "SIS ID"', {"student": "SIS ID"}),
    ],
)
def test_an_ambiguous_table_names_the_flag_that_settles_it(text, cause, picked):
    with pytest.raises(UserError, match=cause):
        choices(text)
    assert choices(text, **picked)["s01"] == "_a"


def test_a_row_with_no_name_is_kept():
    assert choices("student,link\ns01,/?choices=_a\n,/?choices=_b")["(no name, line 3)"] == "_b"


@pytest.mark.parametrize(("name", "cause"), [("in.xlsx", "not a readable .xlsx"), ("in.xls", "save its table as")])
def test_a_file_that_is_no_table_is_named_as_such(name, cause):
    Path(name).write_text("student,link")
    with pytest.raises(UserError, match=cause):
        read(name)


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("Student\nOne, Pupil\nONE,  PUPIL\n", ["One, Pupil"]),
        ("Student\nO'Two\nO’Two\n1011.0\n1011", ["O'Two", "1011"]),
        ("Nombre,Apellido(s),Dirección de correo\nZoë,Ålund,z@x.edu", ["z@x.edu"]),
        ("Kurs 3\nNr;Vorname;Nachname;Matrikelnummer\n1;Zoë;Ålund;700123", ["700123"]),
        ("Prénom,Nom,Note\nZoë,Ålund,12.5", ["Zoë Ålund"]),
        ("姓名\n王伟\n李娜", ["王伟", "李娜"]),
        ("LastName,FirstName,SIS Login ID\nPoints Possible,,\nTan,Wei,wtan\nStudent,Test,0f3a9c", ["wtan"]),
    ],
)
def test_rosters_in_any_language(run, load, text, students):
    Path("roster.csv").write_text(text, encoding="utf-8")
    run("assign", "roster.csv", "out.csv", "--url", "https://example.edu/")
    assert [row["student"] for row in load("out.csv")] == students


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("z@x.edu,/?choices=_a\nw@x.edu,/?choices=_b", "add a row of headings"),
        ("student,link\n2.02E+11,/?choices=_a", "rounded"),
    ],
)
def test_a_table_that_has_lost_its_header_or_its_numbers_is_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        choices(text)
