"""The Panel component that joins one view in a browser to its settings and to the scheduler.

Messages are JSON. The browser sends any of {"settings": {name: text}, "ask": {key: needed now?}, "drop": {key: 1},
"ping": 1, "hello": 1}. The server sends {"settings": {name: text}}, {"pong": 1}, and results with a "key".
A long block comes as {"piece": text, "progress": share} several times, and then its end as {"block": text}.
"""

import asyncio
import contextlib
import json
from functools import partial
from typing import Any

import param

from ..errors import UserError
from ..page.config import PageConfig
from ..page.requests import Request, checked_request
from ..page.schema import RULES, SPECS, PageSettings, parse
from ..settings.parameters import pick
from ..settings.rules import consequences
from ..settings.text import as_text
from ..workers.scheduler import SCHEDULER, Listener, Urgency
from ..workers.worker import Result
from .internals import MessageComponent

MOST_WAITING = 24  # blocks that one visitor may be waiting for
PIECE = 48 * 1024  # characters. A page takes 10 s of silence for a lost connection, so this suits 50 kbit/s and up.
_UNKNOWN = object()


class Channel(MessageComponent):
    """On a served page it is invisible, and hands itself to the script that has already drawn the page."""

    _esm = "export default { render({ model }) { window.nudgelab.attachPanel(model); } };"

    def __init__(self, config: PageConfig, settings: PageSettings, **params: Any) -> None:
        super().__init__(**params)
        self._config, self._settings = config, settings
        self._names = [name for name in SPECS if config.host != "card" or name != "view"]  # A card keeps its own view.
        self._at_first = pick(settings.as_dict(), self._names)
        self._in_browser = dict(self._at_first)
        self._waiting: dict[str, tuple[Request, Listener]] = {}
        self._watcher: param.parameterized.Watcher | None = None

    def _send(self, message: dict[str, Any]) -> None:
        self.send(json.dumps(message))

    def receive(self, data: Any) -> None:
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
        if "hello" in message:  # A card starts from its first settings each time that it is drawn.
            self._in_browser = dict(self._at_first)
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
        current = pick(self._settings.as_dict(), self._names)
        if changed := {name: as_text(value) for name, value in current.items() if value != self._in_browser[name]}:
            self._in_browser = current
            self._send({"settings": changed})

    def _ask(self, key: str, urgency: Urgency) -> None:
        try:
            request = checked_request(self._config, key)
        except UserError as error:
            self._send({"key": key[:200], "error": str(error)})
            return
        if (block := SCHEDULER.cached(request)) is not None:
            self._deliver(key, {"block": block})
            return
        if key not in self._waiting and len(self._waiting) >= MOST_WAITING:
            self._withdraw(next(iter(self._waiting)))
        # Sent from the scheduler's thread, a result could be lost in a document that the event loop is changing.
        call_on_loop: Any = asyncio.get_running_loop().call_soon_threadsafe
        listener = partial(call_on_loop, self._deliver, key)
        SCHEDULER.submit(*self._waiting.setdefault(key, (request, listener)), urgency)

    def _deliver(self, key: str, result: Result) -> None:
        if "progress" not in result:
            self._withdraw(key)
        if len(block := result.get("block", "")) > PIECE:
            *starts, last = range(0, len(block), PIECE)
            for start in starts:
                self._send({"key": key, "piece": block[start : start + PIECE], "progress": start / last})
            result = {"block": block[last:]}
        self._send({"key": key} | result)

    def _withdraw(self, key: str) -> None:
        if waiting := self._waiting.pop(key, None):
            SCHEDULER.withdraw(*waiting)

    def closed(self) -> None:
        for key in list(self._waiting):
            self._withdraw(key)
        if self._watcher is not None:
            self._settings.param.unwatch(self._watcher)
            self._watcher = None
