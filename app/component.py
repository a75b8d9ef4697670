"""The widget as a Panel component over its `param` settings. static/js/panel/component.js is its other half.

Messages are JSON. The browser sends {"settings": {name: text}}, {"ask": key, "ahead": bool}, {"drop": key} and, when it
is drawn, {"hello": true}. Python sends {"settings": {name: text}}, and results (see page/jobs.py) with their "key".
"""

import asyncio
import contextlib
import json
from functools import partial
from typing import Any

import panel as pn
import param
from panel.custom import JSComponent
from panel.models.esm import ESMEvent

from .errors import UserError
from .page.config import PageConfig
from .page.requests import checked_request
from .page.schema import RULES, SPECS, PageSettings, parse
from .render.assets import script
from .settings.parameters import pick
from .settings.rules import consequences
from .settings.text import as_text
from .workers.scheduler import SCHEDULER

MOST_WAITING = 24  # blocks that one visitor may be waiting for
PANEL_PAGE = PageConfig(host="panel")  # Panel runs app/main.py afresh for each visitor, and they all share this.
_UNKNOWN = object()


class Widget(JSComponent):
    """A card brings its markup and first blocks in `start`. A whole page has them in its template."""

    start = param.String(constant=True, doc="JSON of all that the browser starts from")

    _esm = script("panel/component.js") + "\nexport default { render: entry.render };"

    def __init__(self, config: PageConfig, settings: PageSettings, start: dict[str, Any] | None = None) -> None:
        self._config, self._settings = config, settings
        self._names = [name for name in SPECS if config.host != "card" or name != "view"]  # A card keeps its own view.
        self._at_first = pick(settings.as_dict(), self._names)
        self._in_browser = dict(self._at_first)
        self._waiting: dict[str, asyncio.Task[Any] | None] = {}
        texts = {name: as_text(value) for name, value in self._at_first.items()}
        super().__init__(start=json.dumps({"settings": texts} | (start or {})), sizing_mode="stretch_width")
        self.on_msg(lambda event: self.receive(event.data))
        watcher = settings.param.watch(self._correct_browser, self._names)
        if pn.state.curdoc and pn.state.curdoc.session_context:
            pn.state.on_session_destroyed(lambda context: self._close(watcher))

    def send(self, message: dict[str, Any]) -> None:
        text = json.dumps(message)
        for ref, (model, _) in self._models.items():
            # Under `comms="ipywidgets"` the model moves to another document, and Panel still sends to the first.
            if ref in pn.state._views and model.document not in (None, pn.state._views[ref][2]):
                model.document.callbacks.send_event(ESMEvent(model=model, data=text))
        self._send_msg(text)

    def receive(self, data: Any) -> None:
        message = None
        with contextlib.suppress(TypeError, ValueError, RecursionError):
            message = json.loads(data)
        match message:
            case {"hello": _}:  # A card starts from its first settings each time that it is drawn.
                self._in_browser = dict(self._at_first)
                self._correct_browser()
            case {"settings": dict(texts)}:
                self._take_settings(texts)
            case {"ask": str(key), "ahead": bool(is_ahead)}:
                pn.state.execute(partial(self._answer, key, is_ahead))
            case {"drop": str(key)}:
                self._drop(key)

    def _take_settings(self, texts: dict[str, Any]) -> None:
        """Each value stands or falls alone. The browser is sent the settings' own value for one that is refused."""
        accepted = {}
        for name in texts.keys() & self._names:
            self._in_browser[name] = _UNKNOWN
            with contextlib.suppress(UserError):
                self._in_browser[name] = accepted[name] = parse(name, str(texts[name]))
        # The browser has applied the rules already, so what it left alone is given too, and no rule changes it.
        before = self._settings.as_dict()
        self._settings.param.update(pick(before, consequences(RULES, before, accepted)) | accepted)
        self._correct_browser()

    def _correct_browser(self, *_: Any) -> None:
        current = pick(self._settings.as_dict(), self._names)
        if changed := {name: as_text(value) for name, value in current.items() if value != self._in_browser[name]}:
            self._in_browser = current
            self.send({"settings": changed})

    async def _answer(self, key: str, is_ahead: bool) -> None:
        self._drop(key)
        if len(self._waiting) >= MOST_WAITING:
            self._drop(next(iter(self._waiting)))
        self._waiting[key] = task = asyncio.current_task()
        try:
            results = SCHEDULER.results(checked_request(self._config, key), is_ahead=is_ahead)
            async with contextlib.aclosing(results):
                async for result in results:
                    self.send({"key": key} | result)
        except UserError as error:
            self.send({"key": key[:200], "error": str(error)})
        except asyncio.CancelledError:
            pass  # Panel would log it as a fault.
        if self._waiting.get(key) is task:
            del self._waiting[key]

    def _drop(self, key: str) -> None:
        if task := self._waiting.pop(key, None):
            task.get_loop().call_soon_threadsafe(task.cancel)

    def _close(self, watcher: param.parameterized.Watcher) -> None:
        self._settings.param.unwatch(watcher)
        for key in list(self._waiting):
            self._drop(key)
