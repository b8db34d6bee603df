"""The names that an entity answers to."""

from crosswire.formats.facts import Entity
from crosswire.notes.links import name_key
from crosswire.store.entities import Name

CONTEXT_SCOPE = "context"


def scope_of(name: str) -> str:
    return name.rpartition("/")[0]


def key_of(name: str) -> str:
    return name.rpartition("/")[2]


def note_name(file_name_key: str) -> str:
    return f"note/{file_name_key}"


def stand_in_name(path: str) -> str:
    """The name of whatever a note or folder stands for."""
    return f"at/{path}"


def exact_name(entity_id: str) -> str:
    return f"entity/{entity_id}"


def names_of(entity: Entity | None) -> set[Name]:
    if entity is None:
        return set()
    names = {exact_name(entity.id), *entity.names, *map(stand_in_name, entity.notes)}
    if entity.type == "note":
        names.add(note_name(name_key(entity.path)))
    elif entity.notes:
        names.add(stand_in_name(entity.home))
    if entity.identity:
        names.add(entity.identity.value)
    return {Name(name, entity.id, entity.retired) for name in names}
