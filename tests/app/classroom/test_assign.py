"""`nudgelab assign`: worlds, links and logs."""

from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest
from nudgelab import sim
from nudgelab.app.classroom.assignment import RANGES, world_for
from nudgelab.app.lessons.lesson import WORLD
from nudgelab.app.page.links import read_link
from nudgelab.app.page.schema import DEFAULTS, DERIVED
from nudgelab.app.settings.conditions import flags_of
from nudgelab.app.settings.parameters import pick

URL = "https://example.edu/lab/"
MOODLE_FILE = "https://example.edu/pluginfile.php/81/mod_resource/content/2/lab/index.html"


@pytest.fixture
def assign(run, save, load):
    def assign(names, *flags, url=URL):
        run("assign", save("roster.csv", ["student"], *zip(names)), "out.csv", "--url", url, *flags)
        return load("out.csv")

    return assign


def test_a_world_depends_on_the_student_and_the_seed_alone(assign):
    first, second = assign(["s01", "s02"])
    assert assign(["s03", " S02", "s01"], "--force")[1:] == [second | {"student": "S02"}, first]
    assert assign(["s01"], "--force", "--seed", 1) != [first]
    # Links that were mailed must come out the same in any later version.
    assert [world_for("s01", 0)[name] for name in ("seed", *RANGES)] == [46450, 0.66, 0.35, 1.8, 0.1]


def test_links_fix_the_world_and_hide_the_answers_whatever_the_pages_defaults(assign):
    rows = assign([f"s{number}" for number in range(300)])
    served = DEFAULTS | {"who": "coin", "episodes": 50, "walls": False, "watched": 9, "noise": 1.0}
    served |= {"view": "log", "plot": "sweep", "step": 3}
    worlds = []
    for row in rows:
        values, refused = read_link(parse_qsl(urlsplit(row["link"]).query, keep_blank_values=True), served)
        assert "card=homework" in flags_of(values, DERIVED)
        assert not refused and values["view"] == "homework" and {"answers", "wind", *WORLD} <= set(values["hide"])
        assert pick(values, WORLD) == world_for(row["student"], 0)
        worlds.append(values)
    assert list(rows[0]) == ["student", "link"]
    for name, ends in RANGES.items():
        assert (min(each[name] for each in worlds), max(each[name] for each in worlds)) == ends


@pytest.mark.parametrize(
    ("url", "start", "end"),
    [
        ("http://10.0.0.5:5006", "http://10.0.0.5:5006/?view=homework&", "friction"),
        ("https://example.edu/a b/index.html", "https://example.edu/a%20b/index.html?view=homework&", "friction"),
        (f"{URL}?id=a%2Fb&hide=case&theme=dark#top", f"{URL}?id=a%2Fb&hide=case&theme=dark&view=", "#top"),
        (f"{URL}?view=homework", f"{URL}?view=homework&", "friction"),
        (MOODLE_FILE, f"{MOODLE_FILE}?view=homework&", "friction"),
        ("https://name.github.io/teach/", "https://name.github.io/teach/?view=homework&", "friction"),
    ],
)
def test_the_address_keeps_its_path_and_its_own_query(assign, url, start, end):
    link = assign(["s01"], url=url)[0]["link"]
    assert link.startswith(start) and link.endswith(end) and link.count("seed=") == 1


@pytest.mark.parametrize("url", ["example.edu/lab", "javascript:alert(1)", "https://", "http://[x"])
def test_what_is_no_address_is_refused(assign, url, capsys):
    with pytest.raises(SystemExit):
        assign(["s01"], url=url)
    assert "allows the page's address" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("url", "reason_and_advice"),
    [
        ("https://example.edu/moodle/mod/resource/view.php?id=7", "drops a link's settings.*pluginfile.php"),
        ("https://example.edu/course/view.php?id=7", "drops a link's settings.*pluginfile.php"),
        ("https://example.edu/draftfile.php/5/user/draft/9/index.html", "only you can open.*pluginfile.php"),
        (f"{MOODLE_FILE}?forcedownload=1", "download.*leave out forcedownload"),
        ("https://example.edu/courses/12/files/34?wrap=1", "Canvas.*web host"),
        ("https://github.com/name/lab/blob/main/index.html", "does not run.*github.io"),
        ("https://drive.google.com/drive/folders/abc", "does not run.*web host"),
        (f"{URL}Lesson.HTML#top", "single file.*--site"),
        ("http://10.0.0.5:5006/teach?key=abc", "secret.*nudgelab serve"),
        ("http://0.0.0.0:5006", "no computer.*students reach"),
        (f"{URL}?cancel=1.5&who=coin&episodes=200", f"cancel=1.5, who=coin, episodes=200.*give {URL}$"),
        (f"{URL}?amp;Seed=3&theme=dark&plot=log&choices=a", rf"Seed=3, plot=log, choices=a.*give {URL}\?theme=dark$"),
        (f"{URL}?theme=blue", "theme.*does not allow"),
    ],
)
def test_an_address_at_which_the_links_cannot_work_is_refused(assign, url, reason_and_advice):
    with pytest.raises(SystemExit, match=reason_and_advice):
        assign(["s01"], "--logs", "logs", url=url)
    assert [path.name for path in Path().iterdir()] == ["roster.csv"]


def test_any_name_gets_its_own_log_inside_the_folder_and_stays_text(assign):
    names = ["../up", "/root", "CON", "a/b", "a\\b", "学生", "学者", "x" * 400, "=1+1", "\x1b[2J"]
    rows = assign(names, "--logs", "logs")
    assert sorted(path.name for path in Path("logs").iterdir()) == sorted(row["log"] for row in rows)
    assert len({row["log"] for row in rows}) == len(names) == len(list(Path().rglob("*.csv"))) - 2
    assert [row["student"] for row in rows[-2:]] == ["'=1+1", "\\x1b[2J"]
    log = pd.read_csv(Path("logs", rows[0]["log"]))
    assert list(log) == ["episode", "velocity", "belief", "nudge", "distance", "dice"]
    assert log.distance.to_numpy() == pytest.approx(sim.make_log(**world_for("../up", 0)).distance)


def test_nothing_is_replaced_without_force_and_never_the_roster(assign, run):
    log = Path("logs", assign(["s02"], "--logs", "logs")[0]["log"])
    log.write_text("notes")
    with pytest.raises(SystemExit, match=r"out\.csv exists already"):
        assign(["s02"])
    Path("out.csv").unlink()
    with pytest.raises(SystemExit, match="exists already"):
        assign(["s01", "s02"], "--logs", "logs")
    assert list(Path("logs").iterdir()) == [log] and log.read_text() == "notes" and not Path("out.csv").exists()
    with pytest.raises(SystemExit, match="is one of the inputs"):
        run("assign", "roster.csv", "roster.csv", "--url", URL, "--force")
