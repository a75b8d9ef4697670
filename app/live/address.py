"""The address at which phones reach this computer, read from its own list of interfaces."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

import psutil

# Containers, virtual machines and tunnels, which no phone in the hall can reach.
_VIRTUAL = re.compile(r"docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtual|u?tun|tap|wg|tailscale|zt", re.I)


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses on networks that are up, the likeliest first."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (bool(_VIRTUAL.match(name)), ipaddress.ip_address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: pair[0])
    return [str(address) for _, address in found if not (address.is_loopback or address.is_link_local)]


def join_urls(url: str, address: str) -> list[str]:
    """Where phones may find a server that is at `url` on this computer and listens on `address`."""
    if address != "0.0.0.0":
        return [url]
    parts = urlsplit(url)
    return [parts._replace(netloc=f"{each}:{parts.port}").geturl() for each in own_addresses()] or [url]


def is_local(url: str) -> bool:
    return bool(re.fullmatch(r"localhost|127\.[\d.]+|::1", urlsplit(url).hostname or ""))


def short(url: str) -> str:
    """As few characters as a phone's browser needs."""
    return re.sub(r"^http://([^/]+?)(:80)?/", r"\1/", url).rstrip("/")
