"""What a language consists of, and which files are written in which."""

from __future__ import annotations

import importlib
import re
from functools import cache
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from crosswire.code.project import Project, Value
    from crosswire.code.reader import Reader

SUFFIXES = {
    "python": "py pyi",
    "javascript": "js jsx mjs cjs ts tsx mts cts",
    "go": "go",
    "rust": "rs",
    "java": "java",
    "csharp": "cs",
}
_FAMILIES = {suffix: family for family, suffixes in SUFFIXES.items() for suffix in suffixes.split()}
_MANIFEST = re.compile(r"package\.json|[tj]sconfig[\w.-]*\.json|go\.mod|Cargo\.toml")


def family_of(key: str) -> str | None:
    """The module in `languages/` that reads this file."""
    _, dot, suffix = key.rpartition(".")
    return _FAMILIES.get(suffix) if dot else None


def is_manifest(name: str) -> bool:
    return bool(_MANIFEST.fullmatch(name))


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Language:
    """How a language's files are read, and how its imports find other files."""

    # What a module puts before the names that it exports, if those are not simply all that it has.
    export_prefix: ClassVar[str] = ""
    # Whether methods may be written outside their type, in any file.
    attaches_methods: ClassVar[bool] = False
    # Methods of the standard library, which a call on a value of unknown type more likely means than any of ours.
    common_methods: ClassVar[frozenset[str]] = frozenset()

    def reader(self, key: str) -> type[Reader]:
        raise NotImplementedError

    def locate(self, project: Project, importer: str, specifier: str) -> Value | None:
        """The file, space or outside module that an import names."""
        raise NotImplementedError

    def submodule(self, project: Project, importer: str, parent: Value, name: str) -> Value | None:
        """What `parent.name` is by its place alone, when `parent` has no such name."""
        return None

    def unbound(self, project: Project, key: str, name: str) -> Value | None:
        """What a name is that the file neither defines nor imports."""
        return None

    def module_name(self, project: Project, key: str, space: str | None) -> str | None:
        """What a space is called, or, for None, the module that the file is."""
        return space


@cache
def language_named(family: str) -> Language:
    language: Language = importlib.import_module(f"crosswire.code.languages.{family}").LANGUAGE
    return language
