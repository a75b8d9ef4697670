"""A static host on loopback that sends its files gzipped, as GitHub Pages does."""

import contextlib
import gzip
import http.server
import mimetypes
import threading
from urllib.parse import unquote, urlsplit


@contextlib.contextmanager
def compressing_host(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    files = {f"/{path.relative_to(folder).as_posix()}": gzip.compress(path.read_bytes(), 6) for path in paths}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if (body := files.get(path := unquote(urlsplit(self.path).path))) is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "application/octet-stream")
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            with contextlib.suppress(ConnectionError):
                return self.wfile.write(body)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
