"""Starts the app and a real browser on loopback, for the benchmarks and the browser tests."""

import itertools
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from playwright.sync_api import Browser, Page, Playwright, ViewportSize, sync_playwright

from dashboard.catalogue import labs_in
from dashboard.view import View

ROOT = Path(__file__).resolve().parents[1]
LAPTOP: ViewportSize = {"width": 1366, "height": 768}

_BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Server:
    """`streamlit run` on a free loopback port, or another `command` that takes Streamlit's flags."""

    def __init__(
        self, script: str = "app.py", flags: Sequence[str] = (), *, command: Sequence[str] = (), folder: Path = ROOT
    ) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._folder = folder
        self._base_path = next((f"/{flag.partition('=')[2]}" for flag in flags if "baseUrlPath=" in flag), "")
        self._command = [
            *(command or [sys.executable, "-m", "streamlit", "run", script, "--server.address=127.0.0.1"]),
            *(f"--server.port={self.port}", "--server.headless=true", *flags),
        ]
        self._log = tempfile.TemporaryFile("a+", encoding="utf-8")  # noqa: SIM115 - closed by __exit__

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._log.close()

    @property
    def log(self) -> str:
        self._log.seek(0)
        return self._log.read()

    def start(self) -> None:
        self.process = subprocess.Popen(self._command, cwd=self._folder, stdout=self._log, stderr=subprocess.STDOUT)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                direct.open(f"{self.url}{self._base_path}/_stcore/health", timeout=5).close()
                return
            except OSError:
                time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def stop(self) -> None:
        """End it abruptly, as a crash would."""
        self.process.kill()
        self.process.wait()


def find_browser(playwright: Playwright) -> str | None:
    """The program in $CHROMIUM, or one on the PATH, or Playwright's own."""
    places = [os.environ.get("CHROMIUM", ""), *_BROWSER_NAMES, _MAC_CHROME, playwright.chromium.executable_path]
    return next(filter(None, map(shutil.which, places)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        program = find_browser(playwright)
        if program is None:
            raise RuntimeError("No Chromium or Chrome was found. Run `make browser`, or set CHROMIUM to one.")
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-quic", "--enable-gpu-benchmarking"]
        )
        try:
            yield browser
        finally:
            browser.close()


def settle(page: Page, timeout: float = 60) -> None:
    """Wait until a lab shows the finished picture of its current settings."""
    page.wait_for_selector(
        ".el-live[data-state=settled] .el-main .scatterlayer .trace", state="attached", timeout=1000 * timeout
    )


def every_view(pattern: str = "") -> dict[str, tuple[str, View[Any]]]:
    """Each view, by "lab-view", with the address that opens it. `pattern` is a regular expression for those names."""
    views = {
        f"{address}-{view.name}": (f"{address}?view={view.name}", view)
        for address, lab in labs_in(ROOT / "pages").items()
        for view in lab.views
    }
    return {name: found for name, found in views.items() if re.search(pattern, name)}


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is measured."""
    for row in itertools.chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
