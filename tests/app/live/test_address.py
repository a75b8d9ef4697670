"""The address in the QR code. The routes and the adapters are all mocks, so no socket is opened."""

import asyncio
import errno
import socket
from types import SimpleNamespace
from unittest.mock import MagicMock

import psutil
import pytest
from nudgelab.app.live import address
from nudgelab.app.live.server import follow_network, greeting

HERE = "http://127.0.0.1:5006/lab/"
WIFI = "10.1.2.3"


def adapter(own, netmask="255.255.255.0", flags="", isup=True):
    return SimpleNamespace(family=socket.AF_INET, address=own, netmask=netmask, flags=flags, isup=isup)


@pytest.fixture
def connect(monkeypatch):
    """Gives the computer these adapters, and a default route from this address."""

    def connect(routed, adapters):
        probe = MagicMock(spec=["connect", "getsockname"])  # It cannot send.
        probe.getsockname.return_value = (routed, 50000)
        if not routed:
            probe.connect.side_effect = OSError(errno.ENETUNREACH, "Network is unreachable")

        def open_socket(family, kind):
            assert kind == socket.SOCK_DGRAM
            return MagicMock(**{"__enter__.return_value": probe})

        constants = {"AF_INET": socket.AF_INET, "SOCK_DGRAM": socket.SOCK_DGRAM}
        monkeypatch.setattr(address, "socket", SimpleNamespace(socket=open_socket, **constants))
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: {name: [each] for name, each in adapters.items()})
        monkeypatch.setattr(psutil, "net_if_stats", lambda: adapters)

    return connect


@pytest.mark.parametrize(
    ("routed", "name", "rival"),
    [
        (WIFI, "Ethernet 2", adapter("192.168.56.1")),  # VirtualBox on Windows
        (WIFI, "NordLynx", adapter("10.5.0.2")),
        ("10.8.0.6", "ppp0", adapter("10.8.0.6", flags="up,pointopoint,running")),
        ("10.8.0.6", "Ethernet 3", adapter("10.8.0.6", netmask="255.255.255.255")),
        (None, "docker0", adapter("172.17.0.1")),
    ],
)
def test_the_halls_network_comes_before_a_virtual_machine_or_a_vpn(connect, routed, name, rival):
    unusable = {"lo": adapter("127.0.0.1"), "eth0": adapter("10.0.0.9", isup=False), "usb0": adapter("169.254.1.1")}
    connect(routed, unusable | {name: rival, "Wi-Fi": adapter(WIFI)})
    assert address.join_urls(HERE, "0.0.0.0") == [f"http://{each}:5006/lab/" for each in (WIFI, rival.address)]
    assert address.join_urls(HERE, "127.0.0.1") == [HERE]


def test_the_route_counts_for_more_than_a_name(connect):
    connect(WIFI, {"Ethernet 2": adapter("192.168.56.1"), "vEthernet (External)": adapter(WIFI)})
    assert address.own_addresses()[0] == WIFI


def test_a_change_of_network_is_followed_and_announced_once(connect, capsys):
    session = SimpleNamespace(join_url="http://192.168.0.7:5006/lab/", tell_teachers=lambda: None)
    connect(None, {})
    asyncio.run(follow_network(session, HERE, "0.0.0.0"))
    assert session.join_url == HERE and "on no network" in capsys.readouterr().out
    connect(WIFI, {"en0": adapter(WIFI)})
    for _ in range(2):
        asyncio.run(follow_network(session, HERE, "0.0.0.0"))
    assert session.join_url == f"http://{WIFI}:5006/lab/" and capsys.readouterr().out.count(session.join_url) == 1


def test_the_terminal_and_the_screen_say_where_to_join():
    session = MagicMock(join_url=f"http://{WIFI}:5006/lab/", **{"archive.used_classes.return_value": []})
    assert f"Students join at {session.join_url}\n" in greeting(session, HERE, "0.0.0.0", [])
    assert "through your proxy" in greeting(session, HERE, "127.0.0.1", [])
    shortened = map(address.short, ("http://10.1.2.3:5006/", "http://10.1.2.3:80/lab/", "https://example.org/"))
    assert list(shortened) == ["10.1.2.3:5006", "10.1.2.3/lab", "https://example.org"]
