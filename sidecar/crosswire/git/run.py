"""The one way to run git."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from crosswire.errors import UnavailableError

TIMEOUT_SECONDS = 60.0
MAX_OUTPUT_BYTES = 256 * 1024 * 1024
# So many paths fit on any command line.
MAX_PATHSPECS = 40

# Each command, with the options that keep it to reading. `diff` and `log` are missing on purpose: the first rewrites
# the index, and settings change what both print and run. `merge-tree` writes objects, or touches those that exist.
COMMANDS: dict[str, tuple[str, ...]] = {
    "cat-file": (),
    "check-attr": (),
    "check-ignore": (),
    "config": ("--list", "-z"),
    "diff-tree": ("--no-ext-diff", "--no-textconv", "--ignore-submodules=all"),
    "for-each-ref": (),
    "ls-tree": (),
    "merge-base": (),
    "merge-file": ("--stdout",),
    "rev-list": (),
    "rev-parse": (),
    "status": ("--porcelain=v2", "--ignore-submodules=all"),
}

SETTINGS = {
    # Empty, since versions before 2.35 take `false` for the name of a program.
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "i18n.logOutputEncoding": "UTF-8",
}
ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    # No transport at all, for versions that don't know the variable above.
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# These say where the user's own settings are. Any other, as a hook's GIT_INDEX_FILE, is about someone else's command.
INHERITED = frozenset({"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"})


class GitError(UnavailableError):
    """Git is missing, refused, or took too long."""


def find_program() -> str | None:
    """Unlike `shutil.which` and the system's own search, never in the current folder."""
    name = "git.exe" if sys.platform == "win32" else "git"
    candidates = (os.path.join(folder, name) for folder in os.get_exec_path() if os.path.isabs(folder))
    return next((each for each in candidates if os.path.isfile(each) and os.access(each, os.X_OK)), None)


def as_text(output: bytes) -> str:
    """Bytes that are not UTF-8 are kept as surrogates, so a name still opens its file. See `is_text`."""
    return output.decode("utf-8", "surrogateescape")


def is_text(name: str) -> bool:
    """Whether a name from git can be stored and shown."""
    return name.isascii() or not any("\udc80" <= character <= "\udcff" for character in name)


def as_input(items: Iterable[str], end: str = "\n") -> bytes:
    return "".join(item + end for item in items).encode("utf-8", "surrogateescape")


def covering(paths: set[str]) -> list[str]:
    """Few enough paths for any command line that together hold all of these; none for the whole repository."""
    while len(paths) > MAX_PATHSPECS:
        deepest = max(path.count("/") for path in paths)
        if not deepest:
            return []
        paths = {path.rpartition("/")[0] if path.count("/") == deepest else path for path in paths}
    return sorted(paths)


class Git:
    """Git in the checkout whose top folder is `root`. Paths given to it are literal, never patterns."""

    def __init__(self, root: Path) -> None:
        self.root = root

    async def run(self, command: str, *arguments: str, stdin: bytes = b"", ok: Collection[int] = (0,)) -> bytes:
        return (await self.attempt(command, *arguments, stdin=stdin, ok=ok))[1]

    async def fields(self, command: str, *arguments: str, stdin: bytes = b"", ok: Collection[int] = (0,)) -> list[str]:
        """The output of a command that was given `-z`."""
        return as_text(await self.run(command, *arguments, stdin=stdin, ok=ok)).split("\0")[:-1]

    async def lines(self, command: str, *arguments: str, stdin: bytes = b"", ok: Collection[int] = (0,)) -> list[str]:
        return as_text(await self.run(command, *arguments, stdin=stdin, ok=ok)).split("\n")[:-1]

    async def settings(self) -> list[tuple[str, str]]:
        return [(key, value) for key, _, value in (each.partition("\n") for each in await self.fields("config"))]

    async def remote_urls(self) -> dict[str, str]:
        """Each remote's first URL as it is written, which may hold a password."""
        return {
            key.removeprefix("remote.").removesuffix(".url"): value
            for key, value in reversed(await self.settings())
            if key.startswith("remote.") and key.endswith(".url")
        }

    async def attempt(
        self, command: str, *arguments: str, stdin: bytes = b"", ok: Collection[int] = (0,)
    ) -> tuple[int, bytes]:
        """The exit code and the output. Raises `GitError` for a code that is not `ok`."""
        if not (program := find_program()):
            raise GitError("git is not installed, or not on the PATH")
        settings = dict(SETTINGS)
        if command == "status":
            # It sends working files through any filter that their attributes name.
            # An empty value is no program, and for `required` it is false.
            settings |= {key: "" for key, _ in await self.settings() if key.startswith("filter.")}
        # `check-ignore` takes no patterns, and refuses to be told so.
        literal = () if command == "check-ignore" else ("--literal-pathspecs",)
        # Unlike `-c`, this takes a filter with `=` in its name. Git before 2.31 refuses it.
        overrides = (f"--config-env={key}=CROSSWIRE_GIT_{index}" for index, key in enumerate(settings))
        try:
            process = await asyncio.create_subprocess_exec(
                *(program, "--no-pager", *overrides, *literal, command, *COMMANDS[command], *arguments),
                cwd=self.root,
                env=self._environment(settings),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise GitError(f"git could not be started in {self.root} ({error.strerror})") from error
        code, output, complaint = await _finish(process, stdin, command)
        if code not in ok:
            lines = complaint.decode(errors="replace").splitlines() or [f"exit code {code}"]
            reason = next((line for line in lines if line.startswith("fatal: ")), lines[0]).removeprefix("fatal: ")
            raise GitError(f"git {command} failed in {self.root}: {reason}")
        return code, output

    def _environment(self, settings: dict[str, str]) -> dict[str, str]:
        environment = {key: value for key, value in os.environ.items() if key[:4] != "GIT_" or key in INHERITED}
        # Neither `core.worktree` nor a broken `.git` may lead git to another folder.
        environment |= {"GIT_WORK_TREE": str(self.root), "GIT_CEILING_DIRECTORIES": str(self.root.parent)}
        for index, value in enumerate(settings.values()):
            environment[f"CROSSWIRE_GIT_{index}"] = value
        return environment | ENVIRONMENT


async def _finish(process: asyncio.subprocess.Process, stdin: bytes, command: str) -> tuple[int, bytes, bytes]:
    async def read(stream: asyncio.StreamReader | None) -> bytes:
        output = bytearray()
        while stream and (chunk := await stream.read(1 << 20)):
            output += chunk
            if len(output) > MAX_OUTPUT_BYTES:
                raise GitError(f"git {command} printed more than {MAX_OUTPUT_BYTES >> 20} MB")
        return bytes(output)

    assert process.stdin
    process.stdin.write(stdin)
    process.stdin.close()
    complaint = asyncio.create_task(read(process.stderr))
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            output = await read(process.stdout)
            return await process.wait(), output, await complaint
    except TimeoutError:
        raise GitError(f"git {command} took more than {TIMEOUT_SECONDS:g} seconds") from None
    finally:
        complaint.cancel()
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            # A process counts as ended only once its pipes are drained.
            while process.stdout and await process.stdout.read(1 << 20):
                pass
            await process.wait()
