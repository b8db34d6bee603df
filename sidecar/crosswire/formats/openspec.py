"""OpenSpec: `openspec/changes/NAME/` is one change to the requirements in `openspec/specs/`."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from crosswire.formats.body_files import planned_files
from crosswire.formats.facts import Entity, RequirementEdit
from crosswire.formats.ids import loose_names
from crosswire.formats.source import MAX_TITLE_CHARS, Source
from crosswire.formats.spec_folders import SpecFolder
from crosswire.notes.blocks import Block, parse_blocks

Edit = Literal["added", "modified", "removed", "renamed"]

# The Chinese words are those of OpenSpec's Chinese edition.
_EDITS: dict[str, Edit] = {
    **dict.fromkeys(("added", "new", "新增"), "added"),
    **dict.fromkeys(("modified", "updated", "changed", "修改"), "modified"),
    **dict.fromkeys(("removed", "deleted", "移除", "删除"), "removed"),
    **dict.fromkeys(("renamed", "重命名"), "renamed"),
}
_SECTION = re.compile(rf"[\W\d]*({'|'.join(_EDITS)})(?:\s*(?:requirements?\b|的?需求)|\W*$)", re.IGNORECASE)
_REQUIREMENT = re.compile(r"[*_]*(?:requirement|需求)[*_\s\d.]*[:：][*_\s]*(.+)", re.IGNORECASE)
_LISTED = re.compile(
    r"[*_]*(?:(from|to)[*_]*[:：][*_]*\s*)?`?(?:#*\s*(requirement|需求)\s*[:：])?\s*(.+?)(?:`\s+[-–—(].*)?$",
    re.IGNORECASE,
)
_TIGHT_HEADING = re.compile(r"^#{2,4}(?=(?:\w+ )?requirement)", re.IGNORECASE | re.MULTILINE)
_ARCHIVE_DATE = re.compile(r"\d{4}-\d\d-\d\d-")


def read(source: Source) -> list[Entity] | None:
    root = _root(source)
    if root is None:
        return None
    change, at = _change(source, root)
    if change is None:
        is_spec = source.folders[root + 1 : root + 2] == ("specs",) and len(source.folders) > root + 2
        return _current_requirements(source, root) if is_spec else None
    inside = source.folders[at + 1 :]
    document = "" if inside else source.note.name.lower()
    if document == "proposal":
        part = change.main_document()
        if not change.archived:
            part = replace(part, files=(*part.files, *planned_files(source.path, source.note.blocks, lists_only=True)))
    elif document == "tasks":
        part = change.steps_document()
    elif inside[:1] == ("specs",) and not change.archived:
        part = replace(change.other_document(), requirements=tuple(_edits(source, root, at + 2)))
    else:
        part = change.other_document(supplement=document != "design" and inside[:1] != ("specs",))
    if change.archived and not part.supplement:
        part = replace(part, names=(*part.names, *loose_names(_ARCHIVE_DATE.sub("", change.name, count=1))))
    return [part]


def read_side_file(source: Source) -> list[Entity] | None:
    root = _root(source)
    change, at = (None, 0) if root is None else _change(source, root)
    is_its_own = source.note.name == ".openspec.yaml" and at == len(source.folders) - 1
    return [change.side_file()] if change and is_its_own else None


def _root(source: Source) -> int | None:
    roots = (at for at, folder in enumerate(source.folders[:-1]) if folder in ("openspec", ".openspec"))
    return next((at for at in roots if source.folders[at + 1] in ("changes", "specs")), None)


def _change(source: Source, root: int) -> tuple[SpecFolder | None, int]:
    at = root + 2 + source.is_archived(root + 2, root + 3)
    is_change = source.folders[root + 1] == "changes" and at < len(source.folders)
    return SpecFolder(source, "openspec", root, at) if is_change else None, at


def _requirement_id(source: Source, root: int, capability_at: int, title: str) -> str:
    """Each OpenSpec folder of a monorepo has requirements of its own, so its place is part of the id."""
    capability = "/".join(source.folders[capability_at:]) or source.note.name.lower()
    name = "-".join(re.findall(r"[\w+#]+", unicodedata.normalize("NFKC", title).casefold()))
    return "requirement:" + "/".join(filter(None, (source.folder(root - 1), capability, name)))


def _blocks(source: Source) -> list[Block]:
    """OpenSpec takes `###Requirement: NAME` for a heading, though Markdown wants a space."""
    body, mended = _TIGHT_HEADING.subn(r"\g<0> ", source.note.body)
    return parse_blocks(body, source.note.body_line) if mended else source.note.blocks


def _current_requirements(source: Source, root: int) -> list[Entity] | None:
    requirements = {}
    for heading in _blocks(source):
        if heading.level and (found := _REQUIREMENT.match(heading.text)):
            title = found[1][:MAX_TITLE_CHARS]
            key = _requirement_id(source, root, root + 2, title)
            requirements[key] = Entity(
                id=key,
                type="requirement",
                home=source.path,
                path=source.path,
                line=heading.line,
                title=title,
                format="openspec",
            )
    return list(requirements.values()) or None


def _edits(source: Source, root: int, capability_at: int) -> Iterator[RequirementEdit]:
    for action, title, line in _edited_titles(source):
        title = title.replace("\\`", "`").strip(" *_`")[:MAX_TITLE_CHARS]
        requirement = _requirement_id(source, root, capability_at, title)
        yield RequirementEdit(requirement=requirement, title=title, action=action, path=source.path, line=line)


def _edited_titles(source: Source) -> Iterator[tuple[Edit, str, int]]:
    action: Edit | None = None
    for block in _blocks(source):
        if block.kind == "heading":
            if found := _REQUIREMENT.match(block.text):
                yield from [(action, found[1], block.line)] if action else []
            elif section := _SECTION.match(block.text):
                action = _EDITS.get(section[1].lower())
            elif block.level <= 2:
                action = None
        elif action in ("removed", "renamed") and block.is_prose:
            for line, text in enumerate(block.text.split("\n"), block.line):
                if (listed := _LISTED.match(text[: MAX_TITLE_CHARS * 2])) and (listed[1] or listed[2]):
                    # The new name of a renamed requirement is taken, as if it were added.
                    yield "added" if (listed[1] or "").lower() == "to" else action, listed[3], line
