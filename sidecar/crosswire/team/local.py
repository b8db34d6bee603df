"""This vault's graph in the form that it has on the server. Whatever leaves the machine is chosen here."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, get_args

from crosswire.code.keys import key_of, path_of, root_of
from crosswire.protocol.base import Edge, EntityType, Node
from crosswire.store.database import Store
from crosswire.store.files import FileTable
from crosswire.store.mirror import Entry, GraphPages
from crosswire.store.team_work import WORK_KINDS, TeamWorkTables
from crosswire.team.membership import short_hash
from crosswire.team.repositories import Checkout

KINDS: tuple[str, ...] = get_args(EntityType)
# Their ids and titles are words from the body of a note.
TEXT_KINDS = ("concept", "chunk")

Properties = dict[str, Any]


class Ref(NamedTuple):
    """A node on the server. The key is a hash, since neither server can index every text."""

    label: str
    key: str


class Tie(NamedTuple):
    """An edge on the server."""

    source: Ref
    type: str
    target: Ref


class Identity(NamedTuple):
    """`code` has each repository's checkout by the root of its files' keys. `home` is that of the vault's folder."""

    key: str
    name: str
    home: Checkout
    code: dict[str, Checkout]
    text: bool

    @property
    def main(self) -> Checkout:
        """The one that tasks name files of."""
        return self.code[""]


def node_ref(vault: str, node_id: str) -> Ref:
    return Ref(node_id.partition(":")[0].capitalize(), short_hash(vault, node_id))


def _sendable(value: Any) -> Any:
    """FalkorDB ends a text at a NUL."""
    if isinstance(value, str):
        return value.replace("\0", "\ufffd")
    return list(map(_sendable, value)) if isinstance(value, list) else value


class LocalGraph:
    def __init__(self, store: Store, identity: Identity) -> None:
        self.identity = identity
        self.kinds = [kind for kind in KINDS if identity.text or kind not in TEXT_KINDS]
        self.work = TeamWorkTables(store, identity.main.prefix)
        self._pages = GraphPages(store)
        self._files = FileTable(store)
        self._prefixes = tuple(f"{kind}:" for kind in self.kinds)

    def is_sent(self, node_id: str) -> bool:
        return node_id.startswith(self._prefixes)

    def ids(self, kind: str, after: str, limit: int) -> list[str]:
        return self._pages.ids(kind, after, limit) if kind in self.kinds else []

    def ref(self, node_id: str) -> Ref:
        if node_id.startswith("file:"):
            return Ref("File", short_hash(*self.locate(node_id)))
        return node_ref(self.identity.key, node_id)

    def tie(self, edge: Edge | Entry) -> Tie:
        return Tie(self.ref(edge.source), edge.type, self.ref(edge.target))

    def locate(self, file_id: str) -> tuple[str, str]:
        """A file's repository, and its path from the top of that."""
        key = key_of(file_id)
        # A repository that is no longer named keeps its files to itself until they are gone.
        checkout = self.identity.code.get(root_of(key)) or Checkout(self.identity.key + root_of(key), "")
        return checkout.repository, checkout.prefix + path_of(key)

    def nodes(self, ids: Collection[str]) -> dict[str, Properties]:
        """Of those that exist."""
        nodes = {node.id: self._properties(node) for node in self._pages.nodes(ids).values()}
        for work in self.work.works([each for each in nodes if each.startswith(WORK_KINDS)]):
            if not work.finished:
                nodes[work.id] |= {"unfinished": True, "unit": work.unit, "parent": work.parent, "plan": work.plan}
                nodes[work.id] |= {"needs": work.needs or None, "claims": list(work.claims) or None}
        return {
            node_id: {name: _sendable(value) for name, value in properties.items() if value not in (None, "")}
            for node_id, properties in nodes.items()
        }

    def _properties(self, node: Node) -> Properties:
        key = self.ref(node.id).key
        if node.id.startswith("file:"):
            # Nothing here may differ between those who share the file.
            repository, path = self.locate(node.id)
            return {"key": key, "id": f"file:{path}", "repository": repository, "path": path, "title": path}
        has_text = self.identity.text and node.type == "note" and node.path
        return {
            "key": key,
            "id": node.id,
            "vault": self.identity.key,
            "title": node.title,
            "status": node.status,
            "status_word": node.status_word,
            "path": node.path,
            "line": node.line,
            "text": self._files.text(node.path or "") if has_text else None,
        }

    def edges_from(self, sources: Collection[str]) -> dict[Tie, list[Any]]:
        return self._ties(self._pages.edges_from(sources))

    def edges(self, entries: Collection[Entry]) -> dict[Tie, list[Any]]:
        """Of those that exist."""
        return self._ties(self._pages.edges(entries))

    def _ties(self, edges: Iterable[Edge]) -> dict[Tie, list[Any]]:
        """Each with its confidence, path and line. FalkorDB gives back only 15 digits of a number."""
        return {
            self.tie(edge): [round(edge.confidence, 6), _sendable(edge.path), edge.line]
            for edge in edges
            if self.is_sent(edge.target)
        }

    def count_edges_from(self, sources: Collection[str]) -> int:
        return self._pages.count_edges_from(sources, self.kinds)
