import numpy as np
import pytest
import statsmodels.api as sm
from nudgelab import sim
from nudgelab.app.cli import main as cli
from pytest import approx
from support.servers import nudgelab
from support.systems import posix_only


@pytest.fixture
def path(tmp_path):
    return tmp_path / "log.csv"


def write(path, flags=""):
    cli.main(["log", str(path), *flags.split()])
    return np.genfromtxt(path, delimiter=",", names=True)


def slope(table, *others):
    inputs = np.column_stack([table[name] for name in ("velocity", *others, "nudge")])
    return sm.OLS(table["distance"], sm.add_constant(inputs)).fit().params[-1]


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ("", {}),
        ("--who coin --noise 1.5 --watched 16", {"who": "coin", "noise": 1.5, "watched": 16}),
        ("--noise 1.5 --episodes 30 --no-walls --seed 9", {"noise": 1.5, "episodes": 30, "walls": False, "seed": 9}),
    ],
)
def test_statsmodels_on_the_file_gives_the_three_slopes(path, flags, settings):
    table, analysis = write(path, f"--wind {flags}"), sim.analyse(**settings)
    assert table["episode"].tolist() == list(range(analysis.setup.episodes))
    slopes = [slope(table), slope(table, "belief"), slope(table, "wind")]
    assert slopes == approx([fit.slope for fit in analysis.fits.values()], abs=1e-9)


def test_the_wind_is_written_only_when_asked_for(path):
    assert write(path).dtype.names == ("episode", "velocity", "belief", "nudge", "distance")
    assert write(path, "--wind --force")["wind"].tolist() == sim.make_log().wind.tolist()


def test_no_nudge_is_written_as_minus_zero(path):
    assert not np.signbit(write(path, "--who coin --noise 0")["nudge"]).any()


def test_further_columns_come_after_the_usual_ones(path):
    table, log = write(path, "--all-columns --friction 0.7"), sim.make_log(friction=0.7)
    assert table.dtype.names[-3:] == ("distance", "dice", "later_velocity")
    assert [table[name].tolist() for name in ("dice", "later_velocity")] == [
        log.dice.tolist(),
        log.later_velocity.tolist(),
    ]


def test_even_an_earlier_log_is_replaced_only_by_force(path):
    """It may have had notes added since."""
    write(path)
    path.write_text(noted := path.read_text() + "my notes\n")
    with pytest.raises(SystemExit, match="add --force"):
        write(path, "--seed 3")
    assert path.read_text() == noted
    assert len(write(path, "--episodes 30 --force")) == 30
    assert list(path.parent.iterdir()) == [path]


@posix_only
def test_a_loop_of_links_gets_one_line(path):
    path.symlink_to(path)
    with pytest.raises(SystemExit, match="cannot write"):
        write(path, "--force")


FOREIGN = [
    b"",
    b"episode,velocity,belief,nudge,distance\n",
    b"student,mark\ns01,7\n",
    b"episode,notes\n",
    b"\xff\xfe\x00binary",
]
FOREIGN += [b"episode,velocity,belief,nudge,distance,my_residual\n"]


@pytest.mark.parametrize("content", FOREIGN)
def test_a_foreign_file_is_replaced_only_by_force(path, content):
    path.write_bytes(content)
    with pytest.raises(SystemExit, match="exists already; add --force"):
        write(path)
    assert path.read_bytes() == content
    assert len(write(path, "--force")) == 1000


@pytest.mark.parametrize(("name", "message"), [("", "is a folder"), ("missing/log.csv", "there is no folder")])
def test_a_place_that_cannot_hold_the_file_is_refused(tmp_path, name, message):
    with pytest.raises(SystemExit, match=message):
        write(tmp_path / name, "--force")
    assert list(tmp_path.iterdir()) == []


def test_the_installed_command_says_what_it_wrote(path):
    run = nudgelab("log", "--episodes", 2000, path.name, cwd=path.parent)
    assert (run.returncode, run.stdout) == (0, "Wrote 2,000 episodes to log.csv\n")
    assert len(path.read_text().splitlines()) == 2001
