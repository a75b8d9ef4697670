"""The address at which phones reach this computer, read from its own routes and interfaces."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

import psutil

_FAR_AWAY = ("192.0.2.1", 9)  # It is reserved for examples, so only the default route leads there.
_VIRTUAL = re.compile(r"docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtual|u?tun|tap|wg|tailscale|zt", re.I)


def _routed_address() -> str | None:
    """The address that the system would send from. Connecting a UDP socket looks up the route, and sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(_FAR_AWAY)
            return probe.getsockname()[0]
    except OSError:
        return None


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses on networks that are up, the likeliest first.

    The default route decides, unless a VPN has taken it. Adapters' names only put the others in order.
    """
    routed, statuses, ranks = _routed_address(), psutil.net_if_stats(), {}
    for name, addresses in psutil.net_if_addrs().items():
        if name not in statuses or not statuses[name].isup:
            continue
        for each in (each for each in addresses if each.family == socket.AF_INET):
            address = ipaddress.ip_address(each.address)
            is_tunnel = "pointopoint" in statuses[name].flags or each.netmask == "255.255.255.255"
            if not (address.is_loopback or address.is_link_local):
                ranks[each.address] = (is_tunnel, each.address != routed, bool(_VIRTUAL.match(name)))
    return sorted(ranks, key=ranks.__getitem__)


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
