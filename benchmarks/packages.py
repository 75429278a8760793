"""Installs the system programs that the tests need."""

import os
import shutil
import subprocess


def apt_install(package: str) -> None:
    if not shutil.which("apt-get"):
        raise SystemExit(f"The tests need {package}. Install it with this system's package manager, and try again.")
    apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "--yes", package], check=True)
