"""Any note whose front matter has a status, and dependencies or files."""

import posixpath
import re

from msgspec.structs import replace

from crosswire.formats.facts import Entity, Ref
from crosswire.formats.ids import id_key, loose_names, name_in, task_name
from crosswire.formats.references import Naming, anywhere, refs_in
from crosswire.formats.source import Source
from crosswire.formats.work import read_work
from crosswire.protocol.base import EntityType

_LEADING_ID = re.compile(r"(?!\d{4}-\d\d)(?:[^\W\d_]{1,12}[-_]?)?\d+(?:\.\d+)*(?=[-_ ]|$)")
_PLAN_NOTE = re.compile(r"(?:.*[-_. ])?plan", re.IGNORECASE)


def read(source: Source) -> list[Entity] | None:
    fields = source.note.front_matter.fields
    if ("defaults" in fields or "overrides" in fields) and _PLAN_NOTE.fullmatch(source.note.name):
        plan = _read(source, "plan", "plain")
        return [replace(plan, names=(*plan.names, _plan_of_folder(posixpath.dirname(source.path))))]
    if source.values("status") and (source.values("depends_on") or source.values("files") or source.values("blocks")):
        return [read_task(source, "plain")]
    return None


def read_task(source: Source, format_name: str) -> Entity:
    task = _read(source, "task", format_name)
    fields = source.note.front_matter.fields
    # `plan: 2` numbers the note itself.
    keys = ("parent",) if source.note.front_matter.text("plan").isdigit() else ("parent", "plan")
    parents = [fields[key] for key in keys if key in fields]
    parent_refs = list(refs_in(source, parents, "CONTAINS", naming(source), inverse=True))
    refs = task.refs
    if not task.identity and fields.keys() & source.keys("depends_on") == {"dependencies"}:
        refs = tuple(replace(ref, optional=True) if _may_be_a_package(ref) else ref for ref in refs)
    return replace(task, refs=(*refs, *(parent_refs or [_plan_nearby(source)])))


def naming(source: Source) -> Naming:
    def names(written_id: str) -> tuple[str, ...]:
        identity = _identity(source, written_id)
        return tuple(dict.fromkeys((identity, _short_name(source, written_id), *anywhere(written_id))))

    return names


def names_of(source: Source) -> tuple[str, ...]:
    """A note answers to its id, and to the id that this or else its file name begins with, as `012` of `012-cart`."""
    written_id = source.declared("id")
    names = [_identity(source, written_id.value), *anywhere(written_id.value)] if written_id else []
    leading = _LEADING_ID.match(written_id.value if written_id else source.note.name)
    if leading and not (written_id and id_key(leading[0]) == id_key(written_id.value)):
        names += _short_name(source, leading[0]), *loose_names(leading[0])
    return tuple(dict.fromkeys(names))


def _identity(source: Source, written_id: str) -> str:
    """A number is unique only in its folder, since every project counts from 1. Other ids are the vault's."""
    is_number = id_key(written_id)[:1].isdigit()
    return name_in("task", source.sorting_folder(), written_id) if is_number else task_name(written_id)


def _short_name(source: Source, written_id: str) -> str:
    return name_in("numbered", source.sorting_folder(), written_id)


def _read(source: Source, entity_type: EntityType, format_name: str) -> Entity:
    written_id = source.declared("id")
    key = written_id.value if written_id else source.path[:-3]
    work = read_work(source, entity_type, key, format_name, naming(source), archived=source.is_archived())
    if not written_id:
        return replace(work, names=tuple(dict.fromkeys((*loose_names(source.note.name), *names_of(source)))))
    identity, *names = names_of(source)
    return replace(work, identity=source.stated(identity, written_id.line), names=tuple(names))


def _plan_of_folder(folder: str) -> str:
    return name_in("plan-note", folder, "plan")


def _plan_nearby(source: Source) -> Ref:
    """A plan note that hands values down holds the tasks in its folder and in those just below."""
    folder = posixpath.dirname(source.path)
    names = tuple(map(_plan_of_folder, dict.fromkeys((folder, posixpath.dirname(folder)))))
    return Ref(relation="CONTAINS", text="plan", path=source.path, line=1, names=names, inverse=True, optional=True)


def _may_be_a_package(ref: Ref) -> bool:
    return ref.text == ref.link and not ref.text[-1:].isdigit()
