"""Where the vault and the code lie in their repositories, and so what a path in a plan may be relative to."""

import os
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from crosswire.git.checkouts import folders_above
from crosswire.vault.location import repository_around

# A folder with one of these is a project of its own.
MANIFESTS = frozenset(
    {
        *("package.json", "deno.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "pom.xml", "build.gradle"),
        *("build.gradle.kts", "composer.json", "Gemfile", "mix.exs", "pubspec.yaml", "Package.swift"),
    }
)


class Folder(NamedTuple):
    """A folder in the checkout `root`. `prefix` is empty or ends in `/`."""

    root: Path
    prefix: str

    @classmethod
    def at(cls, folder: Path) -> "Folder | None":
        if not (root := repository_around(folder)):
            return None
        return cls(root, "".join(f"{part}/" for part in folder.relative_to(root).parts))


class Places:
    """Remembers what it has seen on disk, so make a new one after any change."""

    def __init__(self, vault: Path, repos: Sequence[Path]) -> None:
        self.vault = Folder.at(vault)
        self.code = [folder for repo in repos if (folder := Folder.at(repo))]
        self.roots = list(dict.fromkeys(folder.root for folder in self.code))
        self._outside_git = [Folder(repo, "") for repo in repos if not repository_around(repo)]
        self._bases = cache(self._bases_in)
        self._names_in = cache(_names_in)

    def bases(self, note: str) -> list[Folder]:
        """The folders that a note's paths may start from, the likeliest first."""
        return self._bases(note[: note.rfind("/") + 1])

    def _bases_in(self, folder: str) -> list[Folder]:
        above = []
        if (vault := self.vault) and vault.root in self.roots:
            above = [Folder(vault.root, f"{each}/") for each in folders_above(f"{vault.prefix}{folder}")]
        projects = filter(self._is_project, above)
        return list(dict.fromkeys([*projects, *self.code, *(Folder(root, "") for root in self.roots), *above]))

    def may_be_base(self, root: Path, prefix: str) -> bool:
        """Whether any note's paths could start from this folder."""
        vault = self.vault
        on_the_way = (
            vault and vault.root == root and (vault.prefix.startswith(prefix) or prefix.startswith(vault.prefix))
        )
        return bool(on_the_way or not prefix or (root, prefix) in self.code)

    def in_code(self, root: Path, path: str) -> str | None:
        """A path of a checkout, relative to the code folder that holds it."""
        holders = (each for each in self.code if each.root == root and path.startswith(each.prefix))
        return next((path.removeprefix(each.prefix) for each in holders), None)

    def in_vault(self, root: Path, path: str) -> str | None:
        vault = self.vault
        return (
            path.removeprefix(vault.prefix) if vault and vault.root == root and path.startswith(vault.prefix) else None
        )

    def _is_project(self, folder: Folder) -> bool:
        return any(self.holds(folder, name) for name in MANIFESTS)

    def holds(self, base: Folder, path: str) -> bool:
        """Letter case aside, as claims are compared."""
        folder, _, name = f"{base.prefix}{path}".rpartition("/")
        return stays_inside(path) and _folded(name) in self._names_in(base.root, folder)

    def is_missing(self, note: str, path: str) -> bool:
        return stays_inside(path) and not any(
            self.holds(base, path) for base in (*self.bases(note), *self._outside_git)
        )

    def base_of(self, note: str, path: str) -> Folder:
        """The first base that has the path or, for a file yet to be made, the most of its folders."""
        bases = self.bases(note)
        found = (base for each in (path, *folders_above(path)) if each for base in bases if self.holds(base, each))
        return next(found, bases[0])


def stays_inside(path: str) -> bool:
    """Neither `../x` nor, on Windows, `C:/x`."""
    return not (f"{path}/".startswith("../") or ":" in path or "\0" in path)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _names_in(root: Path, folder: str) -> frozenset[str]:
    try:
        return frozenset(map(_folded, os.listdir(os.path.join(root, folder))))
    except OSError:
        return frozenset()
