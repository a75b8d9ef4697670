"""Each mark goes to the right student from her latest whole link, or is flagged."""

import json
import random
import unicodedata
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import quote

import pytest
from nudgelab.app.classroom.assignment import link_to, world_for
from support.truth import homework_key

TABLES = Path(__file__).parents[2] / "data" / "hand-ins"
URL = "https://example.edu/lab/"


def homework(student, right=3):
    world = world_for(student, 0)
    slopes = [(name, slope + (place >= right)) for place, (name, slope) in enumerate(homework_key(world).items())]
    return link_to(URL, world) + "".join(f"&{name}_slope={slope:.3f}" for name, slope in slopes)


@pytest.fixture
def entries(run):
    def entries(*words):
        students = json.loads(run("mark", *words, "--json"))["students"]
        assert len({entry["student"] for entry in students}) == len(students)
        return {entry["student"].removesuffix("@example.edu"): entry for entry in students}

    return entries


def marks_in(entries):
    return {name: entry["homework"]["right"] for name, entry in entries.items() if entry["homework"]}


@pytest.mark.parametrize(
    ("folder", "marks", "note"),
    [
        ("two-spellings", {"ana": 3, "bo": 0}, "the later"),
        ("anonymous-rows", {"ad": 3, "bc": 3, "cd": 3}, ""),
        ("forms-anonymous", {"zoe": 3, "wei": 3}, ""),
        ("namesakes", {"A001": 3, "A002": 3, "A003": 3}, ""),
        ("hash-before-login", {"zoe": 3, "wei": 3}, ""),
        ("newest-first", {"a": 3}, "the later"),
        ("translated-headings", {"A001": 3}, "the later"),
        ("first-name-only", {"lw1": 3, "wl2": 3, "sfox": 3}, "world decided"),
        ("rounded-numbers", {f"20261234560{last}": 3 for last in "123"}, "world decided"),
        ("cut-link", {}, "cut short"),
    ],
)
def test_awkward_tables(entries, load, folder, marks, note):
    (table,), links = (TABLES / folder).glob("hand-ins.*"), TABLES / folder / "links.csv"
    found = entries(table, "--assigned", links)
    assert marks_in(found) == marks and len(found) == len(load(links))
    assert all(note in "".join(found[name]["notes"]) for name in marks or ("ana", "cy"))


def test_without_a_roster_no_response_number_or_placeholder_is_a_student(entries, save):
    assert marks_in(entries(TABLES / "forms-anonymous/hand-ins.xlsx")) == {"zoe": 3, "wei": 3}
    assert marks_in(entries(TABLES / "anonymous-rows/hand-ins.csv")) == {"Ana Diaz": 3, "Bo Chen": 3, "cd": 3}
    table = save("in.csv", ("Name", "Link"), ("Anonym", homework("a")), ("Anonym", homework("b", 1)))
    assert marks_in(entries(table)) == {"Anonym (line 2)": 3, "Anonym (line 3)": 1}


def test_evidence_that_conflicts_gives_no_guessed_mark(entries, run, save):
    people = [("s1", "Ana Diaz", "7001"), ("s2", "Bo Chen", "7002"), ("s3", "Bo Chen", "7003"), ("s4", "Cy Li", "7004")]
    run("assign", save("roster.csv", ("student", "name", "number"), *people), "links.csv", "--url", URL)
    rows = [
        ("Ana Diaz", "", homework("s1")),
        ("", "7001", homework("s2")),  # a mistyped number
        ("Ana Diaz", "7002", homework("s1", 0)),
        ("s2", "7003", homework("s2")),
        ("Bo Chen", "", f"{URL}?choices=_a"),
        ("Di Roe", "", homework("s3")),
        ("Cy Li", "7004", homework("s1")),
    ]
    found = entries(save("in.csv", ("Wer", "Nummer", "Antwort"), *rows), "--assigned", "links.csv")
    assert marks_in(found) == {"s1": 3, "s4": 0} and found["s4"]["status"] == "another world"
    assert [entry["status"] for entry in found.values()].count("unmatched") == 4
    assert all(entry["notes"] and not entry["cases"] for entry in found.values())


@pytest.mark.parametrize(
    ("name", "typed", "login", "other_login"),
    [
        ("Anna Müller", "Anna Mueller", "anna.mueller", "anna.mueller2"),
        ("Anna Müller", "anna mueller", "anna.mueller", "am77"),
        ("", "Anna Mueller", "anna.mueller", "anna.mueller2"),
        ("Robert Fox", "Bob Fox", "bob.fox", "bob.fox2"),
        ("王 伟", "王伟", "ww", "ww2"),
    ],
)
def test_only_a_login_or_a_world_tells_namesakes_apart(entries, run, save, name, typed, login, other_login):
    first, second = f"{login}@example.edu", f"{other_login}@example.edu"
    run("assign", save("roster.csv", ("email", "name"), (first, name), (second, name)), "links.csv", "--url", URL)
    rows = [(typed, f"{URL}?choices=_a"), (typed, homework(second)), (login, f"{URL}?choices=_b")]
    found = entries(save("in.csv", ("Wer", "Link"), *rows), "--assigned", "links.csv")
    assert marks_in(found) == {other_login: 3} and not found[other_login]["cases"]
    assert found[login]["cases"] and "several links" not in "".join(found[login]["notes"])
    (unmatched,) = (entry for entry in found.values() if entry["status"] == "unmatched")
    assert all(part in unmatched["notes"][0] for part in ("line 2", first, second))


