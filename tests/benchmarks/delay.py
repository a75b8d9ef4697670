"""A loopback relay that adds a round trip."""

import asyncio
import contextlib
import threading


@contextlib.contextmanager
def delayed(port, round_trip):
    """Give a port that reaches `port`, `round_trip` seconds more slowly."""
    loop = asyncio.new_event_loop()

    async def carry(reader, writer):
        with contextlib.suppress(ConnectionError):
            while data := await reader.read(1 << 20):
                loop.call_later(round_trip / 2, lambda data=data: writer.is_closing() or writer.write(data))
        await asyncio.sleep(round_trip)
        writer.close()

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = asyncio.run_coroutine_threadsafe(asyncio.start_server(relay, "127.0.0.1", 0), loop).result()
    yield server.sockets[0].getsockname()[1]
    loop.call_soon_threadsafe(server.close)
