"""`nudgelab export`: the widget as one file, which holds every frame that its controls can ask for."""

from ...sim.arrays import Progress, no_progress
from ..errors import UserError
from ..page.config import PageConfig
from ..page.html import page_variables
from ..page.requests import first_requests
from ..render.assets import render
from ..render.bokehjs import bokeh_js
from ..render.frame import deflated
from ..settings.text import as_text
from ..views import SECTIONS
from .ready_made import every_request, make_blocks

MOST_BYTES = 10_000_000


def _refuse_what_needs_python(config: PageConfig) -> None:
    values = config.defaults
    for section in (each for each in SECTIONS.values() if each.needs_python):
        name = section.opened_by[0] if section.name in values["open"] and section.opened_by else None
        name = "view" if values["view"] in section.views else "plot" if values["plot"] in section.plots else name
        if name:
            raise UserError(f"--{name} {as_text(values[name])} needs a new fit, which one file cannot make; use --site")


def export_html(config: PageConfig, progress: Progress = no_progress) -> str:
    """The whole file, starting at the page's own settings."""
    values = config.defaults
    _refuse_what_needs_python(config)
    blocks = make_blocks(config, every_request(config), progress)
    first = {request.key: blocks.pop(request.key) for request in first_requests(config, values)}
    variables = page_variables(config, values, first, "page/file.js")
    downloads_last = sorted(blocks.items(), key=lambda item: item[0].startswith("table"))
    variables["later"] |= {"bokeh": deflated(bokeh_js()), **dict(downloads_last)}
    html = render("page/base.html", **variables)
    if (size := len(html.encode())) > MOST_BYTES:
        raise UserError(
            f"the file would be {size / 1e6:.1f} MB, past the limit of {MOST_BYTES / 1e6:g}; "
            "export the cases apart, with --view experiments, or fewer cases or steps, or use --site"
        )
    return html
