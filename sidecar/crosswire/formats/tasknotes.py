"""TaskNotes: a note with a status and the tag, or the property, by which the plugin knows a task."""

from msgspec.structs import replace

from crosswire.formats.facts import Entity
from crosswire.formats.plain import read_task
from crosswire.formats.source import Source
from crosswire.notes.keys import normal_key


def read(source: Source) -> list[Entity] | None:
    if not source.values("status") or not _is_marked(source):
        return None
    task = read_task(source, "tasknotes")
    is_archived = any(tag.value == source.layout.task_note_archive_tag for tag in task.tags)
    return [replace(task, archived=task.archived or is_archived)]


def _is_marked(source: Source) -> bool:
    if source.path.startswith(source.layout.task_note_excluded_folders):
        return False
    key, wanted = source.layout.task_note_key, source.layout.task_note_value.lower()
    if key:
        value = source.note.front_matter.fields.get(normal_key(key))
        return value is not None and any(member.text.lower() == wanted for member in value.members())
    return any(f"{tag.name.lower()}/".startswith(wanted + "/") for tag in source.note.front_matter_tags)
