"""Install what the checks need, and run all of them: linters, type checkers, and the Python and browser tests."""

import os
import shutil
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[1])

from scripts.checkout import run, set_up

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
CHECKS = (
    ("ruff", "check"),
    ("ruff", "format", "--check"),
    ("mypy",),
    ("lint-imports", "--no-logo"),
    ("npm", "run", "--silent", "lint"),
    ("npm", "test", "--silent"),
    ("pytest", "--quiet", "--numprocesses", "auto", "--dist", "loadfile"),
)


def get_chromium() -> None:
    if os.environ.get("CROSSWIRE_CHROMIUM") or any(map(shutil.which, BROWSERS)):
        return
    # The system's package brings the libraries that Chromium needs, but only root may install it.
    if shutil.which("apt-get") and os.geteuid() == 0:
        run("apt-get", "update", "--quiet=2", check=False)
        if not run("apt-get", "install", "--yes", "--quiet=2", "--no-install-recommends", "chromium", check=False):
            return
    run("npx", "playwright-core", "install", "chromium")


def main() -> None:
    set_up(for_development=True)
    get_chromium()
    failed = []
    for check in CHECKS:
        print(f"\n$ {' '.join(check)}", flush=True)
        if run(*check, check=False):
            failed.append(" ".join(check))
    if failed:
        sys.exit("\nFailed:\n  " + "\n  ".join(failed))


if __name__ == "__main__":
    main()
