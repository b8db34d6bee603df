"""How code is named.

A file's *key* is its path in the first repository, or `/NAME/PATH` in a further one. No plan can claim a path that
starts with a slash, so the two never clash, and all repositories form one tree in which imports can cross over.
"""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

CODE_TYPES = frozenset({"repository", "file", "module", "class", "function", "chunk"})
SYMBOL_TYPES = ("class", "function")
FOLDER_ENTRIES = ("index", "__init__", "mod")


class Repository(NamedTuple):
    name: str
    root: str
    folder: Path

    @property
    def id(self) -> str:
        return f"repository:{self.name}"

    def key(self, path: str) -> str:
        return inside(self.root, path) if path else self.root


def repositories(folders: Sequence[Path]) -> list[Repository]:
    named: dict[str, Repository] = {}
    for number, folder in enumerate(folders, 1):
        name = folder.name or "root"
        while name in named:
            name = f"{name}-{number}"
        named[name] = Repository(name, f"/{name}" if named else "", folder)
    return list(named.values())


def root_of(key: str) -> str:
    return f"/{key.split('/', 2)[1]}" if key.startswith("/") else ""


def path_of(key: str) -> str:
    """Relative to its own repository."""
    return key[1:].partition("/")[2] if key.startswith("/") else key


def folder_of(key: str) -> str:
    return key.rpartition("/")[0]


def name_of(key: str) -> str:
    return key.rpartition("/")[2]


def inside(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def joined(folder: str, path: str) -> str:
    """With `.` and `..` worked out."""
    key = posixpath.normpath(inside(folder, path.lstrip("/")))
    return "" if key == "." else key


def folders_above(key: str) -> Iterator[str]:
    """Nearest first, up to its repository's root."""
    root = root_of(key)
    while key != root:
        key = folder_of(key)
        yield key


def stem_of(key: str) -> str:
    """What all files that one import could mean have in common: `a/b` for `a/b.ts`, `a/b.d.ts` and `a/b/index.js`."""
    folder, _, name = key.rpartition("/")
    name = (name.rpartition(".")[0] or name).removesuffix(".d")
    while name in FOLDER_ENTRIES:
        folder, _, name = folder.rpartition("/")
    return inside(folder, name)


def file_id(key: str) -> str:
    return f"file:{key}"


def key_of(node_id: str) -> str:
    """Of a file, or of the file that holds a symbol or chunk."""
    kind, _, label = node_id.partition(":")
    return label if kind == "file" else label.rpartition("#")[0]


def symbol_name(node_id: str) -> str:
    """With its class, as in `Cart.total`."""
    return node_id.rpartition("#")[2]
