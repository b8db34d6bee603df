"""Spec Kit: `specs/NNN-name/` with `spec.md`, `plan.md` and `tasks.md` is one feature."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from crosswire.formats.facts import Entity, Ref
from crosswire.formats.ids import loose_names
from crosswire.formats.source import ARCHIVE_FOLDER, Source
from crosswire.formats.spec_folders import SpecFolder

_NUMBERED = re.compile(r"(\d+(?:[-.]\d+)*[a-z]?)[-_ ].+")
_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?|\d{8}")
_FEATURE_IN_TEXT = re.compile(r"(?<![\w#-])\d{3}-[a-z][\w-]*")


def read(source: Source) -> list[Entity] | None:
    folders = source.folders
    if "specs" not in folders or "openspec" in folders:
        return None
    root = folders.index("specs")
    at = root + 1 + bool(root + 2 < len(folders) and ARCHIVE_FOLDER.fullmatch(folders[root + 1]))
    if at >= len(folders):
        return None
    feature = SpecFolder(source, "speckit", root, at)
    numbered = _NUMBERED.fullmatch(feature.name)
    document = source.note.name.lower() if at == len(folders) - 1 else ""
    if document == "tasks":
        part = feature.steps_document()
    elif document == "spec":
        # Without a number, only a `tasks.md` shows that the folder is work rather than a description.
        part = replace(feature.main_document(), supplement=not numbered)
        part = replace(part, refs=(*part.refs, *_features_waited_for(feature)))
    elif document == "plan":
        part = feature.other_document(supplement=not numbered)
    else:
        return [feature.other_document(supplement=True)] if numbered and not source.values("status") else None
    if not numbered or _DATE.fullmatch(numbered[1]):
        return [part]
    identity = source.stated(feature.own_name(numbered[1]), 1)
    return [replace(part, identity=identity, names=(*part.names, *loose_names(numbered[1])))]


def _features_waited_for(feature: SpecFolder) -> Iterator[Ref]:
    """A `Depends on` line is prose, so only a folder's whole name counts, and only if that folder exists."""
    source = feature.source
    if line := source.labelled(*source.keys("depends_on")):
        for name in dict.fromkeys(_FEATURE_IN_TEXT.findall(line.value)):
            if name != feature.name:
                names = (feature.own_name(name),)
                yield Ref(
                    relation="DEPENDS_ON", text=name, path=source.path, line=line.line, names=names, optional=True
                )
