"""All that Python takes from, or overrides in, the insides of Panel and Bokeh. Check each on an upgrade."""

import gc
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bokeh.application.application import ServerContext
from bokeh.document import Document
from bokeh.protocol.message import Message
from bokeh.server.tornado import BokehTornado
from bokeh.server.views.auth_request_handler import AuthRequestHandler
from bokeh.util.paths import static_path
from bokeh.util.token import generate_jwt_token, generate_session_id
from panel.custom import JSComponent
from panel.io.resources import DIST_DIR
from panel.io.server import WSHandler, _authorize_app_request
from panel.io.state import set_curdoc, state
from panel.models.esm import DataEvent, ESMEvent
from tornado.web import HTTPError, authenticated

LARGEST_MESSAGE = 64 * 1024  # bytes; the longest that the page sends is about 2 kB

# Of the many scripts that Panel would load: BokehJS, and then the few that a MessageComponent needs, in order.
_FILES = [
    *(static_path() / f"js/{name}.min.js" for name in ("bokeh", "bokeh-widgets", "bokeh-tables")),
    *DIST_DIR.glob("bundled/reactiveesm/*/dist/es-module-shims.min.js"),
    DIST_DIR / "panel.min.js",
]
SCRIPTS: dict[str, Path] = {path.name: path for path in _FILES}


class MessageComponent(JSComponent):
    """A component that meets the browser only through messages. Subclasses define `receive` and `closed`."""

    def receive(self, data: Any) -> None:
        """Called on the event loop."""

    def closed(self) -> None:
        """Called when the last document that showed the component has gone."""

    def send(self, text: str) -> None:
        for ref, (model, _) in self._models.items():
            # Under `comms="ipywidgets"` the model moves to another document, and Panel still sends to the first.
            if ref in state._views and model.document not in (None, state._views[ref][2]):
                model.document.callbacks.send_event(ESMEvent(model=model, data=text))
        self._send_msg(text)

    @property
    def _linked_properties(self) -> tuple[str, ...]:
        """None. Otherwise a browser could set a parameter, such as the markup that others are sent."""
        return ()

    def _server_event(self, doc: Document, event: Any) -> None:
        """Panel's own may go through a thread, out of order, and keeps a busy indicator that doubles the cost."""
        if isinstance(event, DataEvent):
            with set_curdoc(doc):
                state.execute(partial(self.receive, event.data), schedule=False)

    _comm_event = _server_event  # in a notebook

    def _cleanup(self, root: Any = None) -> None:
        """Panel has no public hook for a component that leaves a page."""
        super()._cleanup(root)
        if not self._models:
            self.closed()


def _check_access(handler: Any, suffix: str) -> None:
    """Under `panel serve`, its authorisation callback holds. So does a ban on sessions that nobody signed for."""
    if not (handler.application.generate_session_ids and _authorize_app_request(handler, suffix)):
        raise HTTPError(403)


class Protected(AuthRequestHandler):
    """A handler behind whatever login `panel serve` was given. Its path is the app's, and then `suffix`."""

    suffix = ""

    async def prepare(self) -> None:
        await super().prepare()
        authenticated(_check_access)(self, self.suffix)


class Socket(WSHandler):
    """Bokeh's websocket. Each has a session of its own, and can only read it and send events."""

    application: BokehTornado  # pyright: ignore[reportIncompatibleVariableOverride]

    @property
    def max_message_size(self) -> int:
        """Bokeh's 20 MB is a setting of the whole server, which under `panel serve` is not ours."""
        return LARGEST_MESSAGE

    async def prepare(self) -> None:
        _check_access(self, "/ws")
        await super().prepare()

    def check_origin(self, origin: str) -> bool:
        """Bokeh's list of hosts, and also the page's own, by whatever name or proxy students reach it.

        A script on another site cannot add a header to a websocket, so X-Forwarded-Host is a proxy's word.
        """
        hosts = [self.request.host, *self.request.headers.get("X-Forwarded-Host", "").replace(",", " ").split()]
        return urlsplit(origin).netloc.lower() in map(str.lower, hosts) or super().check_origin(origin)

    def open(self, *args: Any, **kwargs: Any) -> None:
        """Bokeh joins sockets that bring the same token, and trusts what is in it. So the browser's is ignored."""
        signing = {"secret_key": self.application.secret_key, "signed": self.application.sign_sessions}
        self._token = generate_jwt_token(generate_session_id(**signing), extra_payload={"arguments": {}}, **signing)
        self.set_nodelay(True)  # A Bokeh message is three writes, and the later ones would wait 40 ms for an ACK.
        super().open(*args, **kwargs)

    async def on_message(self, fragment: str | bytes) -> None:
        """Bokeh would gather any number of binary buffers for one message. The page sends none."""
        if isinstance(fragment, bytes):
            self.close(1003, "This document takes only text.")
        else:
            await super().on_message(fragment)

    async def _handle(self, message: Message[Any]) -> Any:
        """Bokeh would let a browser change the document, or fill it with models."""
        match message.msgtype, message.content:
            case "PULL-DOC-REQ", _:
                return await super()._handle(message)
            case "PATCH-DOC", {"events": [*events]}:
                sent = [event for event in events if isinstance(event, dict) and event.get("kind") == "MessageSent"]
                message.content = {"events": sent}
                return await super()._handle(message)
        return self.connection and self.connection.error(message, "This document takes only events.")


def host_of(server_context: ServerContext) -> tuple[BokehTornado, Any]:
    """The web application, and in it the context of our app. Bokeh gives an app's hooks no way to the former."""
    context = server_context.application_context  # pyright: ignore[reportAttributeAccessIssue]
    hosts = (each for each in gc.get_referrers(BokehTornado) if type(each) is BokehTornado)
    return next(host for host in hosts if context in host.applications.values()), context


def web_application(server: Any) -> BokehTornado:
    """Routes that are added to this come first. Bokeh's own would come before any `extra_patterns`."""
    return server._tornado
