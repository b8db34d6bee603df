"""Wording that several rules share."""

from collections.abc import Sequence

from crosswire.graph.view import GraphView, label, type_of

LONGEST_LIST = 4


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`, or `a, b, c and 7 more`."""
    if len(items) > LONGEST_LIST:
        items = [*items[: LONGEST_LIST - 1], f"{len(items) - LONGEST_LIST + 1} more"]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def called(graph: GraphView, entity_id: str) -> str:
    """What to call an entity in a sentence: its id, or its title if the id is only its place."""
    entity = graph.entity(entity_id)
    key = label(entity_id).removesuffix(f"@{entity.home}")
    is_place = not entity.identity and key.startswith(entity.path[:-3])
    if entity.title and (is_place or f"@{entity.home}" in entity_id):
        return f"“{shortened(entity.title)}”"
    return f"{type_of(entity_id)} {key}" if key.replace(".", "").isdigit() else key


def names(graph: GraphView, entity_ids: Sequence[str], conjunction: str = "and") -> str:
    shown = [called(graph, each) for each in entity_ids[:LONGEST_LIST]]
    return listed([*shown, *entity_ids[LONGEST_LIST:]], conjunction)


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def sentence(text: str) -> str:
    """Ids keep their case, so only our own words at the start are capitalised."""
    first, space, rest = text.partition(" ")
    return f"{first.capitalize()}{space}{rest}" if first in ("task", "plan", "feature", "decision") else text
