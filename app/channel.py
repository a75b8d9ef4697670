"""The Panel component that joins one view in a browser to its settings and to the workshop.

Messages are JSON. The browser sends any of {"settings": {name: text}, "ask": {key: needed now?}, "drop": {key: 1},
"ping": 1, "hello": 1}. The server sends {"settings": {name: value}}, {"pong": 1}, and the workshop's news with a "key".
"""

import asyncio
import contextlib
import json
from functools import partial
from typing import Any

import param
from bokeh.document import Document
from panel.custom import JSComponent
from panel.io.state import set_curdoc, state
from panel.models.esm import DataEvent

from .edition import Edition
from .errors import UserError
from .parts import Order
from .settings import PageSettings
from .values import SPECS, parse
from .worker import News
from .workshop import WORKSHOP, Listener, Urgency

MOST_WAITING = 24  # blocks that one visitor may have on order
_UNKNOWN = object()


class Channel(JSComponent):
    """On a served page it is invisible, and hands itself to the script that has already drawn the page."""

    _esm = "export default { render({ model }) { window.nudgelab.connection.attach(model); } };"

    def __init__(self, edition: Edition, settings: PageSettings, **params: Any) -> None:
        super().__init__(**params)
        self._edition, self._settings = edition, settings
        self._names = [name for name in SPECS if edition.page or name != "view"]  # A card keeps its own view.
        self._in_browser = {name: getattr(settings, name) for name in self._names}
        self._waiting: dict[str, tuple[Order, Listener]] = {}
        self._watcher: param.parameterized.Watcher | None = None
        self._loop: asyncio.AbstractEventLoop | None = None  # the server's; a notebook has none

    @property
    def _linked_properties(self) -> tuple[str, ...]:
        """None, so that a browser reaches Python only by messages, which are checked."""
        return ()

    def _server_event(self, doc: Document, event: Any) -> None:
        """Panel's own also keeps a busy indicator up to date, which doubles the cost of a message."""
        if isinstance(event, DataEvent):
            self._loop = asyncio.get_running_loop()
            with set_curdoc(doc):
                state.execute(partial(self._handle_msg, event.data), schedule=False)

    def _send(self, message: dict[str, Any]) -> None:
        self._send_msg(json.dumps(message))

    def _handle_msg(self, data: Any) -> None:
        try:
            message = json.loads(data)
            texts, asked, dropped = (dict(message.get(field, {})) for field in ("settings", "ask", "drop"))
            if not all(isinstance(text, str) for text in (*texts.values(), *asked)):
                raise TypeError
        except (TypeError, ValueError, AttributeError, RecursionError):
            self._send({"error": "The server could not read that message."})
            return
        if self._watcher is None:
            self._watcher = self._settings.param.watch(self._correct_browser, self._names)
        for key in dropped:
            self._withdraw(key)
        for key, needed in list(asked.items())[:MOST_WAITING]:
            self._ask(key, Urgency.NOW if needed else Urgency.SOON)
        if texts or "hello" in message:
            self._take_settings(texts)
        if "ping" in message:
            self._send({"pong": 1})

    def _take_settings(self, texts: dict[str, str]) -> None:
        """Each value stands or falls alone. The browser is sent the settings' own value for one that is refused."""
        accepted = {}
        for name in texts.keys() & self._names:
            self._in_browser[name] = _UNKNOWN
            with contextlib.suppress(UserError):
                self._in_browser[name] = accepted[name] = parse(name, texts[name])
        self._settings.param.update(accepted)
        self._correct_browser()

    def _correct_browser(self, *_: Any) -> None:
        current = {name: getattr(self._settings, name) for name in self._names}
        if changed := {name: value for name, value in current.items() if value != self._in_browser[name]}:
            self._in_browser = current
            self._send({"settings": changed})

    def _ask(self, key: str, urgency: Urgency) -> None:
        def listener(news: News) -> None:
            if self._loop:  # From the workshop's thread, news could be lost in a document that the loop is changing.
                self._loop.call_soon_threadsafe(self._deliver, key, news)
            else:
                self._deliver(key, news)

        try:
            order = Order.checked(self._edition.parts, key)
        except UserError as error:
            self._send({"key": key[:200], "error": str(error)})
            return
        if (block := WORKSHOP.cached(order)) is not None:
            self._deliver(key, {"block": block})
            return
        if key not in self._waiting and len(self._waiting) >= MOST_WAITING:
            self._withdraw(next(iter(self._waiting.copy())))
        WORKSHOP.request(*self._waiting.setdefault(key, (order, listener)), urgency)

    def _deliver(self, key: str, news: News) -> None:
        if "progress" not in news:
            self._withdraw(key)
        self._send({"key": key} | news)

    def _withdraw(self, key: str) -> None:
        if waiting := self._waiting.pop(key, None):
            WORKSHOP.withdraw(*waiting)

    def _cleanup(self, root: Any = None) -> None:
        super()._cleanup(root)
        if not self._models:
            for key in list(self._waiting):
                self._withdraw(key)
            if self._watcher is not None:
                self._settings.param.unwatch(self._watcher)
                self._watcher = None
