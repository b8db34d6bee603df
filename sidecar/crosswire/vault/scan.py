"""Which files of a vault are read."""

import os
import stat
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from crosswire.formats.layout import HIDDEN_PLAN_FOLDERS, is_marker, is_side_file
from crosswire.settings import Settings
from crosswire.vault.location import common_git_folder
from crosswire.vault.obsidian import config_folder, excluded_files
from crosswire.vault.patterns import matcher
from crosswire.vault.records import DATA_FOLDER, is_record

DEPENDENCY_FOLDERS = frozenset({"node_modules", "bower_components", "jspm_packages", "site-packages", "__pycache__"})
# Folders with everyday names hold dependencies only when a package manager's file lies beside them.
MANAGED_FOLDERS = {
    "vendor": ("go.mod", "composer.json", "Gemfile", "Cargo.toml"),
    "deps": ("mix.exs",),
    "Pods": ("Podfile",),
}
# Virtual environments and build caches declare themselves.
SELF_DECLARED = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")
FOLDER_SIGNS = frozenset({".git", *SELF_DECLARED, *(name for names in MANAGED_FOLDERS.values() for name in names)})

UNSETTLED = ""


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"


def stamp_of(info: os.stat_result) -> str:
    return f"{info.st_mtime_ns}:{info.st_ctime_ns}:{info.st_size}"


def settled_stamp(info: os.stat_result) -> str:
    """A file written within its file system's last clock tick could change again and keep its stamp."""
    tick = 2.0 if info.st_mtime_ns % 1_000_000_000 == 0 else 0.02
    return UNSETTLED if abs(time.time() - info.st_mtime) < tick else stamp_of(info)


@dataclass
class Listing:
    """Stamps by path, and the reasons why some places could not be looked into."""

    stamps: dict[str, str] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)


class Scanner:
    """Symbolic links are never followed: they would list a note twice, loop, or lead out of the vault."""

    def __init__(self, vault: Path, settings: Settings) -> None:
        self._root = os.path.join(vault, "")
        self.config_folder = config_folder(vault)
        self._excluded = excluded_files(vault, self.config_folder)
        self._ignored = matcher(*settings.ignore.notes)

    def scan(self, path: str, listing: Listing) -> Listing:
        """Add what counts at `path` and below it; for the empty path, in the whole vault."""
        try:
            if not path:
                self._walk("", listing)
            elif self._is_reachable(path):
                info = os.lstat(self._root + path)
                if stat.S_ISDIR(info.st_mode) and self._enters(path):
                    self._walk(path, listing)
                elif stat.S_ISREG(info.st_mode) and self._reads(path):
                    self._list(path, info, listing)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            listing.failures[_printable(path)] = error.strerror or str(error)
        return listing

    def passes_over(self, path: str) -> bool:
        """Whether the path lies in a folder whose name alone rules it out."""
        return not all(map(_is_visible_folder, path.split("/")[:-1]))

    def _walk(self, top: str, listing: Listing) -> None:
        folders = [top]
        while folders:
            folder = folders.pop()
            try:
                with os.scandir(self._root + folder) as found:
                    entries = {entry.name: entry for entry in found}
            except OSError as error:
                if not isinstance(error, FileNotFoundError):
                    listing.failures[_printable(folder)] = error.strerror or str(error)
                continue
            if folder and not FOLDER_SIGNS.isdisjoint(entries) and self._is_foreign(folder):
                continue
            for name, entry in entries.items():
                path = f"{folder}/{name}" if folder else name
                try:
                    if entry.is_dir(follow_symlinks=False):
                        if self._enters(path):
                            folders.append(path)
                    elif entry.is_file(follow_symlinks=False) and self._reads(path):
                        self._list(path, entry.stat(follow_symlinks=False), listing)
                except FileNotFoundError:
                    continue
                except OSError as error:
                    listing.failures[_printable(path)] = error.strerror or str(error)

    def _list(self, path: str, info: os.stat_result, listing: Listing) -> None:
        if path.isascii() or _printable(path) == path:
            listing.stamps[path] = stamp_of(info)
        else:
            listing.failures[_printable(path)] = "Its name is not UTF-8"

    def _reads(self, path: str) -> bool:
        if path.startswith(f"{DATA_FOLDER}/"):
            return is_record(path)
        wanted = not path.rpartition("/")[2].startswith(".") if is_note(path) else is_side_file(path) or is_marker(path)
        return wanted and not self._is_excluded(path)

    def _enters(self, folder: str) -> bool:
        parent, _, name = folder.rpartition("/")
        if name == DATA_FOLDER:
            return not parent
        managers = MANAGED_FOLDERS.get(name, ())
        return _is_visible_folder(name) and not any(
            os.path.exists(os.path.join(self._root, parent, m)) for m in managers
        )

    def _is_excluded(self, path: str) -> bool:
        return self._ignored(path) or any(pattern.search(path) for pattern in self._excluded)

    def _is_foreign(self, folder: str) -> bool:
        full = Path(self._root + folder)
        return any(os.path.lexists(full / name) for name in SELF_DECLARED) or common_git_folder(full) is not None

    def _is_reachable(self, path: str) -> bool:
        """Whether a walk from the root would come to this path, spelled just so."""
        *folders, _ = steps = list(_steps(path))
        if any(
            not self._enters(step) or os.path.islink(self._root + step) or self._is_foreign(step) for step in folders
        ):
            return False
        return all(map(self._is_spelled_as_on_disk, steps))

    def _is_spelled_as_on_disk(self, path: str) -> bool:
        # macOS and Windows find a file under any letter case, and macOS under any Unicode form.
        parent, _, name = path.rpartition("/")
        folder = self._root + parent
        forgiving = os.path.lexists(os.path.join(folder, name.swapcase()))
        return not forgiving or name in os.listdir(folder)


def _is_visible_folder(name: str) -> bool:
    return (
        name in HIDDEN_PLAN_FOLDERS or name == DATA_FOLDER if name.startswith(".") else name not in DEPENDENCY_FOLDERS
    )


def _steps(path: str) -> Iterator[str]:
    parts = path.split("/")
    return ("/".join(parts[:count]) for count in range(1, len(parts) + 1))


def _printable(path: str) -> str:
    return path.encode(errors="replace").decode()
