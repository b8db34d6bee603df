"""Finding the entity that someone means by an id, a path or a title, typed loosely."""

import re
from collections.abc import Collection, Iterator

from crosswire.errors import UnknownEntityError
from crosswire.formats.ids import alias_names, id_key
from crosswire.graph.names import note_name, stand_in_name
from crosswire.graph.resolve import preferred
from crosswire.graph.view import GraphView, label, type_of
from crosswire.notes.links import name_key
from crosswire.protocol.base import EntityType

TYPE_WORD = re.compile(r"(plan|task|agent|feature|decision|adr)(?::\s*|\s+)(.+)", re.IGNORECASE)
AGENT_OF_PLAN = re.compile(r"plan\s*(\d+)\W+(?:agent|task)\s*(\d+)", re.IGNORECASE)
TYPE_ALIASES = {"agent": "task", "adr": "decision"}
NUMBERED_TYPES: tuple[EntityType, ...] = ("task", "plan", "decision", "feature")
CANDIDATES_SHOWN = 10


def find_entity(graph: GraphView, text: str, types: Collection[str] = ()) -> str:
    """The one id that `text` means, among `types` if any are given."""
    found = meanings(graph, text, types)
    if len(found) == 1:
        return found[0]
    if found:
        raise UnknownEntityError(f"“{text}” could mean any of these:\n{candidate_list(graph, found)}")
    if others := meanings(graph, text):
        raise UnknownEntityError(
            f"“{text}” is not a {' or a '.join(list(types)[:2])}:\n{candidate_list(graph, others)}"
        )
    near = _near(graph, text, types)
    raise UnknownEntityError(
        f"Nothing is called “{text}”." + (f" The nearest:\n{candidate_list(graph, near)}" if near else "")
    )


def meanings(graph: GraphView, text: str, types: Collection[str] = ()) -> list[str]:
    """The ids under the most literal reading of `text` that finds any."""
    for ids in _readings(graph, text.strip(), with_files=not types or "file" in types):
        if fitting := [each for each in dict.fromkeys(ids) if not types or type_of(each) in types]:
            return fitting
    return []


def _readings(graph: GraphView, text: str, with_files: bool) -> Iterator[list[str]]:
    nodes, entities = graph.tables.graph, graph.tables.entities

    def existing(*ids: str) -> list[str]:
        return [each for each in ids if nodes.node(each)]

    def holders(name: str) -> list[str]:
        return preferred(entities.holders(name))

    def stood_for(notes: list[str]) -> list[str]:
        return [each for note in notes for each in holders(stand_in_name(label(note))) or [note]]

    yield existing(text)
    if agent := AGENT_OF_PLAN.fullmatch(text):
        yield [each for each in holders(f"id/{id_key(f'{agent[1]}#{agent[2]}')}") if type_of(each) == "task"]
    if typed := TYPE_WORD.fullmatch(text):
        kind = TYPE_ALIASES.get(typed[1].lower(), typed[1].lower())
        yield existing(f"{kind}:{typed[2]}")
        yield [each for each in holders(f"id/{id_key(typed[2])}") if type_of(each) == kind]
        yield [each.id for group in entities.holders_of_ids([f"{kind}:{typed[2]}"]).values() for each in group]
    yield existing(*(f"{kind}:{text}" for kind in NUMBERED_TYPES))
    path = text.replace("\\", "/").removeprefix("./").removeprefix("[[").removesuffix("]]").rstrip("/")
    yield holders(stand_in_name(path)) or holders(stand_in_name(f"{path}.md"))
    yield existing(f"note:{path}", f"note:{path}.md")
    yield holders(f"id/{id_key(text)}")
    yield existing(f"file:{path}", f"tag:{text.removeprefix('#').lower()}" if text.startswith("#") else "")
    notes = [each for name in {path, f"{path}.md"} for each in holders(note_name(name_key(name)))]
    notes = [each for each in notes if f"/{path.casefold()}" in f"/{label(each).casefold()}"]
    yield stood_for(notes)
    titled = nodes.nodes_titled(text)
    yield [node.id for node in titled if node.type in NUMBERED_TYPES]
    yield [each for name in alias_names(path) for each in stood_for(holders(name))]
    if with_files:
        yield nodes.file_ids_ending(f"/{path}")
    yield [node.id for node in titled if node.type != "concept"]
    yield [node.id for node in titled]
    if text.isdigit():
        yield [node.id for node in nodes.nodes_of("task") if id_key(node.label).partition("-")[2] == id_key(text)]


def _near(graph: GraphView, text: str, types: Collection[str]) -> list[str]:
    from rapidfuzz import fuzz, process, utils

    nodes = [
        node
        for kind in (*NUMBERED_TYPES, "note")
        if not types or kind in types
        for node in graph.tables.graph.nodes_of(kind)
    ]
    spellings = [spelling for node in nodes for spelling in (node.label, node.title)]
    found = process.extract(text, spellings, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=60)
    return list(dict.fromkeys(nodes[index // 2].id for _, _, index in found))


def candidate_list(graph: GraphView, ids: list[str]) -> str:
    rows = [f"  {each}  {graph.node(each).title}".rstrip() for each in ids[:CANDIDATES_SHOWN]]
    return "\n".join(rows + [f"  and {len(ids) - CANDIDATES_SHOWN} more"] * (len(ids) > CANDIDATES_SHOWN))
