"""Chromium, and a plain file server on loopback."""

import contextlib
import functools
import http.server
import os
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Playwright


class Server(http.server.ThreadingHTTPServer):
    def __init__(self, folder: Path) -> None:
        self.asked: list[str] = []
        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=str(folder)))
        self.url = f"http://127.0.0.1:{self.server_port}/"


class Handler(http.server.SimpleHTTPRequestHandler):
    server: Server

    def log_request(self, *_: Any) -> None:
        self.server.asked.append(self.path)


@contextlib.contextmanager
def serving(folder: Path) -> Iterator[Server]:
    with Server(folder) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def chromium(playwright: Playwright, *flags: str) -> Browser:
    """The one on PATH, or $FACEDIR_CHROMIUM. It can look up no host."""
    return playwright.chromium.launch(
        executable_path=os.environ.get("FACEDIR_CHROMIUM") or shutil.which("chromium"),
        args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", *flags],
    )
