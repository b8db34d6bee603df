"""From a file's text to its facts."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from crosswire.formats import (
    backlog,
    context,
    decisions,
    kiro,
    limps,
    obsidian_tasks,
    openspec,
    plain,
    speckit,
    tasknotes,
)
from crosswire.formats.facts import Entity, Facts, Problem, Ref, Stated
from crosswire.formats.ids import alias_names
from crosswire.formats.layout import Layout
from crosswire.formats.paths import ATTACHMENT
from crosswire.formats.problems import problems_of
from crosswire.formats.source import MAX_TITLE_CHARS, Source
from crosswire.notes.note import Note, SideFile

# A reader returns None for a file that is not of its format. The first to know the file reads it.
Reader = Callable[[Source], list[Entity] | None]
NOTE_READERS: tuple[Reader, ...] = (
    context.read_memory,
    context.read_context,
    backlog.read,
    openspec.read,
    kiro.read,
    speckit.read,
    limps.read,
    decisions.read,
    tasknotes.read,
    plain.read,
)
SIDE_FILE_READERS: tuple[Reader, ...] = (kiro.read_side_file, openspec.read_side_file)

READER_FAILED = "Crosswire failed to read it"

_SAMPLE_FOLDER = re.compile(r"[\W\d_]*(?:templates?|examples?|fixtures|testdata|模板)_*")
_TEMPLATE_NAME = re.compile(r"[\W\d_x]*(?:(?:task|plan|adr|agent|spec)[\W\d_x]*)?template|.*\.template", re.IGNORECASE)
_SYNC_CONFLICT = re.compile(r"\.sync-conflict-\d[\w-]*| ?\([^()/]*conflicted copy[^()/]*\)", re.IGNORECASE)
_PLAN_ROOTS = frozenset({"backlog", ".backlog", "openspec", "specs"})
_HOMES = ("Users/", "home/", "C:/", "D:/")


def read_facts(path: str, text: str, layout: Layout, cut_short: bool = False) -> Facts:
    """What the rules need from a note or a side file. No file can make this raise, and so stop a scan."""
    try:
        return _read_facts(path, text, layout, cut_short)
    except Exception as error:
        problem = Problem(cause=f"{READER_FAILED} ({error!r:.200})", remedy="Please report this.", line=1, in_task=True)
        note = Entity(id=f"note:{path}", type="note", home=path, path=path)
        return Facts(entities=(note,) if path.lower().endswith(".md") else (), problems=(problem,))


def _read_facts(path: str, text: str, layout: Layout, cut_short: bool) -> Facts:
    is_note = path.lower().endswith(".md")
    source = Source(Note(path, text) if is_note else SideFile(path, text), layout)
    if _is_sample(source):
        return Facts(entities=(_note_entity(source, stands_alone=False),) if is_note else ())
    if is_note and _SYNC_CONFLICT.search(path):
        return _conflict_copy(source)
    readers = NOTE_READERS if is_note else SIDE_FILE_READERS
    entities = next((found for reader in readers if (found := reader(source)) is not None), [])
    if not is_note:
        return Facts(entities=tuple(entities))
    is_work = any(entity.type in ("plan", "task") and not entity.supplement for entity in entities)
    entities = [_within_project(entity, layout.project) for entity in entities]
    entities = [_note_entity(source, stands_alone=not entities), *entities, *obsidian_tasks.read(source)]
    problems = problems_of(source, is_work=is_work, cut_short=cut_short)
    return Facts(entities=tuple(entities), problems=(*problems, *source.problems))


def read_link_facts(note: Note) -> Facts:
    """A note's links to other notes, and its tags: the first place of each."""
    refs: dict[str, Ref] = {}
    for link in note.links:
        if link.target and link.target not in refs and not ATTACHMENT.search(link.target):
            refs[link.target] = Ref(
                relation="LINKS_TO", text=link.target, path=note.path, line=link.line, link=link.target
            )
    tags: dict[str, Stated] = {}
    for tag in note.tags:
        tags.setdefault(tag.name.lower(), Stated(value=tag.name.lower(), path=note.path, line=tag.line))
    part = Entity(
        id=f"note:{note.path}",
        type="note",
        home=note.path,
        path=note.path,
        supplement=True,
        refs=tuple(refs.values()),
        tags=tuple(tags.values()),
    )
    return Facts(entities=(part,))


def _note_entity(source: Source, *, stands_alone: bool) -> Entity:
    note = Entity(
        id=f"note:{source.path}",
        type="note",
        home=source.path,
        path=source.path,
        title=source.note.title[:MAX_TITLE_CHARS],
        names=alias_names(*source.note.aliases),
    )
    return plain.as_document(source, note) if stands_alone else note


def _within_project(entity: Entity, project: str) -> Entity:
    """Agents often write a path in full, as `/Users/kim/shop/src/cart.ts`."""
    if not any(use.file.startswith(_HOMES) for use in entity.files):
        return entity
    files = (
        replace(use, file=use.file.partition(f"/{project}/")[2] or use.file) if use.file.startswith(_HOMES) else use
        for use in entity.files
    )
    return replace(entity, files=tuple(files))


def _conflict_copy(source: Source) -> Facts:
    """A sync tool's second copy of a task would collide with the first, so it is only pointed out."""
    original = _SYNC_CONFLICT.sub("", source.path)
    is_work = any(entity.type != "note" for entity in read_facts(original, source.note.text, source.layout).entities)
    problem = Problem(
        cause="the note is a copy left by a sync conflict, so the work in it is not read",
        remedy=f"Merge it into {original} and delete it.",
        line=1,
        in_task=True,
    )
    return Facts(entities=(_note_entity(source, stands_alone=False),), problems=(problem,) if is_work else ())


def _is_sample(source: Source) -> bool:
    """Whether the file is a template or an example. Within a plan folder, `templates` may be what the plan is about."""
    if _TEMPLATE_NAME.fullmatch(source.note.name) or source.path.startswith(source.layout.template_folders):
        return True
    for folder in source.folders:
        if folder in _PLAN_ROOTS:
            break
        if _SAMPLE_FOLDER.fullmatch(folder):
            return True
    placeholders = source.declared("id"), source.declared("status")
    return any(written and written.value.startswith(("{{", "<%")) for written in placeholders)
