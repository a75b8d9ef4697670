"""The docs agree with the product."""

import re

import pytest
from nudgelab.app.page.schema import SPECS
from nudgelab.app.settings.text import as_text
from support.servers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def settings_table():
    rows = [
        f"| `{name}` | {spec['help']} | {spec['allows']} | {as_text(spec['default']) or 'none'} |"
        for name, spec in SPECS.items()
    ]
    return "\n".join(["| setting | meaning | allows | default |", "|---|---|---|---|", *rows])


def test_the_table_of_settings_is_the_settings():
    assert settings_table() in (ROOT / "docs/settings.md").read_text(encoding="utf-8"), f"Use:\n{settings_table()}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_pages_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], anchor
