"""Finding code by name, words and meaning, and adding to hits what lies around them in the graph."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from crosswire.code.keys import SYMBOL_TYPES, file_id, key_of, path_of, symbol_name
from crosswire.code.reading import read_bytes
from crosswire.engine.engine import Engine
from crosswire.engine.tiers.code import CodeTier
from crosswire.engine.tiers.code_vectors import CodeVectorsTier
from crosswire.engine.tiers.code_words import CodeWordsTier
from crosswire.engine.tiers.lexical import LexicalTier
from crosswire.engine.tiers.references import ReferenceTier
from crosswire.engine.tiers.text import TextTier
from crosswire.errors import UnavailableError
from crosswire.graph.code_lookup import CodeView
from crosswire.graph.view import type_of
from crosswire.notes.text import decode
from crosswire.protocol.base import Edge, Relation
from crosswire.protocol.search import Hit, Related, SearchParams, SearchReply
from crosswire.search.query import Query, parse_query
from crosswire.search.snippets import Highlighter
from crosswire.store.code_search import CodeDocument, CodeSearchTables

CANDIDATES = 200
FILES_EMBEDDED_FOR_A_QUERY = 50
# The share of meaning in a hit's score, for one word and for several.
MEANING_SHARE = (0.25, 0.55)
# What a hit's score is multiplied by for being a test, for being no definition, and for each scope around it.
OF_A_TEST, OF_A_CHUNK, OF_A_MEMBER = 0.8, 0.8, 0.95
# Hits that have the very name asked for score above this, and all others below.
NAMED = 0.9
RELATED_PER_HIT = 20
_TEST = re.compile(r"(?:^|/)(?:tests?|__tests__|spec)/|(?:^|/)test_|[._](?:test|spec)\.|Tests?\.\w+$")


async def search_code(engine: Engine, params: SearchParams) -> SearchReply:
    await engine.tiers.get(CodeTier).required()
    query = parse_query(params.query)
    tables = (await engine.tiers.finish(CodeWordsTier)).tables
    reply = SearchReply("code", [])
    count = max(CANDIDATES, params.top_k) * (10 if query.filters or query.excluded or query.required else 1)
    lists: dict[str, dict[int, float]] = {}
    if params.strategy in ("hybrid", "semantic") and query.text.strip():
        try:
            lists["semantic"] = await _by_meaning(engine, query, count, reply.warnings)
        except UnavailableError as error:
            if params.strategy == "semantic":
                raise
            reply.warnings.append(str(error))
    view = engine.tiers.get(CodeTier).view()
    if params.strategy in ("hybrid", "lexical") and query.terms:
        forms = dict.fromkeys(pattern.expression for term in query.terms for pattern in term.forms)
        lists["lexical"] = tables.best(" OR ".join(forms), count)
    share = MEANING_SHARE[len(query.text.split()) > 1]
    lists = {name: scores for name, scores in lists.items() if scores}
    reply.weights = {name: 1 if len(lists) == 1 else share if name == "semantic" else 1 - share for name in lists}
    named = [] if params.strategy == "semantic" else _named(view, tables, query.text.strip())
    documents = tables.documents({*named}.union(*lists.values()))
    scores = _fused(lists, reply.weights, documents)
    scores |= {each: NAMED + (1 - NAMED) * scores.get(each, 0) / NAMED for each in named}
    ranks = {name: {each: rank for rank, each in enumerate(found, 1)} for name, found in lists.items()}
    best = sorted(_allowed(tables, query, documents), key=lambda each: (-round(scores[each], 4), documents[each].node))
    maker = _HitMaker(engine, view, query)
    for each in best[: params.top_k]:
        ranked = {name: found[each] for name, found in ranks.items() if each in found}
        reply.hits.append(maker.hit(documents[each], round(scores[each], 4), ranked))
    return reply


async def _by_meaning(engine: Engine, query: Query, count: int, warnings: list[str]) -> dict[int, float]:
    tier = engine.tiers.get(CodeVectorsTier)
    if not (model := tier.model()):
        if tier.status().state == "off" and not engine.tiers.get(CodeTier).tables.count_sources():
            return {}
        raise UnavailableError("No model has read the code, so it is searched by words alone.")
    if model.kind == "static" or tier.pending() <= FILES_EMBEDDED_FOR_A_QUERY:
        await tier.embed(model)
    if pending := tier.pending():
        warnings.append(f"{pending:,} files are not yet searchable by meaning. `crosswire reindex` finishes them.")
    embedder = await model.embedder()
    closeness = (await tier.index(model)).closeness(embedder.query(query.text), embedder.baseline, 1)
    found = [each for key in closeness.best(count) for each in closeness.of_passages(key).items() if each[1] > 0]
    return dict(sorted(found, key=lambda each: -each[1])[:count])


def _named(view: CodeView, tables: CodeSearchTables, text: str) -> list[int]:
    files = [file_id(key) for key in view.tables.named(text.rpartition("/")[2]) if f"/{key}".endswith(f"/{text}")]
    return tables.of_nodes((key_of(node), node) for node in [*view.symbols(text), *files][:CANDIDATES])


def _fused(
    lists: dict[str, dict[int, float]], weights: dict[str, float], documents: dict[int, CodeDocument]
) -> dict[int, float]:
    scores = dict.fromkeys(documents, 0.0)
    for name, found in lists.items():
        # A list that was not cut short says nothing of where the bottom is.
        low, high = min(found.values()) if len(found) >= CANDIDATES else 0, max(found.values())
        for each in found.keys() & scores.keys():
            scores[each] += weights[name] * ((found[each] - low) / (high - low) if high > low else 1)
    for each, document in documents.items():
        is_chunk, is_test = type_of(document.node) == "chunk", _TEST.search(document.key)
        scores[each] *= OF_A_MEMBER ** symbol_name(document.node).count(".") if "#" in document.node else 1
        scores[each] *= NAMED * (OF_A_CHUNK if is_chunk else 1) * (OF_A_TEST if is_test else 1)
    return scores


def _allowed(tables: CodeSearchTables, query: Query, documents: dict[int, CodeDocument]) -> set[int]:
    allowed = set(documents)
    for pattern in query.required:
        allowed &= tables.matching(pattern.expression)
    for pattern in query.excluded:
        allowed -= tables.matching(pattern.expression)
    for field, value, negated in query.filters:

        def fits(document: CodeDocument, field: str = field, value: str = value.casefold()) -> bool:
            return (
                value in document.key.casefold()
                if field == "path"
                else field == "type" and value == type_of(document.node)
            )

        allowed = {each for each in allowed if fits(documents[each]) != negated}
    return allowed


class _HitMaker:
    def __init__(self, engine: Engine, view: CodeView, query: Query) -> None:
        self._code = engine.tiers.get(CodeTier)
        self._view = view
        self._highlighter = Highlighter(query.terms, engine.tiers.get(LexicalTier).lexicon.stem)
        self._lines = cache(self._read)

    def _read(self, key: str) -> list[str]:
        with suppress(OSError):
            return decode(read_bytes(str(self._code.location(key)))[0]).split("\n")
        return []

    def hit(self, document: CodeDocument, score: float, ranks: dict[str, int]) -> Hit:
        node, kind = document.node, type_of(document.node)
        last = len(self._lines(document.key)) if kind == "file" else document.end_line
        text = "\n".join(self._lines(document.key)[document.line - 1 : last])
        snippet = self._highlighter.snippet(text, markdown=False)
        return Hit(
            id=node,
            path=path_of(document.key),
            line=document.line + (snippet.line if kind == "chunk" else 0),
            title=symbol_name(node) if kind in SYMBOL_TYPES else self._view.node(file_id(document.key)).title,
            snippet=snippet.text,
            matches=snippet.matches,
            score=score,
            origin="repository",
            ranks=ranks,
        )


async def add_related(engine: Engine, hits: Sequence[Hit], relations: Sequence[Relation]) -> None:
    """A hit stands also for its note and, where it has no such edges itself, for its file or for what it holds."""
    for tier in (TextTier, ReferenceTier):
        await engine.tiers.finish(tier)
    view = engine.tiers.get(CodeTier).view()

    def around(nodes: Sequence[str], relation: Relation) -> list[tuple[Edge, str]]:
        outgoing = [(edge, edge.target) for each in nodes for edge in view.edges.outgoing(each, relation)]
        incoming = [(edge, edge.source) for each in nodes for edge in view.edges.incoming(each, relation)]
        return sorted(outgoing + incoming, key=lambda each: -each[0].confidence)

    for hit in hits:
        found: dict[str, Edge] = {}
        for relation in dict.fromkeys(relations):
            if hit.origin == "vault":
                ties = around(list(dict.fromkeys([hit.id, f"note:{hit.path}"])), relation)
            elif relation in ("IMPORTS", "MODIFIES"):
                ties = around([file_id(key_of(hit.id))], relation)
            else:
                ties = around([hit.id], relation) or around(view.members(hit.id), relation)
            for edge, other in ties[:RELATED_PER_HIT]:
                found.setdefault(other, edge)
        hit.related = [Related(edge, view.node(other)) for other, edge in found.items() if other != hit.id]
