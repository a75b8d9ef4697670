"""`nudgelab export` loses nothing. What the file does in a browser is in tests/browser."""

from pathlib import Path

import pytest
from nudgelab.app.cli.main import main
from nudgelab.app.export import single_file as export

SMALL = ["export", "--force", "--view", "experiments"]


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "lesson.html"
    path.write_text("an earlier export")
    return path


def left_whole(path):
    return path.read_text().endswith("an earlier export") and list(path.parent.iterdir()) == [path]


def test_by_force_it_replaces_a_file_and_shows_progress(earlier, capsys):
    main([*SMALL, str(earlier)])
    assert earlier.read_text().rstrip().endswith("</html>")
    assert capsys.readouterr().err.splitlines()[-1] == "Making frames: 100 %"


def test_without_force_even_an_earlier_export_is_kept(tmp_path):
    """An export that a teacher had edited was replaced without a word."""
    main(words := ["export", "--view", "experiments", str(path := tmp_path / "lesson.html")])
    path.write_text(edited := f"{path.read_text()}<p>My notes</p>")
    with pytest.raises(SystemExit, match="add --force"):
        main(words)
    assert path.read_text() == edited


@pytest.mark.parametrize("flags", [["--plot", "study"], ["--step", "2"], ["--case", "99"]])
def test_settings_that_a_file_cannot_hold_are_refused(earlier, flags):
    with pytest.raises(SystemExit, match=flags[0]):
        main([*SMALL, *flags, str(earlier)])
    assert left_whole(earlier)


def test_a_file_past_the_limit_is_refused(earlier, monkeypatch):
    monkeypatch.setattr(export, "MOST_BYTES", 100_000)
    with pytest.raises(SystemExit, match="past the limit"):
        main([*SMALL, str(earlier)])
    assert left_whole(earlier)


def test_a_full_disk_leaves_the_earlier_file_whole(earlier, monkeypatch):
    def write_half(path, text, **_):
        path.write_bytes(text[:1000].encode())
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", write_half)
    with pytest.raises(SystemExit, match="No space left"):
        main([*SMALL, str(earlier)])
    assert left_whole(earlier)


def test_a_name_that_is_too_long_gets_one_line(tmp_path):
    with pytest.raises(SystemExit, match="cannot write"):
        main([*SMALL, str(tmp_path / ("x" * 300))])


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["export", "--cases", "cases.json", "cases.json"], "ends in .html"),
        (["export"], "FILE.html --site is required"),
        (["export", "--site", "page.html"], "name of a folder"),
        (["export", "--site", "lab", "page.html"], "not allowed with"),
        (["log", "log.xlsx"], "ends in .csv"),
        (["export", "page.html", "--walls", "false"], "--no-walls"),
        (["--seed", "3", "export"], "the command comes before"),
        (["export", "page.html", "--episodes", "10,000"], "without a comma"),
    ],
)
def test_a_common_slip_gets_its_advice(words, advice, capsys):
    with pytest.raises(SystemExit):
        main(words)
    assert advice in capsys.readouterr().err
