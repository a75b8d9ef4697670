"""The pages and downloads that `nudgelab live` adds to the server."""

from urllib.parse import quote

import segno
from tornado.web import HTTPError, RequestHandler, addslash

from ..page.config import PageConfig
from ..page.schema import DEFAULTS, with_role
from ..server.handlers import write_compressed
from . import pages
from .access import VOTER_COOKIE, is_teacher, teacher_cookie_name, voter_cookie
from .address import is_local, short
from .hall import Hall
from .lecture import matches, new_secret
from .tallies import as_csv, began

PAGE_PATH = "/lesson"
_DAY = 86400  # s


class _Handler(RequestHandler):
    def initialize(self, hall: Hall) -> None:
        self.hall = hall

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")

    def keep(self, name: str, value: str, same_site: str) -> None:
        self.set_cookie(name, value, path=f"{self.hall.prefix}/", max_age=_DAY, httponly=True, samesite=same_site)


class PhonePage(_Handler):
    def initialize(self, hall: Hall, packed: bytes = b"") -> None:
        self.hall, self.packed = hall, packed

    @addslash
    def get(self) -> None:
        """The page is compressed once, since a whole class asks for it in the same minute."""
        self.keep(VOTER_COOKIE, voter_cookie(self.request) or new_secret(), "Lax")
        write_compressed(self, self.packed, "text/html")

    head = get


def _opening_query(config: PageConfig) -> str:
    """The lesson's first screen gives the answer to the tour's first question, so a class opens at that question."""
    is_lesson = all(config.defaults[name] == DEFAULTS[name] for name in with_role("place"))
    return "?step=1" if is_lesson and "tour" in config.sections else ""


class SignIn(_Handler):
    """Trades the secret for a cookie. Right or wrong, a secret is answered by a redirect, so no address keeps it."""

    def get(self) -> None:
        if "key" in self.request.arguments or is_teacher(self.request, self.hall):
            self.post()
        else:
            self.write(pages.plain_page("sign_in.html", self.hall.prefix, wrong="wrong" in self.request.arguments))

    def post(self) -> None:
        hall = self.hall
        key = self.get_argument("key", "").rpartition("key=")[2]  # She may paste the whole link.
        has_ticket = hall.ticket is not None and matches(key, hall.ticket)
        if has_ticket:
            hall.ticket = None
        if has_ticket or matches(key, hall.lecture.secret) or is_teacher(self.request, hall):
            self.keep(teacher_cookie_name(hall), hall.lecture.secret, "Strict")
            query = _opening_query(hall.config) if hall.lecture.query is None else hall.lecture.query
            self.redirect(f"{hall.prefix}{PAGE_PATH}/{quote(query, safe='?=&,%+')}", status=303)
        else:
            self.redirect(f"{hall.prefix}/teach?wrong", status=303)


class Refusal(_Handler):
    def prepare(self) -> None:
        self.set_status(403)
        self.finish(pages.plain_page("refused.html", self.hall.prefix))


class Invitation(_Handler):
    def get(self) -> None:
        url, lecture = self.hall.join_url, self.hall.lecture
        code = segno.make_qr(url, error="m").svg_inline(omitsize=True, light="#fff", title="QR code of the address")
        earlier = [each for each in self.hall.archive.with_work() if each.key != lecture.key and each.vote_count]
        context = {"code": code, "address": short(url), "local": is_local(url), "lecture": lecture, "began": began}
        html = {name: pages.render(f"{name}.html", **context, earlier=earlier) for name in ("join", "saved")}
        self.write(html | {"address": short(url)})


class JoinAddress(_Handler):
    """The teacher's page keeps asking for this, and for the whole invitation only when it has changed."""

    def get(self) -> None:
        self.write({"address": short(self.hall.join_url)})


class Tallies(_Handler):
    def get(self, key: str | None) -> None:
        found = self.hall.archive.with_work(f"*-{key}") if key else [self.hall.lecture]
        if not found:
            raise HTTPError(404)
        name = f"tallies-{began(found[0]).replace(' ', '-').replace(':', '')}.csv"
        self.set_header("Content-Type", "text/csv; charset=utf-8")
        self.set_header("Content-Disposition", f'attachment; filename="{name}"')
        self.write(as_csv(found[0]))
