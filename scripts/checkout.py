"""Setting up a checkout: a virtual environment in `.venv`, and the npm packages. Needs only Python and Node."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Before any definition, whose annotations an older Python would fail on. The one that macOS ships is 3.9.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Crosswire needs Python 3.11 or later, and {sys.executable} is {sys.version.split()[0]}.")

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
EXTRAS = "spacy,ollama,openai,anthropic,falkordb,neo4j"


def run(program: str, *arguments: str | Path, check: bool = True, cwd: Path = ROOT) -> int:
    """Run a program with the virtual environment first on the path. With `check`, its failure ends this script."""
    path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    found = shutil.which(program, path=path) or sys.exit(
        f"{program} was not found. Crosswire needs Python and Node 20.19+."
    )
    environment = {**os.environ, "PATH": path, "VIRTUAL_ENV": str(VENV)}
    status = subprocess.run([found, *arguments], cwd=cwd, env=environment).returncode
    if check and status:
        sys.exit(status)
    return status


@contextmanager
def unless_done(stamp: Path, source: Path, for_development: bool) -> Iterator[bool]:
    """Gives whether a step is needed: it has never finished for this purpose, or `source` has changed since."""
    for_use = hashlib.sha256(source.read_bytes()).hexdigest()
    wanted = f"{for_use} and development" if for_development else for_use
    needed = not stamp.exists() or not stamp.read_text().startswith(wanted)
    yield needed
    if needed:
        stamp.write_text(wanted)


def set_up(*, for_development: bool) -> None:
    # Node comes first, so that its absence is told at once.
    with unless_done(ROOT / "node_modules/.ready", ROOT / "package-lock.json", for_development) as needed:
        if needed:
            print("Installing the npm packages…", file=sys.stderr, flush=True)
            quiet = ("--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error")
            run("npm", "ci", "--include=dev" if for_development else "--omit=dev", *quiet)
    with unless_done(VENV / ".ready", ROOT / "pyproject.toml", for_development) as needed:
        if needed:
            print("Installing the Python packages…", file=sys.stderr, flush=True)
            if not shutil.which("pip", path=PROGRAMS):
                venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
            install = ("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
            if for_development:
                run(*install, "pip>=25.1")
                run(*install, "--editable", f".[{EXTRAS}]", "--group", "dev")
            else:
                run(*install, "--editable", ".")
