from __future__ import annotations

import heapq
from collections.abc import Collection
from itertools import islice
from pathlib import PurePosixPath

from crosswire.engine.engine import Engine
from crosswire.engine.meaning import Choice, choose_vectors
from crosswire.engine.tiers.lexical import LexicalTier
from crosswire.engine.tiers.references import ReferenceTier
from crosswire.engine.tiers.text import TextTier
from crosswire.errors import UnavailableError, UnknownEntityError
from crosswire.graph.lookup import find_entity, meanings
from crosswire.graph.view import WORK_TYPES
from crosswire.protocol.search import Hit, Route, SearchParams, SearchReply
from crosswire.search.documents import name_key
from crosswire.search.filters import Sieve
from crosswire.search.graph_answers import Answer, answer
from crosswire.search.hits import CODE_TYPES, HitMaker
from crosswire.search.mentions import pointed_to
from crosswire.search.query import Filter, Query, Term, parse_query
from crosswire.search.ranking import Ranking, expand, rank
from crosswire.search.routing import Relational, looks_like_id, questions_in
from crosswire.search.spelling import Guesser
from crosswire.search.verbatim import NOTES_READ_FOR_SYMBOLS, reordered, symbols_in
from crosswire.search.words import fold, words
from crosswire.store.facets import Facets
from crosswire.store.fulltext import Pattern

HITS_EXPANDED_FROM = 3
# What a note gains from being pointed to by one of the first hits, for a few keywords and for a sentence.
GRAPH_GAIN = (0.2, 0.8)
# In the findings tier's graph, and so known at once.
RELATIONS_OF_WORK = frozenset({"DEPENDS_ON", "MODIFIES", "CONTAINS", "SUPERSEDES"})


async def search(engine: Engine, params: SearchParams) -> SearchReply:
    if params.type == "code":
        from crosswire.engine.code_search import search_code

        reply = await search_code(engine, params)
    else:
        reply = await _search_notes(engine, params)
    reply.hits = [hit for hit in reply.hits if hit.score >= params.threshold]
    if params.with_:
        from crosswire.engine.code_search import add_related

        await add_related(engine, reply.hits, params.with_)
    return reply


async def _search_notes(engine: Engine, params: SearchParams) -> SearchReply:
    query = await _read_query(engine, params.query)
    route: Route = "conceptual" if query.is_sentence else "default"
    exact: list[Hit] = []
    if params.strategy in ("hybrid", "graph"):
        if reply := await _ask_graph(engine, query, params):
            return reply
        if looks_like_id(query.text) or params.strategy == "graph":
            exact = await _named(engine, query, params)
            route = "exact" if exact else route
            if exact and params.strategy == "graph":
                return SearchReply(route, exact, {"graph": 1.0})
    reply = await _retrieve(engine, query, params, route)
    if params.strategy in ("hybrid", "graph"):
        reply.warnings += _unknown_subject(engine, query, params)
    taken = {hit.path for hit in exact}
    reply.hits = [*exact, *(hit for hit in reply.hits if params.expand or hit.path not in taken)][: params.top_k]
    return reply


async def _read_query(engine: Engine, typed: str) -> Query:
    query = parse_query(typed)
    if any(isinstance(each, Filter) and each.field == "tag" for each in (*query.filters, *query.doubts.values())):
        await engine.tiers.finish(TextTier)
    if not query.doubts:
        return query
    await engine.tiers.finish(LexicalTier)
    return parse_query(typed, _sieve(engine).settle(query))


async def _ask_graph(engine: Engine, query: Query, params: SearchParams) -> SearchReply | None:
    for question in questions_in(query.text):
        is_relational = isinstance(question, Relational)
        if isinstance(question, Relational) and not RELATIONS_OF_WORK.issuperset(question.relations):
            for tier in (TextTier, ReferenceTier):
                await engine.tiers.attempt(tier)
        if (answers := answer(engine.graph(), question)) is not None:
            # A note may well be called “Open tasks”.
            named = [Answer(each, "") for each in meanings(engine.graph(), query.text, ("note", *WORK_TYPES))]
            hits = await _hits_of(engine, [*named, *answers], query, params)
            return SearchReply("relational" if is_relational else "status", hits, {"graph": 1.0})
    return None


def _unknown_subject(engine: Engine, query: Query, params: SearchParams) -> list[str]:
    """A question about a name that nothing has was searched for as text, which is easy to take for its answer."""
    for question in questions_in(query.text):
        if looks_like_id(question.subject) or (question.subject and params.strategy == "graph"):
            try:
                find_entity(engine.graph(), question.subject)
            except UnknownEntityError as error:
                return [f"These hits are for the words alone. {error}"]
    return []


async def _named(engine: Engine, query: Query, params: SearchParams) -> list[Hit]:
    """What the query is the id or path of. The graph strategy adds its neighbours."""
    graph, edges = engine.graph(), engine.tables.graph
    ids = meanings(graph, query.text) if query.text else []
    if params.strategy != "graph":
        answers = [Answer(each, "") for each in ids if graph.node(each).type not in CODE_TYPES]
        return await _hits_of(engine, answers, query, params)
    answers = [Answer(each, "") for each in ids]
    for each in ids:
        answers += (Answer(edge.target, f"{each} {edge.type}") for edge in edges.outgoing(each))
        answers += (Answer(edge.source, f"{edge.type} {each}", edge) for edge in edges.incoming(each))
    return await _hits_of(engine, answers, query, params)