def test_a_name_matches_however_it_is_rightly_written(entries, run, save):
    spellings = {
        ("王", "伟"): "王伟",
        ("汪", "伟"): "伟汪",  # Both are Wang Wei in Latin letters.
        ("李小明", ""): "李 小明",
        ("李明小", ""): "李明小",
        ("김", "민준"): "김민준",
        ("Øster", "Søren"): "Soren Oster",
        ("Bjørn", "Åse"): "Aase Bjoern",
        ("Wałęsa", "Łucja"): "Lucja Walesa",
        ("Đặng", "Thị"): "Dang Thi",
        ("Yılmaz", "Işık"): "ISIK YILMAZ",
        ("Sæther", "Þóra"): "Thora Saether",
        ("Weiß", "Jörg"): "Weiss, Joerg",
        ("Schroeder", "Uwe"): "Uwe Schröder",
    }
    people = [(f"s{number}", *name) for number, name in enumerate(spellings)]
    run("assign", save("roster.csv", ("student", "Nachname", "Vorname"), *people), "links.csv", "--url", URL)
    rows = [(typed, f"{URL}?choices=_a") for typed in [*spellings.values(), "王 强"]]
    found = entries(save("in.csv", ("Wer", "Link"), *rows), "--assigned", "links.csv")
    assert list(found)[:-1] == [student for student, *_ in people]
    assert [entry["status"] for entry in found.values()] == ["marked"] * len(people) + ["unmatched"]


def test_the_links_time_orders_attempts_and_a_later_row_is_named(entries, save, stamped):
    first, second = stamped(homework("s1", 1), 1000), stamped(homework("s1"), 2000)
    for times, disagree in (
        (("", ""), False),
        (("2027-01-02", "2027-01-01"), False),
        (("2027-01-01", "2027-01-02"), True),
    ):
        rows = zip(("s1", "s1"), times, (second, first), strict=True)
        entry = entries(save("in.csv", ("student", "when", "link"), *rows))["s1"]
        assert entry["homework"]["right"] == 3 and ("line 3 was sent later" in entry["notes"][0]) == disagree
        assert "wrong" not in entry["notes"][0]


def test_a_link_cut_anywhere_after_its_first_key_is_named_and_not_marked(mark, stamped):
    link = stamped(homework("s1"), 1798915505)
    found = mark(*((f"s{end}", link[:end]) for end in range(link.index("=") + 1, len(link))))
    assert all(entry["status"] == "unusable" and "cut short" in entry["notes"][0] for entry in found.values())


HEADINGS = [
    ("Timestamp", "Name", "Email", "Link"),
    ("Zeit", "Wer", "Adresse", "Antwort"),
    ("时间", "姓名", "邮箱", "链接"),
]
TIMES = [
    "%Y-%m-%d %H:%M",
    "%d.%m.%Y %H:%M",
    "%m/%d/%Y %I:%M %p",
    "%d/%m/%Y %H:%M",
    "%A, %d %B %Y, %H:%M",
    "%d de enero",
]


@pytest.mark.parametrize("seed", range(12))
def test_every_mark_of_a_random_class_is_right_or_flagged(entries, run, save, stamped, seed):
    rng = random.Random(seed)
    people = [
        (rng.choice(["Zoë", "Wei", "Li", "Ana María", "Sam"]), rng.choice(["Li", "Wei", "O'Neil", "Núñez", "Fox"]),
         f"s{n}@example.edu", f"00{4100 + n}")
        for n in range(15)
    ]  # fmt: skip
    roster = save("roster.csv", ("Nombre", "Apellido", "Correo", "Número"), *people)
    run("assign", roster, "links.csv", "--url", URL)
    written, rows, right, has_cut = rng.choice(TIMES), [], {}, set()
    for first, last, address, number in people[:-1]:
        student, time = address.partition("@")[0], datetime(2027, 1, 1)
        plain = unicodedata.normalize("NFKD", f"{first} {last}").encode("ascii", "ignore").decode()
        names = [f"{first} {last}", f"{last}, {first}".replace("'", "’"), plain.upper(), first]
        for _ in range(rng.randint(1, 3)):
            time += timedelta(minutes=rng.randrange(1, 9000))
            right[student] = rng.randrange(4)
            link = homework(address, right[student])
            if seed % 2:
                link = stamped(link, int(time.timestamp()))
                if rng.random() < 0.1:
                    link = link[: -rng.randrange(1, 60)]
                    has_cut.add(student)
            wrapped = f"https://mail.example/?url={quote(link, safe='')}&data=1"
            pasted = [link, f"Hier: {link}.", f"{link}&utm_source=mail", wrapped, link.replace("&", "&amp;")]
            who = [address, address.upper(), student, number, number.lstrip("0"), "anónimo", ""]
            rows.append((time.strftime(written), rng.choice(names), rng.choice(who), rng.choice(pasted)))
    rng.shuffle(rows)
    table = [("ID", *rng.choice(HEADINGS)), *((number, *row) for number, row in enumerate(rows, 1))]
    order = rng.sample(range(5), 5)
    found = entries(save("in.csv", *([row[place] for place in order] for row in table)), "--assigned", "links.csv")

    marks = marks_in(found)
    assert marks.keys() <= right.keys() and found["s14"]["status"] == "missing"
    for student in right:
        notes = " ".join(found[student]["notes"])
        if student in has_cut:
            assert "cut short" in notes or "unmatched" in notes
        elif marks[student] != right[student]:
            assert seed % 2 == 0 and written in TIMES[2:4] + TIMES[5:] and "order is not known" in notes
