"""`workspace.md` and `project.md`, which hand values down to plans, and `NAME.memory.md`, the memory of a task."""

from urllib.parse import quote

from crosswire.formats.facts import Entity, Ref
from crosswire.formats.references import anywhere, supersessions
from crosswire.formats.source import Source
from crosswire.formats.work import context_values

_MEMORY = ".memory"


def read_context(source: Source) -> list[Entity] | None:
    level = source.note.name.lower()
    if level not in ("workspace", "project"):
        return None
    defaults, overrides = context_values(source, "defaults"), context_values(source, "overrides")
    if not defaults and not overrides:
        return None
    return [
        Entity(
            id=f"context:{source.path}",
            type="context",
            home=source.path,
            path=source.path,
            title=source.title(),
            names=(f"context/{level}:{quote(source.path.rpartition('/')[0], safe='')}",),
            refs=tuple(supersessions(source, anywhere)),
            defaults=defaults,
            overrides=overrides,
        )
    ]


def read_memory(source: Source) -> list[Entity] | None:
    if not source.note.name.lower().endswith(_MEMORY):
        return None
    name = source.note.name[: -len(_MEMORY)]
    refs = tuple(
        Ref(relation="REMEMBERS", text=name, path=source.path, line=1, link=f"./{name}{ending}", optional=True)
        for ending in (".md", ".agent.md")
    )
    return [
        Entity(
            id=f"memory:{source.path}",
            type="memory",
            home=source.path,
            path=source.path,
            title=source.title(),
            refs=refs,
        )
    ]
