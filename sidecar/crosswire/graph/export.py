"""The graph in other tools' languages."""

import re
from collections.abc import Sequence

from crosswire.protocol.base import Edge, Node

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
NOT_PLAIN = re.compile(r"[^\w .,/-]")
DRAWN_TYPES = frozenset({"plan", "task", "feature", "decision"})
DRAWN_RELATIONS = frozenset({"CONTAINS", "DEPENDS_ON", "MODIFIES", "SUPERSEDES", "RELATED_TO"})


def to_graphml(nodes: Sequence[Node], edges: Sequence[Edge]) -> str:
    import networkx

    def legal(text: str) -> str:
        return NOT_IN_XML.sub("\ufffd", text)

    def attributes(item: Node | Edge, *names: str) -> dict[str, object]:
        values = {name: getattr(item, name) for name in names}
        return {name: legal(value) if isinstance(value, str) else value for name, value in values.items() if value}

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    graph.add_nodes_from((legal(n.id), attributes(n, "type", "title", "status", "path", "line")) for n in nodes)
    for key, edge in enumerate(edges):
        graph.add_edge(
            legal(edge.source), legal(edge.target), key, **attributes(edge, "type", "confidence", "path", "line")
        )
    return "\n".join(networkx.generate_graphml(graph)) + "\n"


def to_mermaid(nodes: Sequence[Node], edges: Sequence[Edge]) -> str:
    """Work, decisions and what they touch: a diagram of every note and concept is past reading.

    Labels are quoted, and any character that Mermaid or HTML could read as syntax is written as its code.
    """
    drawn = {node.id for node in nodes if node.type in DRAWN_TYPES}
    edges = [edge for edge in edges if edge.source in drawn and edge.type in DRAWN_RELATIONS]
    drawn.update(edge.target for edge in edges)
    nodes = [node for node in nodes if node.id in drawn]
    keys = {node.id: f"n{index}" for index, node in enumerate(nodes)}
    lines = ["flowchart LR"]
    for node in nodes:
        text = node.label if node.title in ("", node.label) else f"{node.label}: {node.title}"
        escaped = NOT_PLAIN.sub(lambda found: f"#{ord(found[0])};", text)
        lines.append(f'    {keys[node.id]}["{escaped}"]')
    lines += [f"    {keys[edge.source]} -->|{edge.type}| {keys[edge.target]}" for edge in edges]
    return "\n".join(lines) + "\n"
