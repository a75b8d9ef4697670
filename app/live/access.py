"""Who a request comes from. The widget holds the answers, so all that is not for phones is the teacher's alone."""

import re
from typing import Any

from tornado.httputil import HTTPServerRequest
from tornado.routing import Matcher

from .lecture import matches
from .session import LiveSession

VOTER_COOKIE = "nudgelab-voter"


def _cookie(request: HTTPServerRequest, name: str) -> str:
    return request.cookies[name].value if name in request.cookies else ""


def voter_cookie(request: HTTPServerRequest) -> str:
    value = _cookie(request, VOTER_COOKIE)
    return value if re.fullmatch(r"[\w-]{24}", value, re.ASCII) else ""


def teacher_cookie_name(session: LiveSession) -> str:
    """A browser does not keep the cookies of different ports apart."""
    return f"nudgelab-teacher-{session.archive.port}"


def is_own_site(url: str, request: HTTPServerRequest, session: LiveSession) -> bool:
    """Another site's script cannot add a header to a link or a websocket, so X-Forwarded-Host is a proxy's word."""
    hosts = [request.host, *request.headers.get("X-Forwarded-Host", "").replace(",", " ").split(), *session.hosts]
    return any(re.match(rf"https?://{re.escape(host)}(/|$)", url, re.IGNORECASE) for host in hosts)


def _from_another_site(request: HTTPServerRequest, session: LiveSession) -> bool:
    """Opening her page at a step steers the class. SameSite lets another port of this computer do that."""
    sources = [request.headers[name] for name in ("Origin", "Referer") if name in request.headers]
    elsewhere = not all(is_own_site(each, request, session) for each in sources)
    return elsewhere or request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")


def is_teacher(request: HTTPServerRequest, session: LiveSession) -> bool:
    has_secret = matches(_cookie(request, teacher_cookie_name(session)), session.lecture.secret)
    return has_secret and not _from_another_site(request, session)


class NotTheTeacher(Matcher):
    def __init__(self, session: LiveSession) -> None:
        self.session = session

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        return None if request.path == f"{self.session.prefix}/health" or is_teacher(request, self.session) else {}
