"""The Panel component that joins one view in a browser to its settings and to the scheduler.

Messages are JSON. The browser sends any of {"settings": {name: text}, "ask": {key: needed now?}, "drop": {key: 1},
"ping": 1, "hello": 1}. The server sends {"settings": {name: text}}, {"pong": 1}, and results with a "key".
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

from ..errors import UserError
from ..page.config import PageConfig
from ..page.requests import Request
from ..page.schema import RULES, SPECS, PageSettings, parse
from ..settings.rules import consequences
from ..settings.text import as_text
from .scheduler import SCHEDULER, Listener, Urgency
from .worker import Result

MOST_WAITING = 24  # blocks that one visitor may be waiting for
_UNKNOWN = object()


class Channel(JSComponent):
    """On a served page it is invisible, and hands itself to the script that has already drawn the page."""

    _esm = "export default { render({ model }) { window.nudgelab.attachPanel(model); } };"

    def __init__(self, config: PageConfig, settings: PageSettings, **params: Any) -> None:
        super().__init__(**params)
        self._config, self._settings = config, settings
        self._names = [name for name in SPECS if config.host != "card" or name != "view"]  # A card keeps its own view.
        self._in_browser = {name: getattr(settings, name) for name in self._names}
        self._waiting: dict[str, tuple[Request, Listener]] = {}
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
        # The browser has applied the rules already, so what it left alone is given too, and no rule changes it.
        before = self._settings.as_dict()
        self._settings.param.update({name: before[name] for name in consequences(RULES, before, accepted)} | accepted)
        self._correct_browser()

    def _correct_browser(self, *_: Any) -> None:
        current = {name: getattr(self._settings, name) for name in self._names}
        if changed := {name: as_text(value) for name, value in current.items() if value != self._in_browser[name]}:
            self._in_browser = current
            self._send({"settings": changed})

    def _ask(self, key: str, urgency: Urgency) -> None:
        def listener(result: Result) -> None:
            if self._loop:  # From the scheduler's thread, result could be lost in a document that the loop is changing.
                self._loop.call_soon_threadsafe(self._deliver, key, result)
            else:
                self._deliver(key, result)

        try:
            request = self._config.checked_request(key)
        except UserError as error:
            self._send({"key": key[:200], "error": str(error)})
            return
        if (block := SCHEDULER.cached(request)) is not None:
            self._deliver(key, {"block": block})
            return
        if key not in self._waiting and len(self._waiting) >= MOST_WAITING:
            self._withdraw(next(iter(self._waiting.copy())))
        SCHEDULER.request(*self._waiting.setdefault(key, (request, listener)), urgency)

    def _deliver(self, key: str, result: Result) -> None:
        if "progress" not in result:
            self._withdraw(key)
        self._send({"key": key} | result)

    def _withdraw(self, key: str) -> None:
        if waiting := self._waiting.pop(key, None):
            SCHEDULER.withdraw(*waiting)

    def _cleanup(self, root: Any = None) -> None:
        super()._cleanup(root)
        if not self._models:
            for key in list(self._waiting):
                self._withdraw(key)
            if self._watcher is not None:
                self._settings.param.unwatch(self._watcher)
                self._watcher = None
