"""Which files of a repository count: what `.gitignore` leaves, outside hidden folders and other people's code."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from crosswire.code.keys import Repository, folder_of, folders_above, inside, name_of
from crosswire.code.language import family_of, is_manifest
from crosswire.vault.location import common_git_folder
from crosswire.vault.obsidian import read_config_file
from crosswire.vault.scan import DEPENDENCY_FOLDERS, FOLDER_SIGNS, MANAGED_FOLDERS, SELF_DECLARED, is_junction, stamp_of

IGNORE_FILE = ".gitignore"
EXCLUDE_FILE = ".git/info/exclude"
# The stamp of a file that can be imported or named, and whose content is of no interest.
UNREAD = "-"
MAX_PATTERN_BYTES = 256 * 1024 * 1024
_ALL_WITHIN = re.compile(r"/\*\*(/?)$")


def is_read(path: str) -> bool:
    return bool(family_of(path)) or is_manifest(name_of(path))


def scope_of_change(path: str) -> str | None:
    """The file or folder to look at again when `path` has changed, if any."""
    if path == EXCLUDE_FILE:
        return ""
    if any(map(_is_passed_over, path.split("/")[:-1])):
        return None
    return folder_of(path) if name_of(path) in (IGNORE_FILE, *FOLDER_SIGNS) else path


def _is_passed_over(folder_name: str) -> bool:
    return folder_name.startswith(".") or folder_name in DEPENDENCY_FOLDERS


class Rules:
    """The patterns of one ignore file, which are compiled only if some path is in doubt."""

    def __init__(self, repository: Path, path: str, folder: str) -> None:
        self._repository = repository
        self._path = path
        self._skipped = len(folder) + bool(folder)

    @cached_property
    def _patterns(self) -> tuple[Any, list[bool]]:
        """As one RE2 set, since `re` would take years over `*a*a*a*a*a*a*a*a*b`; and whether each ignores."""
        import re2  # type: ignore[import-untyped]
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        options = re2.Options()
        options.log_errors, options.max_mem = False, MAX_PATTERN_BYTES
        patterns, ignores = re2.Set.FullMatchSet(options), []
        for line in (read_config_file(self._repository, self._path) or "").split("\n"):
            # git passes over a pattern that makes no sense.
            with suppress(ValueError, re2.error):
                regex, include = GitIgnoreSpecPattern.pattern_to_regex(_ALL_WITHIN.sub(r"/**/*\1", line))
                if regex:
                    patterns.Add(regex if regex.startswith("^") else f".*{regex}")
                    ignores.append(bool(include))
        patterns.Compile()
        return patterns, ignores

    def verdict(self, path: str) -> bool | None:
        """pathspec also takes a match of a folder above for one of the path. In a walk such as git's, it is none."""
        patterns, ignores = self._patterns
        matched = patterns.Match(path[self._skipped :])
        return ignores[max(matched)] if matched else None


class Visit(NamedTuple):
    """`rules` are nearest first. While they are `unchanged`, whatever counted before still does."""

    folder: str
    rules: tuple[Rules, ...]
    unchanged: bool


class CodeScanner:
    """Symbolic links are never followed. `known` has the stamps from last time, by key."""

    def __init__(self, repository: Repository, known: Mapping[str, str]) -> None:
        self._repository = repository
        self._root = os.path.join(repository.folder, "")
        self._known = known
        self._known_folders = {above for folder in set(map(folder_of, known)) for above in folders_above(f"{folder}/_")}

    def scan(self, tops: Collection[str]) -> Iterator[dict[str, str]]:
        """The stamps of the files at and below these paths, by key, a folder at a time."""
        tops = set(tops)
        on_the_way = {folder for top in tops for folder in folders_above(top)}
        pending = [(Visit("", (), True), "" in tops)]
        while pending:
            visit, is_wanted = pending.pop()
            stamps: dict[str, str] = {}
            entries = self._entries(visit.folder)
            visit = self._with_rules(visit, entries, stamps if is_wanted else {})
            for name, entry in entries.items():
                path = inside(visit.folder, name)
                wanted = is_wanted or path in tops
                if not (wanted or path in on_the_way) or name.startswith("."):
                    continue
                with suppress(OSError):
                    if entry.is_dir(follow_symlinks=False):
                        if self._enters(visit, path, entries):
                            pending.append((visit._replace(folder=path), wanted))
                    elif wanted and entry.is_file(follow_symlinks=False):
                        key = self._repository.key(path)
                        if (visit.unchanged and key in self._known) or _counts(visit, path):
                            stamps[key] = stamp_of(entry.stat(follow_symlinks=False)) if is_read(path) else UNREAD
            yield stamps

    def _entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        try:
            with os.scandir(self._root + folder) as found:
                entries = {entry.name: entry for entry in found}
        except OSError:
            return {}
        if folder and not FOLDER_SIGNS.isdisjoint(entries):
            is_worktree = common_git_folder(Path(self._root + folder)) is not None
            return {} if is_worktree or not entries.keys().isdisjoint(SELF_DECLARED) else entries
        return entries

    def _with_rules(self, visit: Visit, entries: Mapping[str, object], stamps: dict[str, str]) -> Visit:
        folder, rules, unchanged = visit
        for path in [inside(folder, IGNORE_FILE)] if folder else [EXCLUDE_FILE, IGNORE_FILE]:
            key, stamp = self._repository.key(path), None
            with suppress(OSError):
                stamp = stamp_of(os.lstat(self._root + path)) if not folder or IGNORE_FILE in entries else None
            unchanged = unchanged and stamp == self._known.get(key)
            if stamp:
                stamps[key] = stamp
                rules = (Rules(self._repository.folder, path, folder), *rules)
        return Visit(folder, rules, unchanged)

    def _enters(self, visit: Visit, path: str, beside: Mapping[str, object]) -> bool:
        name = name_of(path)
        is_managed = any(manager in beside for manager in MANAGED_FOLDERS.get(name, ()))
        if _is_passed_over(name) or is_managed or is_junction(self._root + path):
            return False
        return (visit.unchanged and self._repository.key(path) in self._known_folders) or _counts(visit, f"{path}/")


def _counts(visit: Visit, path: str) -> bool:
    if not path.isprintable():
        return False
    verdicts = (rules.verdict(path) for rules in visit.rules)
    return not next((ignored for ignored in verdicts if ignored is not None), False)
