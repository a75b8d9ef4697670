import json
import os
import subprocess
import sys

import pytest
from nudgelab.app.cli import main as cli
from nudgelab.app.settings.lesson import LessonSettings
from nudgelab.app.settings.parameters import names_of
from support.servers import NUDGELAB, ROOT, nudgelab


def refusal(capsys, *words):
    """The message of a command that fails. Python prints a text given to sys.exit, and exits with 1."""
    with pytest.raises(SystemExit) as stop:
        cli.main(list(words))
    printed = capsys.readouterr()
    assert stop.value.code and not printed.out
    (line,) = (stop.value.code if isinstance(stop.value.code, str) else printed.err).splitlines()
    return line


@pytest.mark.parametrize(
    ("flag", "text", "allowed"),
    [
        ("--who", "dice", "operator or coin"),
        ("--noise", "999", "0 to 1.5 m/s"),
        ("--noise", "0.33", "steps of 0.05"),
        ("--noise", "-1", "0 to 1.5 m/s"),
        ("--noise", "nan", "0 to 1.5 m/s"),
        ("--noise", "1\n2", "0 to 1.5 m/s"),
        ("--watched", "2.5", "whole number from 1 to 16"),
        ("--episodes", "29", "30 to 200,000"),
        ("--log-range", "1", "0.4 to 2 m/s, in steps of 0.4"),
        ("--first-nudges", "81", "4 to 80"),
        ("--rounds", "4", "0 to 3"),
        ("--seed", "-1", "0 to 999,999"),
        ("--own", "-1,4", "up to 12 numbers from -3 to 3"),
        ("--question", "3.5", "-3 to 3 m/s"),
        ("--episode", "1000", "0 to 999"),
        ("--twin", "0.1", "steps of 0.25"),
        *(("--seeds", text, "1-40 or 3,7,10-12") for text in ("", "5-1", "1-", "a", "0-1000", "1000000", "1,,2")),
    ],
)
def test_a_bad_value_gets_one_line_with_the_flag_and_what_it_allows(capsys, flag, text, allowed):
    line = refusal(capsys, "report", flag, text)
    assert flag in line
    assert allowed in line


@pytest.mark.parametrize(
    ("words", "mentions"),
    [
        ("repot", ["repot", "report"]),
        ("report --nois 0.5", ["--nois"]),
        ("report --noise", ["--noise"]),
        ("report --seed 1 --seeds 1-3", ["--seed ", "--seeds"]),
        ("report --json --seeds 1-3", ["--json", "--seeds"]),
        ("log", ["FILE.csv"]),
        ("serve --hide answers --step 2", ["--step", "--hide"]),
        ("--port 70000", ["serve", "--port", "0 to 65535"]),
        ("serve --case 13", ["--case", "0 to 12"]),
    ],
)
def test_a_mistaken_command_gets_one_line(capsys, words, mentions):
    line = refusal(capsys, *words.split())
    assert [mention for mention in mentions if mention not in line] == []


@pytest.mark.parametrize("words", ["report --noise 999", "report --episodes 30 --episode 30"])
def test_the_installed_command_fails_with_one_line(words):
    run = nudgelab(*words.split())
    assert run.returncode != 0
    assert (run.stdout, len(run.stderr.splitlines())) == ("", 1)


def test_the_installed_command_reports():
    run = nudgelab("report", "--json", "--rounds", 2)
    assert (run.returncode, run.stderr) == (0, "")
    assert [round(json.loads(run.stdout)[name], 2) for name in ("slope_state", "worst_disagreement")] == [0.13, 0.81]


@pytest.mark.parametrize("words", ["--help", "export --help", "report --episode 0 --bootstrap", "log log.csv"])
def test_commands_without_a_page_do_not_import_panel(words, tmp_path):
    script = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from nudgelab.app.cli.main import main
main()
"""
    run = subprocess.run([sys.executable, "-c", script, *words.split()], capture_output=True, text=True, cwd=tmp_path)
    assert run.returncode == 0 and run.stdout
    assert set(run.stderr.split()) & {"argparse", "panel", "bokeh"} == {"argparse"}


@pytest.mark.parametrize("command", ["serve", "report", "export"])
def test_help_lists_every_setting_of_the_lesson(capsys, command):
    with pytest.raises(SystemExit) as stop:
        cli.main([command, "--help"])
    words = capsys.readouterr().out.replace(",", " ").split()
    assert stop.value.code == 0
    assert {f"--{name.replace('_', '-')}" for name in names_of(LessonSettings)} | {"--no-walls"} <= set(words)


def test_a_reader_that_leaves_early_causes_no_traceback():
    with subprocess.Popen([NUDGELAB, "report"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_a_full_disk_gets_one_line():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        run = subprocess.run([NUDGELAB, "report"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (1, "nudgelab: cannot use the output: No space left on device\n")


def test_too_little_memory_gets_one_line(capsys, monkeypatch):
    def exhaust(*_, **__):
        raise MemoryError

    monkeypatch.setattr("nudgelab.app.cases.casefile.json.loads", exhaust)
    assert "not enough memory" in refusal(capsys, "cases", "score", str(ROOT / "tests/data/cases-version-1.json"))
