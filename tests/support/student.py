"""A visitor who sends what the page's scripts send (static/js/transport/)."""

import asyncio
import time
from urllib.parse import urlencode, urljoin

from nudgelab.app.page.schema import RULES, opened
from nudgelab.app.settings.rules import consequences
from nudgelab.app.settings.text import as_text

from .visitor import Page, Visitor, body_of, fetch

SYNC_DELAY, PREFETCH_DELAY, PING_AFTER = 0.06, 0.02, 3  # s
MOST_BLOCKS, FURTHEST = 120, 15
SLIDERS = {"noise", "watched", "log_range"}


class Student:
    def __init__(self, url, **linked):
        self.url = url + "?" + "&".join(f"{name}={as_text(value)}" for name, value in linked.items())
        self.linked, self.visitor, self.in_hand = linked, None, None
        self.asked, self.on_server = {}, {}
        self.changes_waiting = []  # when each control was moved whose frames are not yet on screen
        self.waits, self.errors = [], []
        self.up_to_date = asyncio.Event()

    async def arrive(self):
        """Ends when the socket is live and the first screen has its frames. The browser's cache starts empty."""
        page = await Page.at(self.url)
        self.config, self.held = page.inline("config"), dict.fromkeys(page.inline("blocks"))
        self.state = opened(self.linked, self.config["defaults"])
        missing = [key for key in map(self._key, self._parts()) if key not in self.held]
        answers = await asyncio.gather(
            fetch(page.scripts[0]), *(fetch(urljoin(page.url, f"block?{urlencode({'key': key})}")) for key in missing)
        )
        self.held |= {key: None for key, got in zip(missing, answers[1:], strict=True) if b'"block"' in body_of(got)}
        await asyncio.gather(*map(fetch, page.scripts[1:]))
        self.visitor = await Visitor.connect(page)
        self.last_heard = time.monotonic()
        self.tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._ping())]
        self._sync()
        self._render()
        await self.up_to_date.wait()

    def change(self, at, **changes):
        """Move controls. If that needs the server, the wait since `at` joins `waits` once the screen is right."""
        self.state |= self._with_consequences(changes)
        self.in_hand = next(iter(SLIDERS & changes.keys()), self.in_hand)
        asyncio.get_running_loop().call_later(SYNC_DELAY, self._sync)
        if not self._complete():
            self.changes_waiting.append(at)
        self._render()

    def leave(self):
        if self.visitor:
            for task in getattr(self, "tasks", []):
                task.cancel()
            self.visitor.leave()
            self.visitor = None

    def _send(self, **message):
        if self.visitor and self.visitor.socket.protocol and not self.visitor.socket.protocol.is_closing():
            self.visitor.send(**message)

    def _sync(self):
        texts = {name: as_text(value) for name, value in self.state.items()}
        if changed := dict(texts.items() - self.on_server.items()):
            self.on_server = texts
            self._send(settings=changed)

    def _key(self, part, **changes):
        state = self.state | changes
        return f"{part}?" + "&".join(f"{name}={as_text(state[name])}" for name in self.config["parts"][part]["keys"])

    def _parts(self):
        return ["log", "ensemble", *self.state["open"]]

    def _neighbour(self, name, steps):
        spec, value = self.config["specs"][name], self.state[name]
        if "choices" in spec:
            place = spec["choices"].index(value) + steps
            return spec["choices"][place : place + 1] if place >= 0 else []
        value = None if value is None else round(value + steps * spec["step"], 9)
        return [value] if value is not None and spec["min"] <= value <= spec["max"] else []

    def _ahead(self):
        """A step of each control away, and all along the slider that was moved last."""
        return [
            self._key(part, **self._with_consequences({name: value}))
            for distance in range(1, FURTHEST + 1)
            for steps in (distance, -distance)
            for part in self._parts()
            for name in self.config["parts"][part]["ahead"]
            if distance == 1 or name == self.in_hand
            for value in self._neighbour(name, steps)
        ]

    def _with_consequences(self, changes):
        return changes | consequences(RULES, self.state, changes)

    def _complete(self):
        return all(self._key(part) in self.held for part in self._parts())

    def _render(self):
        if timer := getattr(self, "prefetch", None):
            timer.cancel()
        for key in self.held.keys() & map(self._key, self._parts()):
            self.held[key] = self.held.pop(key)  # the most recently used last
        if self._complete():
            self.waits += [time.monotonic() - at for at in self.changes_waiting]
            self.changes_waiting = []
            self.up_to_date.set()
            self.prefetch = asyncio.get_running_loop().call_later(PREFETCH_DELAY, self._want)
        else:
            self.up_to_date.clear()
            self._want()

    def _want(self):
        complete = self._complete()
        wanted = {key: False for key in self._ahead() if complete or key in self.asked}
        wanted |= dict.fromkeys(map(self._key, self._parts()), True)
        drop = {key: 1 for key in self.asked if key not in wanted}
        ask = {key: now for key, now in wanted.items() if key not in self.held and now > self.asked.get(key, -1)}
        self.asked = {key: now for key, now in (self.asked | ask).items() if key not in drop}
        if ask or drop:
            self._send(ask=ask, drop=drop)

    async def _listen(self):
        try:
            while True:
                message = await self.visitor.hear()
                self.last_heard = time.monotonic()
                if "error" in message or "settings" in message:  # The server corrects only what it refuses.
                    self.errors.append(str(message))
                elif "block" in message:
                    self.asked.pop(message["key"], None)
                    self.held[message["key"]] = None
                    if len(self.held) > MOST_BLOCKS:
                        del self.held[next(iter(self.held))]
                    self._render()
        except OSError as error:
            self.errors.append(repr(error))

    async def _ping(self):
        while True:
            await asyncio.sleep(PING_AFTER / 2)
            if time.monotonic() - self.last_heard > PING_AFTER:
                self._send(ping=1)
