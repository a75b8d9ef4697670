"""The HTTP handlers that `nudgelab serve` adds to Panel's."""

import gzip
from functools import cache
from pathlib import Path

from bokeh.util.paths import static_path
from panel.io.resources import DIST_DIR
from panel.io.server import WSHandler
from tornado.web import RequestHandler
from tornado.websocket import WebSocketHandler

from .workshop import WORKSHOP

SCRIPTS: dict[str, Path] = {
    "js/bokeh.min.js": static_path() / "js/bokeh.min.js",
    "js/bokeh-widgets.min.js": static_path() / "js/bokeh-widgets.min.js",
    "js/bokeh-tables.min.js": static_path() / "js/bokeh-tables.min.js",
    "extensions/panel/panel.min.js": DIST_DIR / "panel.min.js",
} | {
    f"extensions/panel/{path.relative_to(DIST_DIR).as_posix()}": path
    for path in DIST_DIR.glob("bundled/reactiveesm/*/dist/es-module-shims.min.js")
}
_YEAR, _DAY = 365 * 86400, 86400


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(SCRIPTS[name].read_bytes(), compresslevel=6)


class Script(RequestHandler):
    """The large scripts, compressed once. Compressing them for each student would hold up the whole class."""

    def get(self, name: str) -> None:
        name = name if name in SCRIPTS else list(SCRIPTS)[-1]
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.set_header("Cache-Control", f"public, max-age={_YEAR if 'v' in self.request.arguments else _DAY}")
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(compressed(name))
        else:
            self.write(SCRIPTS[name].read_bytes())

    head = get


class Health(RequestHandler):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write(
            {"status": "ok", "visitors": self.settings["count_visitors"](), "cached_bytes": WORKSHOP.cached_bytes}
        )

    head = get


class SameOriginSocket(WSHandler):
    """Accept the page's own origin, by whatever name or address students reach it, and no other."""

    def check_origin(self, origin: str) -> bool:
        return WebSocketHandler.check_origin(self, origin)
