"""The served page: one visitor's Bokeh document, which holds nothing but a channel."""

import contextlib
import re

from bokeh.document import Document
from panel.io.state import set_curdoc, state

from .channel import Channel
from .edition import Edition
from .errors import UserError
from .settings import PageSettings
from .templates import environment, script, styles
from .values import SPECS, Values, parse, with_implied_rounds

STANDARD = Edition()


def script_addresses(tags: str) -> list[str]:
    """Of the scripts that Panel offers, BokehJS first and then the few that the channel needs."""
    addresses = re.findall(r'src="([^"]+)"', tags)
    needed = ("/bokeh.", "/bokeh-widgets.", "/bokeh-tables.", "/es-module-shims.", "/panel.")
    return [address for name in needed for address in addresses if name in address]


def linked(arguments: dict[str, list[bytes]]) -> Values:
    """The good values of a link. They only say which blocks to send ahead: the browser reads the link for itself."""
    values = {}
    for name in arguments.keys() & SPECS.keys():
        with contextlib.suppress(UserError):
            values[name] = parse(name, arguments[name][-1].decode(errors="replace"))
    return with_implied_rounds(values)


def fill_document(document: Document, edition: Edition = STANDARD) -> None:
    request = getattr(document.session_context, "request", None)
    arguments = request.arguments if request else {}
    if "bokeh-absolute-url" in arguments:  # `panel serve` would load the page's scripts from wherever the link says.
        with set_curdoc(document):
            state.rel_path = ""
    values = edition.defaults | linked(arguments)
    # Panel's own reader of the address fails on some links, and leaves a blank page.
    Channel(edition, PageSettings(**values)).server_doc(document, title="Seeing is not doing", location=False)
    # The channel is invisible. In a document that a socket made, and not a page, Panel's sheets would be on a CDN.
    document.roots[0].update(stylesheets=[])
    document.config.reconnect_session = False  # After a restart it would hold an open socket to a dead page.
    document.config.notifications = None
    document.template = environment.get_template("served.html")
    document.template_variables.update(
        edition=edition,
        blocks=edition.first_blocks(values),
        styles=styles(),
        script=script("page.js"),
        script_addresses=script_addresses,
    )
