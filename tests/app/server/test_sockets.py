"""Windows' limit on `select`, as a mock."""

import asyncio
import select
import socket
from types import SimpleNamespace

from nudgelab.app.server import sockets
from tornado.platform.asyncio import AddThreadSelectorEventLoop


def test_tornados_selector_thread_outlives_512_sockets(monkeypatch):
    """It died for good, and with it the server, when a hundred visitors held five each."""
    plain = select.select

    def limited(*arguments):
        if max(map(len, arguments[:3])) > 512:
            raise ValueError("too many file descriptors in select()")
        return plain(*arguments)

    async def main(pairs):
        loop, heard = AddThreadSelectorEventLoop(asyncio.get_running_loop()), asyncio.Queue()
        ends = [end for pair in pairs for end in pair]
        for end in ends:
            loop.add_reader(end, lambda end=end: heard.put_nowait(end.recv(9)))
        try:
            for number in 0, 150, 299:
                pairs[number][0].send(b"%d" % number)
                assert await asyncio.wait_for(heard.get(), 10) == b"%d" % number
        finally:
            loop._selector.close()
            for end in ends:
                end.close()

    sockets.allow_many_sockets()
    monkeypatch.setattr(select, "select", limited)
    monkeypatch.setattr(sockets, "sys", SimpleNamespace(platform="win32"))
    sockets.allow_many_sockets()
    asyncio.run(main([socket.socketpair() for _ in range(300)]))
