"""A browser's requests without the browser."""

import gzip
import json
import re
from http.client import HTTPConnection
from urllib.parse import urljoin, urlsplit

PATIENCE = 60  # s


def fetch(url, headers=None, method="GET"):
    """The response, unread and with no redirect followed."""
    address = urlsplit(url)
    assert address.hostname == "127.0.0.1", f"asked another host for {url}"
    connection = HTTPConnection(address.netloc, timeout=PATIENCE)
    headers = {"Accept-Encoding": "gzip", "Connection": "close"} | (headers or {})
    connection.request(method, url.removeprefix(f"http://{address.netloc}"), headers=headers)
    return connection.getresponse()


def text_of(response):
    body = response.read()
    return (gzip.decompress(body) if response.headers["Content-Encoding"] == "gzip" else body).decode()


class Page:
    def __init__(self, url, html):
        self.url, self.html = url, html

    @classmethod
    def at(cls, url, headers=None):
        return cls(url, text_of(fetch(url, headers)))

    def inline(self, name):
        return json.loads(re.search(rf'<script type="application/json" id="{name}">([^<]*)', self.html)[1])

    def address_of(self, name):
        return urljoin(self.url, self.inline("config")["addresses"][name])


MANGLED = [
    *("a=1?b=2", "noise=%C2%B2", "%ff=%ff", "theme=%ff", "noise=%00", "%", "&&==&", "noise=999&watched=3", "seed=-1"),
    *("seed=1&seed=2", "own=1,2,x", "episode=5000&view=replay", "step=8&episodes=30", "case=1000&view=experiments"),
    *("view=%3Cscript%3E", "choices=" + "a" * 5000),
]
"""Queries that mail, editors and slips make."""
