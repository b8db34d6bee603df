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
def unless_done(stamp: Path, source: Path) -> Iterator[bool]:
    """Gives whether a step is needed: it has never finished, or `source` has changed since."""
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    yield not stamp.exists() or stamp.read_text() != digest
    stamp.write_text(digest)


def set_up(*, for_development: bool) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Crosswire needs Python 3.11 or later.")
    purpose = "development" if for_development else "use"
    with unless_done(VENV / f".ready-for-{purpose}", ROOT / "pyproject.toml") as needed:
        if needed:
            print("Installing the Python packages…", file=sys.stderr, flush=True)
            venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
            install = ("python", "-m", "pip", "install", "--quiet")
            run(*install, "pip>=25.1")
            run(
                *install,
                *(("--editable", f".[{EXTRAS}]", "--group", "dev") if for_development else ("--editable", ".")),
            )
    with unless_done(ROOT / "node_modules/.ready", ROOT / "package-lock.json") as needed:
        if needed:
            print("Installing the npm packages…", file=sys.stderr, flush=True)
            run("npm", "ci", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error")
