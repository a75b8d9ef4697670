"""One visitor's Bokeh document, which holds nothing but a channel. It is made when the page opens its socket."""

from bokeh.document import Document

from ..page.config import PageConfig
from ..page.schema import PageSettings
from .channel import Channel

STANDARD = PageConfig()


def fill_document(document: Document, config: PageConfig = STANDARD) -> None:
    # The page sends its link's settings. Panel's own reader of the address fails on some links.
    Channel(config, PageSettings(**config.defaults)).server_doc(document, location=False)
    document.roots[0].update(stylesheets=[])  # The channel is invisible, and Panel's sheets would come from a CDN.
    document.config.reconnect_session = False  # After a restart it would hold an open socket to a dead page.
    document.config.notifications = None
