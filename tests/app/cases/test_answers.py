"""A class's answers read the same however a spreadsheet saved them."""

import pytest
from nudgelab.app.cases.answers import read_answers
from nudgelab.app.errors import UserError

HEADER = "student,case,choice\n"
CLEAN = HEADER + "s01,1,X=0\ns01,3,stop\ns02,2,Y=1\n"


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, encoding="utf-8"):
        path = tmp_path / "answers.csv"
        path.write_bytes(text.encode(encoding))
        return read_answers(path, case_count=2000)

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
        (CLEAN + "s02,1", "line 5: the choice is missing"),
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
        ("", "no column"),
        pytest.param("x" * 300_000, "no column", id="one long line"),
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
