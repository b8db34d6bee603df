"""Any note whose front matter has a status, and dependencies or files."""

from msgspec.structs import replace

from crosswire.formats.facts import Entity, Ref
from crosswire.formats.ids import id_key, loose_names, name_in, task_name
from crosswire.formats.references import Naming, anywhere, refs_in
from crosswire.formats.source import Source
from crosswire.formats.work import read_work


def read(source: Source) -> list[Entity] | None:
    if source.values("status") and (source.values("depends_on") or source.values("files") or source.values("blocks")):
        return [read_task(source, "plain")]
    return None


def read_task(source: Source, format_name: str) -> Entity:
    written_id = source.declared("id")
    key = written_id.value if written_id else source.path[:-3]
    task = read_work(source, "task", key, format_name, naming(source), archived=source.is_archived())
    fields = source.note.front_matter.fields
    parents = [fields[key] for key in ("parent", "plan") if key in fields]
    refs = (*task.refs, *refs_in(source, parents, "CONTAINS", naming(source), inverse=True))
    if not written_id and fields.keys() & source.keys("depends_on") == {"dependencies"}:
        refs = tuple(replace(ref, optional=True) if _may_be_a_package(ref) else ref for ref in refs)
    if not written_id:
        return replace(task, names=loose_names(source.note.name), refs=refs)
    identity, *names = naming(source)(written_id.value)
    return replace(task, identity=source.stated(identity, written_id.line), names=tuple(names), refs=refs)


def naming(source: Source) -> Naming:
    """A bare number is unique only in its folder, since every project counts from 1. Other ids are the vault's."""

    def names(written_id: str) -> tuple[str, ...]:
        if not id_key(written_id).replace("-", "").isdigit():
            return anywhere(written_id)
        return name_in("task", source.sorting_folder(), written_id), task_name(written_id), *loose_names(written_id)

    return names


def _may_be_a_package(ref: Ref) -> bool:
    return ref.text == ref.link and not ref.text[-1:].isdigit()
