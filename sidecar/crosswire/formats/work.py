"""What the front matter of any plan or task says, whatever its format."""

from collections.abc import Iterator

from crosswire.formats.facts import Entity, State, Stated
from crosswire.formats.paths import declared_files
from crosswire.formats.references import Naming, declared_refs
from crosswire.formats.source import Source
from crosswire.notes.keys import normal_key
from crosswire.notes.yaml_values import Value
from crosswire.protocol.base import FINISHED, EntityType


def read_work(
    source: Source,
    entity_type: EntityType,
    key: str,
    format_name: str,
    naming: Naming,
    *,
    archived: bool,
    labels_too: bool = False,
) -> Entity:
    """The entity that a note stands for. With `labels_too`, labels in the body fill in for the front matter."""
    field = source.written if labels_too else source.declared
    state = source.state(field("status"))
    return Entity(
        id=f"{entity_type}:{key}",
        type=entity_type,
        home=source.path,
        path=source.path,
        title=source.title(),
        format=format_name,
        notes=(source.path,),
        state=state,
        archived=archived,
        priority=source.priority(field("priority")),
        updated=source.latest(source.dates(labels_too=labels_too), matters=not archived and is_under_way(state)),
        refs=tuple(declared_refs(source, naming)),
        files=tuple(declared_files(source)),
        tags=source.tags(),
        defaults=context_values(source, "defaults"),
        overrides=context_values(source, "overrides"),
    )


def is_under_way(state: State | None) -> bool:
    return state is not None and state.status == "in_progress"


def is_finished(entity: Entity) -> bool:
    return entity.archived or (entity.state is not None and entity.state.status in FINISHED)


def context_values(source: Source, key: str) -> dict[str, Stated]:
    value = source.note.front_matter.fields.get(key)
    if value is None:
        return {}
    values: dict[str, Stated] = {}
    for member in value.members():
        named = {normal_key(name): field for name, field in member.fields}
        if member is not value and "key" in named:
            values[named["key"].text] = source.stated(named.get("value", Value(0)).text, member.line)
        elif named:
            values |= {name: source.stated(text, line) for name, text, line in _flatten(member, "")}
        elif key == "overrides":
            values |= {name.strip(): source.stated("", member.line) for name in member.text.split(",")}
    return {name.removeprefix("defaults."): stated for name, stated in values.items()}


def _flatten(value: Value, prefix: str) -> Iterator[tuple[str, str, int]]:
    for name, field in value.fields:
        inner = dict(field.fields)
        if "value" in inner and inner.keys() <= {"value", "reason", "why"}:
            field = inner["value"]
        if field.fields:
            yield from _flatten(field, f"{prefix}{name}.")
        else:
            yield prefix + name, _shown(field), field.line


def _shown(value: Value) -> str:
    parts = [*map(_shown, value.items), *(f"{name}: {_shown(field)}" for name, field in value.fields)]
    return value.text or ", ".join(parts)
