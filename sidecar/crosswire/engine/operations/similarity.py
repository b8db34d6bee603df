from operator import itemgetter
from pathlib import Path

from msgspec.structs import asdict, replace

from crosswire.engine.engine import Engine
from crosswire.engine.meaning import choose_vectors
from crosswire.engine.tiers.duplicates import DuplicatesTier
from crosswire.engine.tiers.lexical import LexicalTier
from crosswire.engine.tiers.similarity import ITEMS_WORTH_PROCESSES, SimilarityTier
from crosswire.engine.tiers.text import TextTier
from crosswire.errors import InvalidRequestError, UnknownEntityError
from crosswire.graph.lookup import find_entity, meanings
from crosswire.graph.view import WORK_TYPES, GraphView, type_of
from crosswire.notes.note import Note
from crosswire.notes.passages import EMBEDDED_DATA, title_of
from crosswire.protocol.similarity import (
    REVIEW_FROM,
    DuplicatesParams,
    Judgement,
    Pair,
    PairList,
    ResolveParams,
    ScoreParts,
    SimilarHit,
    SimilarParams,
    SimilarReply,
    VerdictParams,
    VerdictReply,
)
from crosswire.search.gists import describing_note
from crosswire.search.hits import HitMaker, node_of_note
from crosswire.search.resemblance import Source, below_review, resemblances
from crosswire.search.routing import looks_like_id
from crosswire.store.similarity import Likeness
from crosswire.vault.records import Verdict, delete_record, write_record

COMPARABLE_TYPES = (*sorted(WORK_TYPES), "note", "decision", "context", "memory")
JUDGEMENTS: dict[bool | None, Judgement | None] = {True: "confirmed", False: "rejected", None: None}
UNSCORED = ScoreParts(0, 0, None, 0)
LONGEST_TITLE = 200


async def similar(engine: Engine, params: SimilarParams) -> SimilarReply:
    if (params.path is None) == (params.text is None):
        raise InvalidRequestError("Give either `path` or `text`.")
    if params.path and (full := Path(params.path)).is_relative_to(engine.vault):
        params = replace(params, path=full.relative_to(engine.vault).as_posix())
    source_id = _source_id(engine.graph(), params)
    lexical, text = await engine.tiers.finish(LexicalTier), engine.tiers.get(TextTier)
    if not engine.is_sidecar:
        await engine.tiers.finish(TextTier)
    tables = (await _judged(engine, wait=not engine.is_sidecar and type_of(source_id or "") in WORK_TYPES)).tables
    meaning, warnings = await choose_vectors(engine, wait=not engine.is_sidecar)

    graph = engine.graph()
    source = _source(graph, source_id, params)
    judged = {_partner(each, source_id): each for each in tables.pairs_of(source_id)} if source_id else {}
    partners = {describing_note(graph.entity(each)): each for each in reversed(judged) if graph.find(each)}
    found = resemblances(source, graph, lexical.lexicon, meaning, params.top_k, set(partners))
    ranked = []
    for path, (score, parts) in sorted(found.by_path.items()):
        node_id = partners.get(path) or node_of_note(graph, path).id
        if likeness := judged.get(node_id) if path in partners else None:
            score, parts = likeness.score, likeness.parts
        elif type_of(node_id) in WORK_TYPES and type_of(source_id or "") in WORK_TYPES:
            score = below_review(score)
        if score > 0 and round(score, 4) >= params.threshold:
            ranked.append((score, path, node_id, parts))
    ranked = sorted(ranked, key=itemgetter(0), reverse=True)[: params.top_k]

    await text.catch_up_on([path for _, path, _, _ in ranked])
    maker = HitMaker(engine.graph(), lexical.lexicon, text.passages, found.matches.terms, found.closeness)
    verdicts = tables.verdicts(source_id) if source_id else {}
    hits = [
        SimilarHit(
            **asdict(replace(maker.hit(maker.best_passage(path), score), id=node_id)),
            parts=parts,
            verdict=JUDGEMENTS[verdicts.get(_ordered(source_id or "", node_id))],
        )
        for score, path, node_id, parts in ranked
        if text.passages.has_note(path)
    ]
    return SimilarReply(hits, source_id, warnings)


def _source_id(graph: GraphView, params: SimilarParams) -> str | None:
    """A text that is just an id or a path means that note."""
    if params.path and graph.find(f"note:{params.path}"):
        return node_of_note(graph, params.path).id
    if params.path:
        return find_entity(graph, params.path, COMPARABLE_TYPES)
    text = (params.text or "").strip()
    named = meanings(graph, text, COMPARABLE_TYPES) if looks_like_id(text) else []
    return named[0] if len(named) == 1 else None


