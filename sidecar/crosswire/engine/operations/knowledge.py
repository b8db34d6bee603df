from collections.abc import Iterator

from crosswire.engine.engine import Engine
from crosswire.engine.operations.index import confined
from crosswire.engine.tiers.extractor import ExtractorTier
from crosswire.engine.tiers.knowledge import KnowledgeTier
from crosswire.engine.tiers.lexical import LexicalTier
from crosswire.errors import InvalidRequestError
from crosswire.graph.answers.answer import answer
from crosswire.graph.answers.evidence import stated
from crosswire.graph.answers.topics import Library
from crosswire.graph.concepts import concept_id, resolve
from crosswire.knowledge.choice import load_choice
from crosswire.knowledge.facts import BUILTIN
from crosswire.knowledge.names import key_of
from crosswire.protocol.base import NoParams
from crosswire.protocol.knowledge import (
    AskParams,
    AskReply,
    Concept,
    DropParams,
    DropReply,
    ExtractorStatus,
    FactsParams,
    FactsReply,
    KnowledgeStatusReply,
    PendingParams,
    PendingPassage,
    PendingReply,
    Statement,
)
from crosswire.search.words import words
from crosswire.store.fulltext import Pattern
from crosswire.store.knowledge import KnowledgeTables, Placed

NOTES_PER_SLICE = 10


async def ask(engine: Engine, params: AskParams) -> AskReply:
    await engine.tiers.finish(LexicalTier)
    tier = await engine.tiers.finish(KnowledgeTier)
    return answer(Library(tier.tables, lambda text: Pattern(tuple(words(text)))), params)


async def knowledge_status(engine: Engine, _: NoParams) -> KnowledgeStatusReply:
    choice = load_choice()
    tier = await engine.tiers.finish(KnowledgeTier)
    # The user's settings lie outside the vault, so this is how a sidecar hears that they changed.
    engine.tiers.wake()
    tables, digests = tier.tables, tier.tables.digests()
    kept = [ExtractorStatus(each[0], each[0] == choice.name, *each[1:]) for each in tier.kept.totals(digests)]
    pending, extractor = tables.count_unread() if choice.name else 0, engine.tiers.status(ExtractorTier)
    detail = extractor.detail if extractor.state == "unavailable" else ""
    return KnowledgeStatusReply(
        choice.name or BUILTIN, len(digests), pending, *tables.count_graph(), tables.count_listings(), kept, detail
    )


async def knowledge_pending(engine: Engine, params: PendingParams) -> PendingReply:
    tier = await engine.tiers.finish(KnowledgeTier)
    return PendingReply([PendingPassage(*each) for each in tier.tables.unread(params.after, params.limit).items()])


def _is_meant(extractor: str, named: str | None) -> bool:
    return named in (None, extractor, extractor.partition(":")[0])


def _concepts_in(tables: KnowledgeTables, placed: Placed, named: str | None) -> Iterator[Concept]:
    for extractor, extraction in placed.reading.extractions.items():
        for each in extraction.mentions if _is_meant(extractor, named) else ():
            key, line = resolve(tables, key_of(each.means or each.name)), placed.reading.sentences[each.sentence].line
            yield Concept(concept_id(key), each.name, each.type, each.confidence, placed.path, line)


async def knowledge_facts(engine: Engine, params: FactsParams) -> FactsReply:
    tier = await engine.tiers.finish(KnowledgeTier)
    tables, named, end = tier.tables, params.extractor, params.offset + params.limit
    paths = tables.paths_under(confined(params.path or ""))
    if params.path and not paths:
        raise InvalidRequestError(f"{params.path} is no note or folder that Crosswire reads.")
    if not _is_meant(BUILTIN, named):
        if not _is_meant(tier.watermark.extractor, named):
            raise InvalidRequestError(f"{named} is not in use. Choose it with `crosswire knowledge setup` first.")
        paths = sorted(set(paths).intersection(tables.notes_read_by_any()))
    entities: list[Concept] = []
    relations: list[Statement] = []
    for count, path in enumerate(paths, 1):
        for placed in tables.readings_of(path):
            entities += _concepts_in(tables, placed, named) if len(entities) <= end else ()
            relations += (each for _, each in stated(placed) if _is_meant(each.extractor, named))
        if min(len(entities), len(relations)) > end:
            break
        if count % NOTES_PER_SLICE == 0:
            await engine.pause()
    page, goes_on = slice(params.offset, end), max(len(entities), len(relations)) > end
    return FactsReply(entities[page], relations[page], end if goes_on else None)


async def knowledge_drop(engine: Engine, params: DropParams) -> DropReply:
    if params.extractor == BUILTIN:
        raise InvalidRequestError("The default extractor's facts follow from the notes, and cannot be dropped.")
    tier = await engine.tiers.finish(KnowledgeTier)
    digests = tier.tables.digests()
    names = [name for name, *_ in tier.kept.totals(digests) if _is_meant(name, params.extractor)]
    if not (names or params.only_failed):
        raise InvalidRequestError(f"Nothing is kept of {params.extractor}. See `crosswire knowledge status`.")
    dropped = sum(tier.kept.drop(name, digests, only_failed=params.only_failed) for name in names)
    await engine.tiers.finish(KnowledgeTier)
    engine.tiers.wake()
    return DropReply(dropped)
