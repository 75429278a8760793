"""Makes sure that there is a browser to test in: one already here, or Playwright's, or else Debian's."""

import subprocess
import sys

from playwright.sync_api import sync_playwright

from benchmarks.harness import find_browser
from benchmarks.packages import apt_install


def main() -> None:
    with sync_playwright() as playwright:
        if find_browser(playwright):
            return
    if subprocess.run([sys.executable, "-m", "playwright", "install", "--with-deps", "chromium"]).returncode:
        apt_install("chromium")


if __name__ == "__main__":
    main()