def _source(graph: GraphView, source_id: str | None, params: SimilarParams) -> Source:
    if not source_id:
        text = (params.text or "").strip()
        return Source(text.partition("\n")[0][:LONGEST_TITLE], text)
    if not (entity := graph.find(source_id)):
        raise UnknownEntityError(f"{source_id} is gone.")
    path = params.path if params.path in entity.notes and params.path else describing_note(entity)
    note = Note(path, graph.tables.files.text(path) or "")
    return Source(title_of(note), EMBEDDED_DATA.sub("", note.body), path)


def _partner(pair: Likeness, item: str) -> str:
    return pair.second if pair.first == item else pair.first


def _ordered(first: str, second: str) -> tuple[str, str]:
    return min(first, second), max(first, second)


async def _judged(engine: Engine, *, wait: bool = True) -> DuplicatesTier:
    """Waits for a few changed items to be embedded, but never for a download or a whole vault."""
    duplicates = engine.tiers.get(DuplicatesTier)
    if wait or not engine.is_sidecar:
        await engine.tiers.finish(DuplicatesTier)
    if wait and engine.tiers.get(SimilarityTier).is_quick(ITEMS_WORTH_PROCESSES):
        await engine.tiers.attempt(SimilarityTier)
    return duplicates


async def resolve(engine: Engine, params: ResolveParams) -> PairList:
    tables = (await _judged(engine)).tables
    verdicts = tables.verdicts()
    pairs = [each for each in tables.pairs_from(params.threshold) if not each.settled and each[:2] not in verdicts]
    return _listed(engine, pairs, verdicts, params.limit, params.threshold)


async def duplicates(engine: Engine, params: DuplicatesParams) -> PairList:
    tables = (await _judged(engine)).tables
    verdicts, scored = tables.verdicts(), {each[:2]: each for each in tables.pairs_from(0)}
    pairs = [
        scored.get(pair) or Likeness(*pair, 0, UNSCORED, settled=True)
        for pair, is_duplicate in verdicts.items()
        if is_duplicate != params.rejected
    ]
    if not params.rejected:
        likely = (each for pair, each in scored.items() if pair not in verdicts and not each.settled)
        pairs += (each for each in likely if each.score >= params.threshold)
    return _listed(engine, pairs, verdicts, params.limit, params.threshold)


def _listed(
    engine: Engine, pairs: list[Likeness], verdicts: dict[tuple[str, str], bool], limit: int, threshold: float
) -> PairList:
    graph, status = engine.graph(), engine.tiers.status(SimilarityTier)
    pairs = [each for each in pairs if graph.find(each.first) and graph.find(each.second)]
    remedy = "it is still being indexed" if engine.is_sidecar else "run `crosswire reindex`"
    warnings = {
        "ready": [],
        "off": ["Finding duplicates needs the contextual model, which is off."],
        "unavailable": [status.detail],
    }.get(status.state, [f"Not all work has been compared yet; {remedy}."])
    if threshold < REVIEW_FROM:
        warnings.append(f"Pairs below {REVIEW_FROM} are not kept. `crosswire similar` ranks all notes for one item.")
    listed = [
        Pair(graph.node(first), graph.node(second), score, parts, JUDGEMENTS[verdicts.get((first, second))])
        for first, second, score, parts, _ in pairs[:limit]
    ]
    return PairList(listed, len(pairs) - len(listed), warnings)


async def verdict(engine: Engine, params: VerdictParams) -> VerdictReply:
    tables = (await engine.tiers.finish(DuplicatesTier)).tables
    pair = _ordered(params.first, params.second)
    # A verdict can outlast its items.
    if not (params.undo and pair in tables.verdicts(params.first)):
        graph = engine.graph()
        pair = _ordered(*(find_entity(graph, each, COMPARABLE_TYPES) for each in pair))
    if pair[0] == pair[1]:
        raise InvalidRequestError(f"Both name {pair[0]}. A verdict is about two different items.")
    record = Verdict(pair=pair, duplicate=params.duplicate)
    if params.undo:
        delete_record(engine.vault, record.path)
    else:
        write_record(engine.vault, record)
    await engine.refresh([record.path])
    await engine.tiers.finish(DuplicatesTier)
    return VerdictReply(*pair, None if params.undo else JUDGEMENTS[params.duplicate])
