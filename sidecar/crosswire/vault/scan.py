"""Which files of a vault are read."""

import os
import stat
import sys
import time
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from crosswire.formats.layout import HIDDEN_PLAN_FOLDERS, is_marker, is_side_file
from crosswire.settings import Settings
from crosswire.vault.location import common_git_folder
from crosswire.vault.obsidian import ExcludedFiles, config_folder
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


def is_utf8(path: str) -> bool:
    return path.isascii() or _printable(path) == path


def is_junction(folder: str) -> bool:
    """Windows' other link to a folder, which Python takes for the folder itself."""
    if sys.platform != "win32":
        return False
    return os.lstat(folder).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT


def stamp_of(info: os.stat_result) -> str:
    # On Windows `st_ctime` is the time of creation or of change, depending on the call that gave it.
    return f"{info.st_mtime_ns}:{0 if sys.platform == 'win32' else info.st_ctime_ns}:{info.st_size}"


def settled_stamp(info: os.stat_result) -> str:
    """A file written within its file system's last clock tick could change again and keep its stamp."""
    tick = 2.0 if info.st_mtime_ns % 1_000_000_000 == 0 else 0.02
    return UNSETTLED if abs(time.time() - info.st_mtime) < tick else stamp_of(info)


@dataclass
class Listing:
    """Stamps by path, and the reasons why some places could not be looked into."""

    stamps: dict[str, str] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    # The names in each folder that had to be listed to tell how a path is spelled.
    names: dict[str, set[str]] = field(default_factory=dict)


class Scanner:
    """Symbolic links are never followed: they would list a note twice, loop, or lead out of the vault."""

    def __init__(self, vault: Path, settings: Settings) -> None:
        self._root = os.path.join(vault, "")
        self.config_folder = config_folder(vault)
        self._excluded = ExcludedFiles(vault, self.config_folder)
        self._ignored = matcher(*settings.ignore.notes)

    def scan(self, path: str, listing: Listing) -> Listing:
        """Add what counts at `path` and below it; for the empty path, in the whole vault."""
        try:
            if not path:
                self._walk("", listing)
            elif self._is_reachable(path, listing):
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
        if is_utf8(path):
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
        if not _is_visible_folder(name) or is_junction(self._root + folder):
            return False
        return not any(os.path.exists(os.path.join(self._root, parent, each)) for each in MANAGED_FOLDERS.get(name, ()))

    def _is_excluded(self, path: str) -> bool:
        return self._ignored(_printable(path)) or self._excluded.match(path)

    def _is_foreign(self, folder: str) -> bool:
        full = Path(self._root + folder)
        return any(os.path.lexists(full / name) for name in SELF_DECLARED) or common_git_folder(full) is not None

    def _is_reachable(self, path: str, listing: Listing) -> bool:
        """Whether a walk from the root would come to this path, spelled just so."""
        for step in accumulate(path.split("/"), lambda above, name: f"{above}/{name}"):
            is_folder = stat.S_ISDIR(os.lstat(self._root + step).st_mode)
            if step != path and not (is_folder and self._enters(step) and not self._is_foreign(step)):
                return False
            if not self._is_spelled_as_on_disk(step, listing):
                return False
        return True

    def _is_spelled_as_on_disk(self, path: str, listing: Listing) -> bool:
        # macOS and Windows find a file under any letter case, and macOS under any Unicode form.
        parent, _, name = path.rpartition("/")
        folder = self._root + parent
        if not os.path.lexists(os.path.join(folder, name.swapcase())):
            return True
        if parent not in listing.names:
            listing.names[parent] = set(os.listdir(folder))
        return name in listing.names[parent]


def _is_visible_folder(name: str) -> bool:
    return (
        name in HIDDEN_PLAN_FOLDERS or name == DATA_FOLDER if name.startswith(".") else name not in DEPENDENCY_FOLDERS
    )


def _printable(path: str) -> str:
    return path.encode(errors="replace").decode()
