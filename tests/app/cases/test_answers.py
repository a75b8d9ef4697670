"""A class's answers read the same however a spreadsheet saved them."""

import os

import numpy as np
import pytest
from nudgelab.app.classroom.case_answers import choice_named, read_answers
from nudgelab.app.errors import UserError
from nudgelab.app.lessons.cases.deck import fingerprint
from nudgelab.sim.choice import standard_cases
from support.frames import frames
from support.servers import nudgelab

CASES = standard_cases().select(np.arange(2000) % 12)
HEADER = "student,case,choice\n"
CLEAN = HEADER + "s01,1,X=0\ns01,3,stop\ns02,2,Y=1\n"


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, encoding="utf-8"):
        path = tmp_path / "answers.csv"
        path.write_bytes(text.encode(encoding))
        return read_answers(path, CASES).by_student

    return save_and_read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Week 3, answers,,\n\n" + CLEAN,
        " Student , CASE ,Choice\n\n s01 , 1 , x = 0\n,,\nS01,3.0,STOP\u00a0\ns02, 2, do(Y=1),,\n \n",
        'note;choice;case;student\n"a; b, c\nd";"X=0";"1,00";s01\n;stop;3;s01\n;Y=1;2;s02',
        CLEAN + "s01,1,X=0\n",
        CLEAN + "s01,2,\ns02,1\n",
        CLEAN + HEADER,
        'student,"Any comments?\n(optional)",case,choice\ns01,,1,X=0\ns01,,3,stop\ns02,fine,2,Y=1',
        '"Timestamp","Student","Case 1","Case 2","Case 3"\n,s01,Set X to 0,,Run nothing\n,s02,-,C Set Y to 1,',
        "Name,Case 0,Case 1: which?,Case 1: which? [Score],Pick [case 2],case3\ns01,See V,X=0,1,,Stop\ns02,,,,Y=1,",
        "student,Case 1,Case 2,Case 3\ns01,Y=0,Y=0,Y=0\ns02,,Y=1,\ns01,X=0,,stop",
        f"student,link\ns01,https://example.edu/?choices=ba_s&deck={fingerprint(CASES)}\ns02,/?case=2&choice=c",
    ],
)
def test_saved_forms_read_alike(read, text):
    assert read(text) == {"s01": ([0, 2], [0, 3]), "s02": ([1], [2])}


def test_an_accent_typed_two_ways_is_one_student(read):
    assert read(HEADER + "s\u00e9,1,X=0\nse\u0301,2,Y=0\n") == {"sé": ([0, 1], [0, 1])}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "\ns02,1,Z=1", 'line 6: unknown choice "Z=1"; write one of X=0, Y=0, Y=1, stop'),
        (CLEAN + "s02,1,b", "line 5: .*a letter does not say which experiment"),
        ("student,Case 1,Case 1 again\ns01,X=0,X=0", "line 1: .* are both for case 1"),
        ("student,Case 2001\ns01,X=0", 'line 1: case "2001"'),
        ("student,Case 1\ns01,maybe", 'line 2: unknown choice "maybe"'),
        (CLEAN + ",1,X=0", "line 5: the student is missing"),
        (CLEAN + "s02,0,X=0", 'line 5: case "0" is not a whole number from 1 to 2000'),
        (CLEAN + "s02,2001,X=0", 'line 5: case "2001"'),
        (CLEAN + "s02,1.000,X=0", 'line 5: case "1.000"'),
        (CLEAN + "S01,1,Y=0", "line 5: .* case 1 twice, with Y=0 here and X=0 on line 2"),
        (CLEAN + "s02,1,X=0,Y=0", "line 5: 4 cells, but the header has 3"),
        ('student,case,choice,note\ns01,1,X=0,"open\ns01,2,X=0,\n', "line 2: .*quotation marks"),
        ("student,case,answer\ns01,1,X=0", 'no column "choice";'),
        ("student,case,choice,Choice\n", 'line 1: two columns are named "choice"'),
        (HEADER, "no answers"),
        ("", "is empty"),
        pytest.param("x" * 300_000, "no students", id="one long line"),
        pytest.param(HEADER + "".join(f"s{n},1,X=0\n" for n in range(2001)), "2,000 students", id="many students"),
    ],
)
def test_a_fault_is_refused_with_place_and_cause(read, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_as_the_cause(read, encoding):
    with pytest.raises(UserError, match="save the file as CSV UTF-8"):
        read(CLEAN + "sé,1,X=0\n", encoding)


def test_every_button_of_the_page_is_read_by_its_own_words():
    text = frames("case", case=1)["none"].text
    for choice, letter in enumerate("abc"):
        words, formal = text[f"option_{letter}"], text[f"formal_{letter}"]
        forms = words, formal, f"{letter.upper()} {words}\n{formal}", f"{letter}: {words} ({formal})."
        assert set(map(choice_named, forms)) == {choice}
    assert {choice_named(form) for form in ("Stop", "Run nothing", "Stop Run nothing")} == {3}


def test_links_from_another_deck_or_with_no_choices_are_named_and_not_scored(tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text("student,link\ns01,/?choices=_a&deck=0123abcd\ns02,lost it\ns03,/?choices=_b")
    read = read_answers(path, CASES)
    assert read.by_student == {"s01": ([], []), "s02": ([], []), "s03": ([0], [1])}
    assert "other cases" in read.notes["s01"][0] and "lost it" in read.notes["s02"][0]
    assert "names no deck" in read.notes["s03"][0]


def test_names_that_the_console_cannot_spell_do_not_crash_a_table(tmp_path):
    (tmp_path / "answers.csv").write_text("student,link\nŁódź-01,/?choices=_a\n学生02,/?choices=_b", encoding="utf-8")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "encoding": "cp1252"}
    nudgelab("cases", "make", "--page", "page.json", **options)
    for words in ("cases", "score", "page.json", "--answers"), ("mark",):
        result = nudgelab(*words, "answers.csv", **options)
        assert (result.returncode, result.stderr) == (0, "")
        assert "\\u0141ód\\u017a-01" in result.stdout and "\\u5b66\\u751f02" in result.stdout
