"""Small projects in one string, and their graphs."""

import asyncio
import re
from textwrap import dedent

from crosswire.engine.engine import Engine
from crosswire.engine.tiers.code import CodeTier
from crosswire.vault.location import Place


def files_in(text):
    """Each file starts with a line `--- PATH`."""
    _, *parts = re.split(r"^--- (.+)\n", dedent(text), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def with_code(vault, text, *further):
    """The vault is its own first repository."""
    vault.place = Place(vault.root, (vault.root, *further))
    return vault.write(files_in(text) if isinstance(text, str) else text)


class Graph:
    def __init__(self, vault):
        async def build():
            engine = Engine(vault.place)
            try:
                await engine.take_in()
                await engine.tiers.finish(CodeTier)
                return list(engine.tables.graph.all_nodes()), list(engine.tables.graph.all_edges())
            finally:
                await engine.close()

        self.nodes, self.edges = asyncio.run(build())

    def pairs(self, relation, to=("file", "class", "function"), guesses=False):
        """As `source -> target`, without their types."""
        return {
            f"{edge.source.partition(':')[2]} -> {edge.target.partition(':')[2]}"
            for edge in self.edges
            if edge.type == relation and edge.target.startswith(to) and (edge.confidence <= 0.5) == guesses
        }

    def labels(self, *types):
        return {node.label for node in self.nodes if node.type in types}


def graph_of(vault, text, *further):
    return Graph(with_code(vault, text, *further))


def lines(text):
    return {line.strip() for line in text.strip().split("\n")}
