"""The served page: one visitor's Bokeh document, which holds nothing but a channel."""

import re

from bokeh.document import Document
from panel.io.state import set_curdoc, state

from ..page.config import PageConfig
from ..page.html import TITLE, page_variables
from ..page.links import read_link
from ..page.schema import PageSettings
from ..render.templates import environment
from ..settings.parameters import Values
from .channel import Channel
from .scheduler import SCHEDULER

STANDARD = PageConfig()


def script_addresses(tags: str) -> list[str]:
    """Of the scripts that Panel offers, BokehJS first and then the few that the channel needs."""
    addresses = re.findall(r'src="([^"]+)"', tags)
    needed = ("/bokeh.", "/bokeh-widgets.", "/bokeh-tables.", "/es-module-shims.", "/panel.")
    return [address for name in needed for address in addresses if name in address]


def linked(config: PageConfig, arguments: dict[str, list[bytes]]) -> Values:
    """The settings of a link. They only say what to send ahead: the browser reads the link for itself."""
    pairs = [(key, text.decode(errors="replace")) for key, texts in arguments.items() for text in texts]
    return read_link(pairs, config.defaults, config.specs)[0]


def fill_document(document: Document, config: PageConfig = STANDARD) -> None:
    request = getattr(document.session_context, "request", None)
    arguments = request.arguments if request else {}
    if "bokeh-absolute-url" in arguments:  # `panel serve` would load the page's scripts from wherever the link says.
        with set_curdoc(document):
            state.rel_path = ""
    values = linked(config, arguments)
    # Panel's own reader of the address fails on some links, and leaves a blank page.
    Channel(config, PageSettings(**values)).server_doc(document, title=TITLE, location=False)
    # The channel is invisible. In a document that a socket made, and not a page, Panel's sheets would be on a CDN.
    document.roots[0].update(stylesheets=[])
    document.config.reconnect_session = False  # After a restart it would hold an open socket to a dead page.
    document.config.notifications = None
    document.template = environment.get_template("page/served.html")
    blocks = SCHEDULER.ready(config.first_requests(values))
    document.template_variables.update(page_variables(config, values, blocks), script_addresses=script_addresses)
