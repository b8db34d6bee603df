"""Kiro: `.kiro/specs/NAME/` with `requirements.md`, `design.md` and `tasks.md` is one spec."""

from crosswire.formats.checklists import MARKS
from crosswire.formats.facts import Entity
from crosswire.formats.source import Source
from crosswire.formats.spec_folders import SpecFolder
from crosswire.protocol.base import Status

_KIRO_MARKS: dict[str, Status] = {**MARKS, "-": "in_progress"}


def read(source: Source) -> list[Entity] | None:
    spec = _spec(source)
    if spec is None:
        return None
    match source.note.name.lower():
        case "tasks":
            return [spec.steps_document(_KIRO_MARKS)]
        case "requirements" | "bugfix":
            return [spec.main_document()]
        case document:
            return [spec.other_document(supplement=document != "design")]


def read_side_file(source: Source) -> list[Entity] | None:
    spec = _spec(source)
    return [spec.side_file()] if spec and source.note.name == "spec.json" else None


def _spec(source: Source) -> SpecFolder | None:
    folders = source.folders
    root = folders.index(".kiro") + 1 if ".kiro" in folders else len(folders)
    if root + 1 < len(folders) and folders[root] == "specs":
        return SpecFolder(source, "kiro", root, len(folders) - 1)
    return None
