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
from .lecture import matches, new_secret
from .session import LiveSession
from .tallies import as_csv, began

PAGE_PATH = "/lesson"
_DAY = 86400  # s


class _Handler(RequestHandler):
    def initialize(self, session: LiveSession) -> None:
        self.session = session

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")

    def keep(self, name: str, value: str, same_site: str) -> None:
        self.set_cookie(name, value, path=f"{self.session.prefix}/", max_age=_DAY, httponly=True, samesite=same_site)


class PhonePage(_Handler):
    def initialize(self, session: LiveSession, packed: bytes = b"") -> None:
        self.session, self.packed = session, packed

    @addslash
    def get(self) -> None:
        """The page is compressed once, since a whole class asks for it in the same minute."""
        self.keep(VOTER_COOKIE, voter_cookie(self.request) or new_secret(), "Lax")
        write_compressed(self, self.packed, "text/html")

    head = get


def _opening_query(config: PageConfig) -> str:
    """The lesson's first screen gives the answer to the tour's first question, so a class opens at that question."""
    is_lesson = all(config.defaults[name] == DEFAULTS[name] for name in with_role("place") if name != "lesson")
    return "?step=1" if is_lesson and "tour" in config.sections else ""


class SignIn(_Handler):
    """Trades the secret for a cookie. Right or wrong, a secret is answered by a redirect, so no address keeps it."""

    def get(self) -> None:
        if "key" in self.request.arguments or is_teacher(self.request, self.session):
            self.post()
        else:
            self.write(pages.plain_page("sign_in.html", self.session.prefix, wrong="wrong" in self.request.arguments))

    def post(self) -> None:
        session = self.session
        key = self.get_argument("key", "").rpartition("key=")[2]  # She may paste the whole link.
        has_one_time_key = session.one_time_key is not None and matches(key, session.one_time_key)
        if has_one_time_key:
            session.one_time_key = None
        if has_one_time_key or matches(key, session.lecture.secret) or is_teacher(self.request, session):
            self.keep(teacher_cookie_name(session), session.lecture.secret, "Strict")
            query = _opening_query(session.config) if session.lecture.query is None else session.lecture.query
            self.redirect(f"{session.prefix}{PAGE_PATH}/{quote(query, safe='?=&,%+')}", status=303)
        else:
            self.redirect(f"{session.prefix}/teach?wrong", status=303)


class Refusal(_Handler):
    def prepare(self) -> None:
        self.set_status(403)
        self.finish(pages.plain_page("refused.html", self.session.prefix))


class Invitation(_Handler):
    def get(self) -> None:
        url, lecture = self.session.join_url, self.session.lecture
        code = segno.make_qr(url, error="m").svg_inline(omitsize=True, light="#fff", title="QR code of the address")
        earlier = [each for each in self.session.earlier_classes() if each.vote_count]
        context = {"code": code, "address": short(url), "local": is_local(url), "lecture": lecture, "began": began}
        html = {name: pages.render(f"{name}.html", **context, earlier=earlier) for name in ("join", "saved")}
        self.write(html | {"address": short(url)})


class Tallies(_Handler):
    def get(self, key: str | None) -> None:
        found = [each for each in self.session.earlier_classes() if each.key == key] if key else [self.session.lecture]
        if not found:
            raise HTTPError(404)
        name = f"tallies-{began(found[0]).replace(' ', '-').replace(':', '')}.csv"
        self.set_header("Content-Type", "text/csv; charset=utf-8")
        self.set_header("Content-Disposition", f'attachment; filename="{name}"')
        self.write(as_csv(found[0]))
