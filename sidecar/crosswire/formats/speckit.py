"""Spec Kit: `specs/NNN-name/` with `spec.md`, `plan.md` and `tasks.md` is one feature."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from crosswire.formats.facts import Entity, Ref
from crosswire.formats.ids import loose_names, name_in
from crosswire.formats.plain import is_task
from crosswire.formats.source import Source, sorting_folder
from crosswire.formats.spec_folders import SpecFolder

_NUMBERED = re.compile(r"(\d+(?:[-.]\d+)+|\d+[a-z]?)[-_ ].+")
_DATE = re.compile(r"20\d\d(?:-\d\d){0,2}|\d{8}")
_FEATURE_IN_TEXT = re.compile(r"(?<![\w#-])\d{3}-[a-z][\w-]*")


def read(source: Source) -> list[Entity] | None:
    folders = source.folders
    root = next((folders.index(name) for name in ("specs", ".specify") if name in folders), len(folders))
    if root + 1 >= len(folders) or "openspec" in folders:
        return None
    # Features may be grouped, as in `specs/web/012-cart`.
    first = root + 1 + source.is_archived(root + 1, min(root + 2, len(folders) - 1))
    at = next((at for at in range(root + 1, len(folders)) if _NUMBERED.fullmatch(folders[at])), first)
    feature = SpecFolder(source, "speckit", root, at)
    numbered = _NUMBERED.fullmatch(feature.name)
    document = source.note.name.lower() if at == len(folders) - 1 else ""
    if not numbered and document != "tasks" and is_task(source):
        return None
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
    identity = source.stated(name_in("speckit", sorting_folder(feature.home), numbered[1]), 1)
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
