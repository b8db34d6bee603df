"""What the benchmarks share: scratch indexes, a sidecar to talk to, timed commands, peers, and tables."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

import platformdirs
import psutil

from crosswire.client.connection import Connection, PushHandler
from crosswire.client.spawn import spawn_sidecar
from crosswire.vault.location import Place

ROOT = Path(__file__).resolve().parents[2]
# Public corpora and labelled sets, which are not part of the project.
SHARED = Path(os.environ.get("CROSSWIRE_DATA") or ROOT.parent / "shared")
PEERS = platformdirs.user_cache_path("crosswire-bench", appauthor=False)
CROSSWIRE = [sys.executable, "-m", "crosswire"]
MEGABYTE = 1024 * 1024

# Users have compiled bytecode, without which every start looks several times slower.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Cost(NamedTuple):
    """`megabytes` is the peak of the largest process."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


@contextmanager
def scratch(*, models: bool = True) -> Iterator[Path]:
    """An empty folder, with a `CROSSWIRE_HOME` of its own for this process and those that it starts."""
    with tempfile.TemporaryDirectory(prefix="crosswire-bench-", ignore_cleanup_errors=True) as name:
        home = Path(name).resolve() / "home"
        home.mkdir()
        if not models:
            (home / "models.toml").write_text('static = "off"\ncontextual = "off"\n')
        with patch.dict(os.environ, CROSSWIRE_HOME=str(home)):
            yield home.parent


def forget_indexes() -> None:
    shutil.rmtree(Path(os.environ["CROSSWIRE_HOME"]) / "vaults", ignore_errors=True)


@contextmanager
def sidecar(vault: Path, *repos: Path, on_push: PushHandler | None = None) -> Iterator[Connection]:
    place = Place.find(vault, repos)
    process, _ = spawn_sidecar(place, detached=False)
    with process:
        connection = Connection.open(place, on_push)
        assert connection, f"The sidecar does not answer. See {place.log_file}."
        with closing(connection):
            yield connection


def megabytes_of(connection: Connection) -> float:
    """What a sidecar and its workers hold now."""
    process = psutil.Process(connection.endpoint.pid)
    return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / MEGABYTE


def run(
    command: Sequence[str | Path], cwd: Path | None = None, env: Mapping[str, str] | None = None, check: bool = True
) -> Cost:
    started = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
        )
        assert process.stdout
        with process.stdout as stream:
            output = stream.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        errors.seek(0)
        if check and process.returncode:
            raise RuntimeError(
                f"{command} exited with {process.returncode}: {errors.read()[-2000:].decode(errors='replace')}"
            )
    peak = usage.ru_maxrss / (MEGABYTE if sys.platform == "darwin" else 1024)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak, output.decode(errors="replace"))


def typical(measure: Callable[[], Cost], repeats: int) -> Cost:
    """The median of each figure."""
    seconds, cpu_seconds, megabytes, outputs = zip(*(measure() for _ in range(repeats)), strict=True)
    return Cost(median(seconds), median(cpu_seconds), median(megabytes), outputs[-1])


def milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def percentile(values: Iterable[float], percent: float) -> float:
    """By nearest rank."""
    ordered = sorted(values)
    return ordered[max(0, -int(-len(ordered) * percent // 100) - 1)]


def npm_peer(package: str, version: str) -> Path:
    """The `node_modules` folder of a peer, installed on first use."""
    folder = PEERS / f"{package.replace('/', '-')}-{version}"
    if not (folder / "package-lock.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        run(["npm", "install", "--prefix", folder, "--no-audit", "--no-fund", f"{package}@{version}"])
    return folder / "node_modules"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def machine() -> str:
    return f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}"
