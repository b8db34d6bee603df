"""Which code a note's mentions mean. One that could mean several things means none."""

from crosswire.code.keys import file_id, key_of, path_of, root_of
from crosswire.code.mentions import Mention
from crosswire.graph.code_lookup import CodeView
from crosswire.protocol.base import Edge

OWNER = "references:"
BY_FULL_PATH, BY_NAME = 1.0, 0.8


def references_of(view: CodeView, path: str, mentions: list[Mention]) -> list[Edge]:
    edges: dict[str, Edge] = {}

    def refer(candidates: list[str], confidence: float, mention: Mention) -> None:
        if len(candidates) == 1:
            edges.setdefault(
                candidates[0], Edge(f"note:{path}", "REFERENCES", candidates[0], confidence, path, mention.line)
            )

    for mention in mentions:
        if mention.is_file:
            tail = f"/{mention.written.lstrip('./')}"
            keys = [key for key in view.tables.named(mention.name) if f"/{key}".endswith(tail)]
            whole = [key for key in keys if path_of(key) == mention.written]
            whole = [key for key in whole if not root_of(key)] or whole
            refer(list(map(file_id, whole or keys)), BY_FULL_PATH if whole else BY_NAME, mention)
    files = set(edges)
    for mention in mentions:
        if not mention.is_file:
            symbols = view.symbols(mention.written)
            # A constructor has the name of its class.
            symbols = [each for each in symbols if not each.endswith(f"{mention.name}.{mention.name}")] or symbols
            refer([each for each in symbols if file_id(key_of(each)) in files] or symbols, BY_NAME, mention)
    return list(edges.values())
