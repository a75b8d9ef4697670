"""The page is served from a wheel in a fresh environment."""

import shutil
import subprocess
import sys

from support.servers import PROGRAMS, ROOT, nudgelab_server


def test_a_wheel_serves_the_page_from_another_folder(open_page, tmp_path):
    source, elsewhere, programs = tmp_path / "source", tmp_path / "elsewhere", tmp_path / "env" / PROGRAMS.name
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "tests", "__pycache__"))

    def uv(*arguments):
        subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True, timeout=400)

    uv("build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, source)
    uv("venv", "--python", sys.executable, programs.parent)
    uv("pip", "install", "--python", programs.parent, *tmp_path.glob("*.whl"))
    shutil.rmtree(source)
    elsewhere.mkdir()
    (elsewhere / "app.py").write_text("raise SystemExit('a teacher’s own app.py must not be imported')")
    with nudgelab_server(program=str(programs / "nudgelab"), cwd=elsewhere) as server:
        widget = open_page(server.url).shows(slope_state="0.13", true_effect="1.44")
        widget.press("Spend 4").press("Spend 4").shows(worst_random="2.44", worst_disagreement="0.81")
        assert "Yes, B" in widget.press("Which experiment?", "link").press("Glimpse U").sentence("case")
        widget.page.close()
