"""Any note whose front matter has a status, and dependencies or files."""

import posixpath
import re

from msgspec.structs import replace

from crosswire.formats.facts import Entity, Ref, State, Stated
from crosswire.formats.ids import alias_names, id_key, loose_names, name_in, task_name
from crosswire.formats.references import NOTHING, Naming, anywhere, refs_in, supersessions
from crosswire.formats.source import Source, sorting_folder
from crosswire.formats.work import read_work
from crosswire.protocol.base import EntityType

_LEADING_ID = re.compile(r"(?!\d{4}-\d\d)(?:[^\W\d_]{1,12}[-_]?)?\d+(?:\.\d+)*(?=[-_ ]|$)")
_TASK_ID = re.compile(r"(?:[\w/-]+[-_]|[A-Z]+|(?i:task) ?)?\d[\d.]*")
_PLAN_NOTE = re.compile(r"(?:.*[-_. ])?plan", re.IGNORECASE)
_OUT_OF_DATE = re.compile(
    r"^[^\w\n]{0,12}+(?:!?\w{1,10}[^\w\n]{1,6}+){0,4}?(super[sc]eded|replaced by|deprecated|obsolete|outdated)\b"
    r"(?! by\W*(?:$|none|n/a))",
    re.IGNORECASE | re.MULTILINE,
)
_BANNER_CHARS = 400
# Notes that go by the name of their folder, as `012-cart/task.md` does.
_FOLDER_NOTES = frozenset({"task", "index", "readme"})


def read(source: Source) -> list[Entity] | None:
    fields = source.note.front_matter.fields
    has_context = "defaults" in fields or "overrides" in fields
    if has_context and _PLAN_NOTE.fullmatch(source.note.name):
        plan = _read(source, "plan", "plain")
        return [replace(plan, names=(*plan.names, _plan_of_folder(posixpath.dirname(source.path))))]
    if is_task(source):
        task = read_task(source, "plain")
        return [replace(task, names=(*task.names, *alias_names(task.title)))]
    if has_context and ("plans" in source.folders or source.note.front_matter.text("type").lower() == "plan"):
        return [_read(source, "plan", "plain")]
    return None


def is_task(source: Source) -> bool:
    return bool(
        source.values("status") and (source.values("depends_on") or source.values("files") or source.values("blocks"))
    )


def read_task(source: Source, format_name: str) -> Entity:
    task = _read(source, "task", format_name)
    fields = source.note.front_matter.fields
    # `plan: 2` numbers the note itself.
    keys = ("parent",) if source.note.front_matter.text("plan").isdigit() else ("parent", "plan")
    parents = [fields[key] for key in keys if key in fields]
    parent_refs = list(refs_in(source, parents, "CONTAINS", naming(source), inverse=True))
    refs = [
        replace(ref, optional=True) if not task.identity and _may_be_foreign(source, ref) else ref for ref in task.refs
    ]
    return replace(task, refs=(*refs, *(parent_refs or [_plan_nearby(source)])))


def as_document(source: Source, note: Entity) -> Entity:
    """A note that is no work may still be depended on by its id, and replace another document or be replaced."""
    state = source.state(source.declared("status"))
    names = names_of(source) if state or source.values("id") else ()
    start = source.note.front_matter.end
    if not state and (banner := _OUT_OF_DATE.search(source.note.text, start, start + _BANNER_CHARS)):
        line = source.note.text.count("\n", 0, banner.end()) + 1
        state = State(status="dropped", word=banner[1], path=source.path, line=line)
    return replace(
        note,
        names=(*note.names, *names),
        state=state if state and state.known else None,
        archived=source.is_archived() or bool(state and state.word.lower() == "archived"),
        refs=tuple(supersessions(source, naming(source))),
    )


def naming(source: Source) -> Naming:
    def names(written_id: str) -> tuple[str, ...]:
        identity = _identity(source, written_id)
        return tuple(dict.fromkeys((identity, _short_name(source, written_id), *anywhere(written_id))))

    return names


def names_of(source: Source) -> tuple[str, ...]:
    """A note answers to its id, and to the id that this or else its file name begins with, as `012` of `012-cart`."""
    written_id = _own_id(source)
    names = [_identity(source, written_id.value), *anywhere(written_id.value)] if written_id else []
    leading = _LEADING_ID.match(written_id.value if written_id else _own_name(source))
    if leading and not (written_id and id_key(leading[0]) == id_key(written_id.value)):
        names += _short_name(source, leading[0]), *loose_names(leading[0])
    return tuple(dict.fromkeys(names))


def _own_id(source: Source) -> Stated | None:
    written = source.declared("id")
    return None if written and NOTHING.fullmatch(written.value) else written


def _is_folder_note(source: Source) -> bool:
    return source.note.name.lower() in _FOLDER_NOTES and "/" in source.path


def _own_name(source: Source) -> str:
    return source.folder_name(len(source.folders) - 1) if _is_folder_note(source) else source.note.name


def _scope(source: Source) -> str:
    return sorting_folder(posixpath.dirname(source.path) if _is_folder_note(source) else source.path)


def _identity(source: Source, written_id: str) -> str:
    """A number is unique only in its folder, since every project counts from 1. Other ids are the vault's."""
    is_number = id_key(written_id)[:1].isdigit()
    return name_in("task", _scope(source), written_id) if is_number else task_name(written_id)


def _short_name(source: Source, written_id: str) -> str:
    return name_in("numbered", _scope(source), written_id)


def _read(source: Source, entity_type: EntityType, format_name: str) -> Entity:
    written_id = _own_id(source)
    key = written_id.value if written_id else source.path[:-3]
    archived = source.is_archived() or source.note.front_matter.text("archived").lower() in ("true", "yes")
    work = read_work(source, entity_type, key, format_name, naming(source), archived=archived)
    if not written_id:
        return replace(work, names=tuple(dict.fromkeys((*loose_names(_own_name(source)), *names_of(source)))))
    identity, *names = names_of(source)
    names += loose_names(_own_name(source)) if _is_folder_note(source) else ()
    return replace(work, identity=source.stated(identity, written_id.line), names=tuple(names))


def _plan_of_folder(folder: str) -> str:
    return name_in("plan-note", folder, "plan")


def _plan_nearby(source: Source) -> Ref:
    """A plan note that hands values down holds the tasks in its folder and in those just below."""
    folder = posixpath.dirname(source.path)
    names = tuple(map(_plan_of_folder, dict.fromkeys((folder, posixpath.dirname(folder)))))
    return Ref(relation="CONTAINS", text="plan", path=source.path, line=1, names=names, inverse=True, optional=True)


def _may_be_foreign(source: Source, ref: Ref) -> bool:
    """Where notes have no ids, `#12` may be a tracker's issue, and a word under `dependencies` a package."""
    if ref.text.startswith("#"):
        return not _LEADING_ID.match(_own_name(source))
    keys = source.note.front_matter.fields.keys() & source.keys("depends_on")
    return keys == {"dependencies"} and ref.text == ref.link and not _TASK_ID.fullmatch(ref.text)
