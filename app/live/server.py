"""Starting the server of a class, and what the terminal says then."""

import asyncio
import gzip
import threading
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from tornado.ioloop import PeriodicCallback

from ..lessons.readouts import counted
from ..page.config import PageConfig
from ..server.handlers import Route, ServedPage
from ..server.serve import Listening, serve
from . import pages
from .access import NotTheTeacher
from .address import is_local, join_urls
from .archive import Archive
from .handlers import PAGE_PATH, Invitation, PhonePage, Refusal, SignIn, Tallies
from .lecture import new_secret
from .questions import precompute_answers
from .session import LiveSession
from .sockets import PhoneSocket, TeacherSocket
from .tallies import began

_HEARTBEAT_MS = 10_000  # js/socket.js gives up on a connection after two and a half of these
_NETWORK_CHECK_MS = 5000


def routes(session: LiveSession) -> list[Route]:
    """In order. Whatever comes after `NotTheTeacher`, the widget's own routes too, is out of the phones' reach."""
    given = {"session": session}
    return [
        ("/?", PhonePage, given | {"packed": gzip.compress(pages.phone_page(session.config).encode())}),
        ("/phone", PhoneSocket, given),
        ("/teach", SignIn, given),
        (NotTheTeacher(session), Refusal, given),
        (f"{PAGE_PATH}/steer", TeacherSocket, given),
        (f"{PAGE_PATH}/invitation", Invitation, given),
        (rf"{PAGE_PATH}/tallies(?:-([0-9a-f]+))?\.csv", Tallies, given),
    ]


def _how_to_join(join_url: str, url: str, address: str) -> str:
    if address == "0.0.0.0" and is_local(join_url):
        return "This computer is on no network, so no phone can join until you connect it."
    if is_local(join_url):
        return f"Only this computer can join, at {join_url}. To let a class in, add --address 0.0.0.0."
    by_proxy = address != "0.0.0.0" and is_local(url)
    return f"Students join at {join_url}" + (
        " through your proxy. Without one, add --address 0.0.0.0." if by_proxy else ""
    )


def _other_addresses(others: list[str]) -> list[str]:
    return [f"If phones cannot reach it, add --public-url with one of these: {' '.join(others)}"] if others else []


async def follow_network(session: LiveSession, url: str, address: str) -> None:
    """A laptop that is carried into the hall gets another address there."""
    join_url, *others = await asyncio.to_thread(join_urls, url, address)
    if join_url != session.join_url:
        session.join_url = join_url
        session.tell_teachers()
        news = f"The network has changed. {_how_to_join(join_url, url, address)}"
        print(news, *_other_addresses(others), sep="\n", flush=True)


def greeting(session: LiveSession, url: str, address: str, others: list[str]) -> str:
    lecture = session.lecture
    lines = [f"Your link, to keep off the projector: {url}teach?key={lecture.secret}"]
    lines.append(_how_to_join(session.join_url, url, address))
    lines.extend(_other_addresses(others))
    if not lecture.is_empty:
        votes = counted(lecture.vote_count, "vote")
        lines.append(f"Carrying on with the class of {began(lecture)}, and its {votes}; --new begins another.")
    elif earlier := session.archive.used_classes(f"{session.archive.port}-*"):
        lines.append(f"This is a new class; --resume carries on with that of {began(earlier[0])}.")
    return "\n".join([*lines, "Ctrl+C stops nudgelab."])


def live(
    config: PageConfig,
    where: Listening,
    browser: bool,
    origins: list[str],
    public_url: str | None,
    resume: bool | None,
    lesson_file: Path | None,
) -> None:
    hosts = [*origins, *([urlsplit(public_url).netloc] if public_url else [])]
    session = LiveSession(config, where.prefix, hosts)

    def announce(url: str, address: str) -> str:
        join_url, *others = [public_url] if public_url else join_urls(url, address)
        archive = Archive(urlsplit(url).port or where.port)
        session.open(archive, archive.class_to_open(resume), join_url)
        PeriodicCallback(session.heartbeat, _HEARTBEAT_MS).start()
        if not public_url:
            PeriodicCallback(partial(follow_network, session, url, address), _NETWORK_CHECK_MS).start()
        threading.Thread(target=precompute_answers, args=[config], daemon=True).start()
        print(greeting(session, url, address, others), flush=True)
        # A browser may remember the address that it was started with, so that one works only once.
        session.one_time_key = new_secret() if browser else None
        return f"{url}teach?key={session.one_time_key}"

    page = ServedPage(config, pages.teacher_additions(), lesson_file)
    page.on_change = session.use_page
    try:
        serve(page, where, browser=browser, routes=routes(session), page_path=PAGE_PATH, announce=announce)
    finally:
        session.close()
