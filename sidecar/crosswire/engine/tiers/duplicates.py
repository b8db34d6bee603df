"""Pairs of alike work: their `SIMILAR_TO` edges, the verdicts on them, and `duplicate_work`.

This needs no model, so `health` waits for it and never shows a pair that an edit has outdated.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from crosswire.engine.indexer import ENTITIES, NOTES, RECORDS
from crosswire.engine.tier import Tier
from crosswire.engine.tiers.lexical import LexicalTier
from crosswire.graph.view import WORK_TYPES, GraphView, type_of
from crosswire.protocol.base import Edge
from crosswire.protocol.graph import GRAPH_CHANGED, GraphChanged
from crosswire.protocol.index import TierStatus
from crosswire.protocol.similarity import EDGE_FROM, SIMILAR_CHANGED, WARNING_FROM, SimilarChanged
from crosswire.store.queue import Queue, announce
from crosswire.store.similarity import REWORDED, UNJUDGED, SimilarityTables
from crosswire.store.vectors import VectorTable
from crosswire.vault.records import DATA_FOLDER, Verdict, parse_record

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine
    from crosswire.search.likeness import Judge

KEYS_PER_SLICE = 200
ITEMS_PER_SLICE = 2
BASELINE = "baseline of the gists' model"


class DuplicatesTier(Tier):
    name = "duplicates"
    holds_health = True
    holds_export = True

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        store, files = engine.store, engine.tables.files
        self.tables = SimilarityTables(store)
        verdict_folder = f"{DATA_FOLDER}/{Verdict.folder}"
        self._sources = {
            Queue(store, "duplicates: records", RECORDS, lambda: files.stamps(verdict_folder)): self._read_verdicts,
            Queue(store, "duplicates: notes", NOTES, list): self._notes_changed,
            Queue(store, "duplicates: entities", ENTITIES, list): self._entities_changed,
        }
        self._unjudged = Queue(store, self.name, UNJUDGED, list)

    async def catch_up(self) -> None:
        engine = self.engine
        self._unjudged.peek(0)
        while self._take_in_slice() or self._judge_slice():
            await engine.pause()

    def _take_in_slice(self) -> bool:
        for queue, take_in in self._sources.items():
            if entries := queue.peek(KEYS_PER_SLICE):
                with self.engine.store.transaction():
                    take_in([entry.key for entry in entries])
                    queue.done(entries)
                return True
        return False

    def _read_verdicts(self, paths: list[str]) -> None:
        for path in paths:
            content = self.engine.tables.files.content(path)
            record = parse_record(path, content) if content is not None else None
            is_verdict = isinstance(record, Verdict) and record.pair[0] != record.pair[1]
            row = (min(record.pair), max(record.pair), record.duplicate) if isinstance(record, Verdict) else None
            self._unjudged.add(self.tables.put_verdict(path, row if is_verdict else None))

    def _notes_changed(self, paths: list[str]) -> None:
        self._entities_changed([each for path in paths for each in self.engine.tables.entities.work_in(path)])

    def _entities_changed(self, ids: list[str]) -> None:
        graph = self.engine.graph()
        work = {each for each in ids if type_of(each) in WORK_TYPES}
        work.update(child for each in ids if type_of(each) == "plan" for child in graph.children(each))
        known = self.tables.whole_keys(work).keys()
        announce(self.engine.store, REWORDED, work - known)
        self._unjudged.add({*known, *self.tables.listing(known), *filter(self.tables.verdicts, ids)})

    def _judge_slice(self) -> bool:
        if not (entries := self._unjudged.peek(ITEMS_PER_SLICE)):
            return False
        from crosswire.conflicts.duplicate_work import review

        engine, graph, items = self.engine, self.engine.graph(), [entry.key for entry in entries]
        judge = self.judge(graph)
        pairs = {each[:2]: each for item in items for each in judge.pairs_of(item)}
        verdicts = {pair: is_duplicate for item in items for pair, is_duplicate in self.tables.verdicts(item).items()}
        scores = {pair: each.score for pair, each in pairs.items()}
        scores |= {pair: float(is_duplicate) for pair, is_duplicate in verdicts.items() if all(map(graph.find, pair))}
        before = {each[:2]: each for item in items for each in self.tables.pairs_of(item)}
        with engine.store.transaction():
            announce(
                engine.store, REWORDED, [each for each in self.tables.whole_keys(items) if not judge.is_current(each)]
            )
            self.tables.replace_pairs(items, pairs.values())
            rewired = self._rewire(graph, items, scores)
            likely = {pair: pair in verdicts for pair, score in scores.items() if score >= WARNING_FROM}
            engine.report(review(graph, items, likely, lambda each: judge.item(each).gist.summary))
            self._unjudged.done(entries)
        if rewired:
            engine.emit(GRAPH_CHANGED, GraphChanged())
        if rewired or verdicts or before != pairs:
            self._tell_of(graph, {each for pair in (*before, *scores) for each in pair} | {*items})
        return True

    def judge(self, graph: GraphView) -> Judge:
        from crosswire.search.likeness import Judge

        store, stem = self.engine.store, self.engine.tiers.get(LexicalTier).stemmer
        return Judge(graph, self.tables, VectorTable(store, "contextual"), store.recall(BASELINE) or 0.0, stem)

    def _rewire(self, graph: GraphView, items: Collection[str], scores: dict[tuple[str, str], float]) -> bool:
        table = graph.tables.graph
        old = {e for item in items for e in (*table.outgoing(item, "SIMILAR_TO"), *table.incoming(item, "SIMILAR_TO"))}
        new = {
            Edge(first, "SIMILAR_TO", second, score, graph.entity(first).path, graph.entity(first).line)
            for (first, second), score in scores.items()
            if score >= EDGE_FROM
        }
        table.replace_edges([_owner(edge) for edge in old - new], ((_owner(edge), edge) for edge in new - old))
        return old != new

    def _tell_of(self, graph: GraphView, items: Iterable[str]) -> None:
        paths = {entity.path for entity in map(graph.find, items) if entity}
        self.engine.emit(SIMILAR_CHANGED, SimilarChanged(sorted(paths)))

    def status(self) -> TierStatus:
        pending = len(self._unjudged) + sum(map(len, self._sources))
        return TierStatus(self.name, "working" if pending else "ready")


def _owner(edge: Edge) -> str:
    return f"likeness of {edge.source} and {edge.target}"


TIER = DuplicatesTier
