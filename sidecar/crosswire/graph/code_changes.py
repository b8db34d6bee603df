"""Bringing the graph in line with source files that changed. Every call belongs within the caller's transaction."""

from collections import defaultdict
from collections.abc import Collection

import msgspec

from crosswire.code.facts import Facts, changed_names, symbols_of
from crosswire.code.keys import name_of, stem_of
from crosswire.code.language import family_of
from crosswire.code.link import links_of, structure_of
from crosswire.code.outline import PRESENCE
from crosswire.code.project import PASSES_ON, Project, space_topic
from crosswire.code.reading import Reading
from crosswire.store.code import CODE_FILES, CODE_NAMES, MANIFEST, SOURCE, CodeTables
from crosswire.store.database import Store
from crosswire.store.graph import GraphTables
from crosswire.store.queue import announce

# The owners of a file's own rows in the graph, and of its edges to other code, start like this.
STRUCTURE, LINKS = "code:", "links:"
# Linking a file takes as long as reading this many records of what others rest on.
NEEDS_PER_LINKING = 100


class CodeChanges:
    """First take in every changed file, then `link_next` until none is left."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._tables = CodeTables(store)
        self._graph = GraphTables(store)
        # On a first build no edge rests on anything yet, and after a manifest has changed, all are made anew.
        self._all_unlinked = not self._tables.is_linked()
        self._needs_worth_reading = NEEDS_PER_LINKING * self._tables.count_sources()

    def remove(self, key: str) -> None:
        self._replace(key, None, "")
        self._tables.remove_file(key)
        self._came_or_went(key)

    def put(self, reading: Reading, repository_id: str) -> None:
        key, tables = reading.key, self._tables
        if not tables.exists(key):
            self._came_or_went(key)
        if reading.digest != tables.digest(key):
            self._replace(key, reading.data, repository_id)
        tables.put_file(key, reading.stamp, reading.digest)

    def unlink_all(self) -> None:
        self._tables.unlink_all()
        self._all_unlinked = True

    def _came_or_went(self, key: str) -> None:
        announce(self._store, CODE_NAMES, [name_of(key)])
        self._invalidate(stem_of(key), None)

    def _replace(self, key: str, data: bytes | None, repository_id: str) -> None:
        tables = self._tables
        if not family_of(key):
            if data != tables.data(key):
                tables.put_data(key, MANIFEST, data)
                if not self._all_unlinked:
                    self.unlink_all()
            return
        old, new = tables.facts(key), None if data is None else msgspec.msgpack.decode(data, type=Facts)
        if not old and not new:
            return
        tables.put_data(key, SOURCE, data, bool(new and new.reexports))
        owner = STRUCTURE + key
        nodes, edges = structure_of(key, new, repository_id) if new else ([], [])
        self._graph.replace_nodes([owner], ((owner, node) for node in nodes))
        self._graph.replace_edges([owner], ((owner, edge) for edge in edges))
        self._replace_offers(key, old, new)
        self._invalidate(stem_of(key), changed_names(old, new) if old and new else None)
        tables.unlink([key])
        announce(self._store, CODE_FILES, [key])
        announce(self._store, CODE_NAMES, {name for *_, name in _symbols(old) ^ _symbols(new)})

    def _replace_offers(self, key: str, old: Facts | None, new: Facts | None) -> None:
        family = family_of(key) or ""
        before, after = (
            {(space_topic(family, space), name, scope) for space, name, scope in (facts.offers if facts else ())}
            for facts in (old, new)
        )
        self._tables.change_offers(key, before - after, after - before)
        changed: defaultdict[str, set[str]] = defaultdict(set)
        for topic, name, _ in () if self._all_unlinked else before ^ after:
            if not self._is_crowded(key, topic, name):
                changed[topic].add(name)
        for topic, names in changed.items():
            self._invalidate(topic, names)

    def _is_crowded(self, key: str, topic: str, name: str) -> bool:
        """Of a presence, files ask only whether there is none, one or more. Only a partial class asks for all."""
        if name != PRESENCE or " " in topic:
            return False
        return len([holder for holder, _ in self._tables.holders(topic, name, 4) if holder != key]) >= 2

    def _invalidate(self, first_topic: str, first_names: Collection[str] | None) -> None:
        """Have all files linked anew that looked up one of these names in a topic; for None, that looked at all."""
        if self._all_unlinked or (first_names is not None and not first_names):
            return
        pending = [(first_topic, first_names)]
        seen = set()
        for topic, names in pending:
            if self._needs_worth_reading < 0:
                self.unlink_all()
                return
            for key, needed in self._tables.needing(topic):
                self._needs_worth_reading -= 1
                is_hit = names is None or any(name in names for name in needed)
                if is_hit:
                    self._tables.unlink([key])
                # A hit in a space may change which file it is that gets passed on.
                passed = None if is_hit and "//" in topic else names
                if PASSES_ON in needed and (key, passed is None) not in seen:
                    seen.add((key, passed is None))
                    pending.append((stem_of(key), passed))

    def link_next(self, project: Project) -> bool:
        """Whether there was a file to link."""
        if (key := self._tables.next_unlinked()) is None:
            return False
        owner = LINKS + key
        edges, needs = links_of(project, key)
        self._graph.replace_edges([owner], ((owner, edge) for edge in edges))
        self._tables.replace_needs(key, needs)
        self._tables.mark_linked(key)
        return True


def _symbols(facts: Facts | None) -> set[tuple[str, str, str]]:
    return {(dotted, scope.kind, scope.name) for dotted, scope in symbols_of(facts).items()} if facts else set()
