"""A visitor who asks for what the page's scripts ask for (static/js/transport/), on a browser's six connections."""

import asyncio
import time

import aiohttp
from nudgelab.app.page.schema import RULES, opened
from nudgelab.app.server.handlers import AHEAD_HEADER, WAITED_HEADER
from nudgelab.app.settings.rules import consequences
from nudgelab.app.settings.text import as_text
from support.fetching import Page

PREFETCH_DELAY = 0.02  # s
MOST_AHEAD, FURTHEST = 4, 15
SLIDERS = {"noise", "watched", "log_range"}


class Student:
    def __init__(self, url, **linked):
        self.url = url + "?" + "&".join(f"{name}={as_text(value)}" for name, value in linked.items())
        self.linked, self.session, self.active_slider, self.prefetch = linked, None, None, None
        self.loading, self.declined = {}, set()
        self.changes_waiting = []  # when each control was moved whose frames are not yet on screen
        self.waits, self.errors = [], []
        self.up_to_date = asyncio.Event()

    async def arrive(self):
        """Ends when the first screen has its frames, its plots and BokehJS. The browser's cache starts empty."""
        self.session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=6), raise_for_status=True)
        async with self.session.get(self.url) as response:
            page = Page(self.url, await response.text())
        self.config, self.held = page.inline("config"), set(page.inline("blocks"))
        self.blocks_address = page.address_of("blocks")
        self.state = opened(self.linked, self.config["defaults"])
        self._render()
        for name in self.config["addresses"].keys() - {"blocks"}:
            async with self.session.get(page.address_of(name), auto_decompress=False) as response:
                await response.read()
        await self.up_to_date.wait()

    def change(self, at, **changes):
        """Move controls. If that needs the server, the wait since `at` joins `waits` once the screen is right."""
        self.state |= self._with_consequences(changes)
        self.active_slider = next(iter(SLIDERS & changes.keys()), self.active_slider)
        self.declined.clear()
        if self._missing():
            self.changes_waiting.append(at)
        self._render()

    async def leave(self):
        for each in (self.prefetch, *self.loading.values()):
            if each:
                each.cancel()
        if self.session:
            await self.session.close()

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
            if distance == 1 or name == self.active_slider
            for value in self._neighbour(name, steps)
        ]

    def _with_consequences(self, changes):
        return changes | consequences(RULES, self.state, changes)

    def _missing(self):
        return [key for key in map(self._key, self._parts()) if key not in self.held]

    def _render(self):
        if self.prefetch:
            self.prefetch.cancel()
        if self._missing():
            self.up_to_date.clear()
            self._want()
        else:
            self.waits += [time.monotonic() - at for at in self.changes_waiting]
            self.changes_waiting = []
            self.up_to_date.set()
            self.prefetch = asyncio.get_running_loop().call_later(PREFETCH_DELAY, self._want)

    def _want(self):
        needed = self._missing()
        ahead = [key for key in dict.fromkeys(self._ahead()) if key not in self.held and key not in self.declined]
        wanted = needed or ahead[:MOST_AHEAD]
        for key in self.loading.keys() - wanted:
            self.loading.pop(key).cancel()
        for key in wanted:
            if key not in self.loading:
                self.loading[key] = asyncio.create_task(self._load(key, is_ahead=not needed))

    async def _load(self, key, is_ahead):
        try:
            waited = time.monotonic() - min(self.changes_waiting, default=time.monotonic())
            headers = {AHEAD_HEADER: "1"} if is_ahead else {WAITED_HEADER: f"{abs(waited):.1f}"}
            async with self.session.get(self.blocks_address + key, headers=headers) as response:
                last_line = (await response.read()).rpartition(b"\n")[2]
        except (aiohttp.ClientError, OSError) as error:
            self.errors.append(repr(error))
            return
        if last_line == b"{}":
            self.declined.add(key)
        elif last_line.startswith(b"{"):
            self.errors.append(last_line.decode())
            return
        else:
            self.held.add(key)
        del self.loading[key]
        self._render()
