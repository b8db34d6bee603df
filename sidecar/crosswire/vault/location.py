"""Finding the vault, its repository, and the folders outside it where Crosswire keeps its own files."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from crosswire.errors import InvalidRequestError, UnavailableError

APP = "crosswire"
HOME_VARIABLE = "CROSSWIRE_HOME"
DISK_ERRORS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")
LONGEST_POINTER = 8192


def _home(default: str) -> Path:
    return Path(os.environ.get(HOME_VARIABLE) or default).expanduser().absolute()


def cache_home() -> Path:
    """For what can be rebuilt."""
    return _home(platformdirs.user_cache_dir(APP, appauthor=False))


def data_home() -> Path:
    """For what cost money or time, and must outlive the index."""
    return _home(platformdirs.user_data_dir(APP, appauthor=False))


def user_config_home() -> Path:
    """For the settings that may name a server or a program, which a vault's own may not."""
    return _home(platformdirs.user_config_dir(APP, appauthor=False))


def leave_current_folder(place: Place) -> None:
    """A process that stays must outlive the folder that it was started in, which Windows would also keep locked."""
    if os.environ.get(HOME_VARIABLE):
        os.environ[HOME_VARIABLE] = str(cache_home())
    os.chdir(place.vault.anchor)


@contextmanager
def explaining_cache_trouble() -> Iterator[None]:
    """SQLite's "disk I/O error" says neither which disk nor what to do."""
    try:
        yield
    except Exception as error:
        from_index = getattr(error, "sqlite_errorname", "").startswith(DISK_ERRORS)
        if from_index or (isinstance(error, OSError) and str(error.filename).startswith(str(cache_home()))):
            raise UnavailableError(
                f"The index cannot be kept in {cache_home()}: {getattr(error, 'strerror', error)}. "
                f"Make room there, or set {HOME_VARIABLE} to a folder that you can write to."
            ) from error
        raise


def repository_around(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def _pointed_to(file: Path) -> Path | None:
    """The path that one of git's small files names."""
    with suppress(OSError, ValueError, RuntimeError):
        if file.is_file() and 0 < file.stat().st_size <= LONGEST_POINTER:
            return (file.parent / file.read_text("utf-8").removeprefix("gitdir:").strip()).resolve()
    return None


def common_git_folder(checkout: Path) -> Path | None:
    """The repository that a linked worktree belongs to; None for any other folder."""
    own = _pointed_to(checkout / ".git")
    return own and _pointed_to(own / "commondir")


def in_main_checkout(path: Path) -> Path:
    """The same place in the main checkout, for a path in a linked worktree.

    Any folder can claim to be one, so the repository must confirm it.
    """
    checkout = repository_around(path)
    if checkout and (own := _pointed_to(checkout / ".git")) and _pointed_to(own / "gitdir") == checkout / ".git":
        common = own.parent.parent
        if common.name == ".git" and common == common_git_folder(checkout):
            return common.parent / path.relative_to(checkout)
    return path


def vault_around(folder: Path) -> Path:
    folder = in_main_checkout(folder)
    repository = repository_around(folder)
    for each in (folder, *folder.parents):
        # A `.crosswire` that is our own home, as `CROSSWIRE_HOME=~/.crosswire` makes it, marks no vault.
        marked = (each / ".crosswire").is_dir() and each / ".crosswire" != cache_home()
        if marked or (each / ".obsidian").is_dir() or each == repository:
            return each
    return folder


def existing_folder(path: Path, role: str) -> Path:
    """Spelled as on disk, which is how the watcher reports it and what gives a vault its one lock."""
    if not os.path.isdir(path):
        raise InvalidRequestError(f"The {role} {path} is not a folder.")
    if sys.platform != "darwin":
        return path.resolve()
    # There, `resolve` keeps the letter case and Unicode form that were typed.
    import fcntl

    folder = os.open(path, os.O_RDONLY)
    try:
        return Path(os.fsdecode(fcntl.fcntl(folder, fcntl.F_GETPATH, bytes(1024)).partition(b"\0")[0]))
    finally:
        os.close(folder)


@dataclass(frozen=True)
class Place:
    """A vault, and the code folders named for it on the command line."""

    vault: Path
    repos: tuple[Path, ...] = ()

    @classmethod
    def find(cls, vault: Path | None = None, repos: tuple[Path, ...] = ()) -> Place:
        root = existing_folder(vault or vault_around(Path.cwd().resolve()), "vault")
        return cls(root, tuple(dict.fromkeys(existing_folder(repo, "repository") for repo in repos)))

    @property
    def key(self) -> str:
        return hashlib.sha256(os.fsencode(self.vault)).hexdigest()[:16]

    @property
    def state(self) -> Path:
        """This vault's folder in the cache, open to its owner alone."""
        folder = cache_home() / "vaults" / self.key
        with explaining_cache_trouble():
            folder.mkdir(0o700, parents=True, exist_ok=True)
        return folder

    @property
    def endpoint_file(self) -> Path:
        return self.state / "sidecar.json"

    @property
    def lock_file(self) -> Path:
        return self.state / "writer.lock"

    @property
    def log_file(self) -> Path:
        return self.state / "sidecar.log"