async def _hits_of(engine: Engine, answers: list[Answer], query: Query, params: SearchParams) -> list[Hit]:
    if query.filters or query.excluded:
        await engine.tiers.finish(LexicalTier)
    graph, allowed = engine.graph(), _sieve(engine).allowed(Query(filters=query.filters, excluded=query.excluded))
    chosen: dict[str, Answer] = {}
    for each in answers:
        node = graph.node(each.id)
        if node.path and (allowed is None or node.path in allowed):
            chosen.setdefault(node.id if params.expand or node.type in CODE_TYPES else node.path, each)
        if len(chosen) == params.top_k:
            break
    text = engine.tiers.get(TextTier)
    await text.catch_up_on([graph.node(each.id).path or "" for each in chosen.values()])
    maker = HitMaker(engine.graph(), engine.tiers.get(LexicalTier).lexicon, text.passages, [], None)
    hits = [hit for each in chosen.values() if (hit := maker.of_answer(each))]
    for position, hit in enumerate(hits, 1):
        hit.ranks = {"graph": position}
    return hits


def _sieve(engine: Engine) -> Sieve:
    return Sieve(engine.graph(), engine.tiers.get(LexicalTier).lexicon, Facets(engine.store))


async def _retrieve(engine: Engine, query: Query, params: SearchParams, route: Route) -> SearchReply:
    lexical, text = await engine.tiers.finish(LexicalTier), engine.tiers.get(TextTier)
    only_meaning = params.strategy == "semantic"
    choice = Choice(None, [])
    if query.terms and (only_meaning or (params.strategy == "hybrid" and route != "exact")):
        choice = await choose_vectors(engine, wait=only_meaning, partial=only_meaning)
        if only_meaning and not choice.meaning:
            raise UnavailableError(" ".join(choice.warnings) or "Search by meaning needs a model, and both are off.")
    allowed, guesser = _sieve(engine).allowed(query), Guesser(lexical.lexicon, Facets(engine.store))
    if not only_meaning:
        guesser.amend(query)
    symbols = symbols_in(query)
    count = max(params.top_k, NOTES_READ_FOR_SYMBOLS if symbols else 0)
    ranking = rank(
        query, lexical.lexicon, choice.meaning, count, allowed, by_words=not only_meaning, absent=guesser.absent
    )
    if not only_meaning:
        ranking.scores = _as_typed(engine, ranking.scores, query, symbols, allowed, count)
    marked = [*ranking.matches.terms, *(Term({Pattern((each,)): 1.0}) for each in symbols)]

    def maker() -> HitMaker:
        return HitMaker(engine.graph(), lexical.lexicon, text.passages, marked, ranking.closeness)

    async def with_passages(count: int) -> list[str]:
        """The first notes. One may be deleted while its passages are being read."""
        paths = list(islice(ranking.scores, count))
        await text.catch_up_on(paths)
        return [path for path in paths if text.passages.has_note(path)]

    if params.strategy in ("hybrid", "graph") and query.terms:
        parents = await with_passages(HITS_EXPANDED_FROM)
        best_passage, graph = maker().best_passage, engine.graph()
        targets = {path: pointed_to(best_passage(path), graph, lexical.lexicon) for path in parents}
        targets = {path: [p for p in found if allowed is None or p in allowed] for path, found in targets.items()}
        expand(ranking, targets, GRAPH_GAIN[query.is_sentence or params.strategy == "graph"])
    paths = await with_passages(params.top_k)
    hits = _hits(maker(), ranking, paths, params)
    corrections = {typed: _as_written(hits, stem, lexical) for typed, stem in guesser.corrections.items()}
    return SearchReply(route, hits, ranking.weights, corrections, choice.warnings)


def _as_typed(
    engine: Engine,
    scores: dict[str, float],
    query: Query,
    symbols: list[str],
    allowed: Collection[str] | None,
    count: int,
) -> dict[str, float]:
    """First the notes that are called what was typed. Filters alone list their notes, a small letter its names."""
    lexicon = engine.tiers.get(LexicalTier).lexicon
    index, name = lexicon.index, name_key(query.text)
    if not (name or symbols):
        return dict.fromkeys(heapq.nsmallest(count, allowed or ()), 1.0)
    if not name:
        having = Facets(engine.store).containing(fold(query.text.strip()), count)
        scores = {path: 1.0 for path in having if allowed is None or path in allowed}
    scores = reordered(scores, query, lexicon, engine.tables.files)
    if len(query.text) == 1 and name.isascii() and name == query.text:
        named = index.named_from(name, count)
    else:
        named = [] if query.is_pasted else [path for _, path in index.named([name])]
    titles = index.titles(path for path in named if allowed is None or path in allowed)
    named = [path for path, title in titles.items() if all(each in fold(f"{path} {title}") for each in symbols)]
    named.sort(key=lambda path: (name_key(PurePosixPath(path).stem) != name, -scores.get(path, 0), path))
    first = dict.fromkeys(named, 1.0)
    return first | {path: score for path, score in scores.items() if path not in first}


def _hits(maker: HitMaker, ranking: Ranking, paths: list[str], params: SearchParams) -> list[Hit]:
    hits: list[Hit] = []
    for path in paths:
        score = ranking.scores[path]
        for hit in (
            islice(maker.all_hits(path, score), params.top_k) if params.expand else [maker.best_hit(path, score)]
        ):
            hit.ranks, hit.reason = ranking.ranks_of(path), ranking.reasons.get(path, "")
            hits.append(hit)
    return sorted(hits, key=lambda hit: -hit.score)[: params.top_k]


def _as_written(hits: list[Hit], stem: str, lexical: LexicalTier) -> str:
    seen = [word for hit in hits for word in words(f"{hit.snippet} {hit.title}")]
    return next((word for word, its in zip(seen, lexical.lexicon.stem(seen), strict=True) if its == stem), stem)
