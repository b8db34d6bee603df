"""What readers need to know beyond the file in hand: a vault's settings and the configuration of its tools."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from typing import Any

import orjson
from msgspec import Struct

from crosswire.protocol.base import Status
from crosswire.settings import Field, Settings

HIDDEN_PLAN_FOLDERS = frozenset({".kiro", ".backlog", ".specify", ".openspec", ".adr", ".plans", ".tasks"})
BACKLOG_FOLDERS = frozenset({"backlog", ".backlog"})
DECISION_FOLDER = re.compile(r"(?:.*[-_. ])?(?:m?adrs?|decisions?(?:[-_ ](?:records?|log))?)|architecture")

_TASKNOTES = "plugins/tasknotes/data.json"
_TASKS = "plugins/obsidian-tasks-plugin/data.json"
_TEMPLATES = "templates.json"
_TEMPLATER = "plugins/templater-obsidian/data.json"
CONFIG_MARKERS = (_TASKNOTES, _TASKS, _TEMPLATES, _TEMPLATER)

_ROOT_FOLDERS = HIDDEN_PLAN_FOLDERS | BACKLOG_FOLDERS | {"plans", "openspec", "specs"}
_BACKLOG_CONFIG = "backlog.config.yml"
_TASKNOTES_FIELDS: dict[str, Field] = {
    "title": "title",
    "status": "status",
    "priority": "priority",
    "blockedBy": "depends_on",
    "dateCreated": "created",
    "dateModified": "updated",
}
_TASKS_STATUSES: dict[str, Status] = {
    "TODO": "open",
    "IN_PROGRESS": "in_progress",
    "ON_HOLD": "blocked",
    "DONE": "done",
    "CANCELLED": "dropped",
    "NON_TASK": "dropped",
}


class Backlog(Struct, frozen=True):
    prefix: str
    # The columns of its board, in order.
    statuses: tuple[str, ...] = ()


class Layout(Struct, frozen=True):
    # The end of the vault's own path, in lower case, when the vault is a plan folder or lies just inside one.
    base: tuple[str, ...] = ()
    # The name of the repository's folder, where an absolute path becomes a relative one.
    project: str = ""
    keys: dict[Field, tuple[str, ...]] = {}
    statuses: dict[str, Status] = {}
    # By the folder of each Backlog.md project.
    backlogs: dict[str, Backlog] = {}
    template_folders: tuple[str, ...] = ()
    # TaskNotes marks a task by a tag or, if a key is given, by that key's value.
    task_note_key: str = ""
    task_note_value: str = "task"
    task_note_archive_tag: str = "archived"
    task_note_excluded_folders: tuple[str, ...] = ()
    # Obsidian Tasks: the text that a line must hold to be a task, and the meaning of marks in boxes.
    task_line_filter: str = ""
    box_marks: dict[str, Status] = {}


def is_marker(path: str) -> bool:
    """Whether this is a small configuration file whose text `make_layout` wants."""
    folder, _, name = path.lower().rpartition("/")
    if name in ("config.yml", "config.yaml"):
        return not folder or folder.rpartition("/")[2] in BACKLOG_FOLDERS
    return name == _BACKLOG_CONFIG


def is_side_file(path: str) -> bool:
    """Whether this is no note and yet may give facts."""
    return path.endswith(("/spec.json", "/.openspec.yaml"))


def make_layout(settings: Settings, markers: Mapping[str, str], vault_path: str) -> Layout:
    task_notes, tasks = _json(markers, _TASKNOTES), _json(markers, _TASKS)
    keys = dict(sorted(settings.keys.items()))
    for theirs, ours in _TASKNOTES_FIELDS.items():
        if (key := _text(task_notes, "fieldMapping", theirs)) not in ("", theirs):
            keys[ours] = (*keys.get(ours, ()), key)
    statuses: dict[str, Status] = {
        _text(status, "value"): "done" for status in _list(task_notes, "customStatuses") if _at(status, "isCompleted")
    }
    statuses |= {word: status for status, words in sorted(settings.statuses.items()) for word in words}
    by_property = _text(task_notes, "taskIdentificationMethod") == "property"
    templates = _text(_json(markers, _TEMPLATES), "folder"), _text(_json(markers, _TEMPLATER), "templates_folder")
    base = _base(vault_path)
    return Layout(
        base=base,
        project=vault_path.rstrip("/").rsplit("/", len(base))[0].rpartition("/")[2],
        keys=keys,
        statuses=statuses,
        backlogs=_backlogs(markers),
        template_folders=_prefixes(templates),
        task_note_key=_text(task_notes, "taskPropertyName") if by_property else "",
        task_note_value=_text(task_notes, "taskPropertyValue" if by_property else "taskTag").lstrip("#") or "task",
        task_note_archive_tag=_text(task_notes, "fieldMapping", "archiveTag").lower() or "archived",
        task_note_excluded_folders=_prefixes(_text(task_notes, "excludedFolders").split(",")),
        task_line_filter=_text(tasks, "globalFilter"),
        box_marks={
            _text(status, "symbol"): _TASKS_STATUSES.get(_text(status, "type"), "open")
            for group in ("coreStatuses", "customStatuses")
            for status in _list(tasks, "statusSettings", group)
        },
    )


def _prefixes(folders: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{name}/" for folder in folders if (name := folder.strip("/ ")))


def _base(vault_path: str) -> tuple[str, ...]:
    tail = tuple(vault_path.lower().rstrip("/").split("/")[-2:])
    if tail[0] in _ROOT_FOLDERS:
        return tail
    return tail[-1:] if tail[-1] in _ROOT_FOLDERS or DECISION_FOLDER.fullmatch(tail[-1]) else ()


def _backlogs(markers: Mapping[str, str]) -> dict[str, Backlog]:
    configs = sorted(path for path, text in markers.items() if is_marker(path) and re.search("project_?[nN]ame", text))
    backlogs = {}
    for path in configs:
        folder, name = posixpath.split(path)
        if name.lower() == _BACKLOG_CONFIG:
            named = _backlog_setting(markers[path], "backlog_?directory") or "backlog"
            folder = posixpath.normpath(posixpath.join(folder, named))
        listed = re.search(r"^statuses:[ \t]*\[([^\]]*)", markers[path], re.MULTILINE)
        statuses = tuple(word.strip(" \"'") for word in listed[1].split(",")) if listed else ()
        backlogs[folder] = Backlog(_backlog_setting(markers[path], "task_?prefix") or "task", statuses)
    return backlogs


def _backlog_setting(config: str, key: str) -> str:
    """Backlog.md reads its configuration line by line rather than as YAML."""
    found = re.search(rf"^{key}:[ \t]*[\"']?([^\"'#\r\n]*)", config, re.MULTILINE | re.IGNORECASE)
    return found[1].strip() if found else ""


def _json(markers: Mapping[str, str], path: str) -> Any:
    try:
        return orjson.loads(markers.get(path, "null"))
    except orjson.JSONDecodeError:
        return None  # the plugin that owns the file falls back on its defaults too


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _text(data: Any, *keys: str) -> str:
    value = _at(data, *keys)
    return value if isinstance(value, str) else ""


def _list(data: Any, *keys: str) -> list[Any]:
    value = _at(data, *keys)
    return value if isinstance(value, list) else []
