"""Choosing the vectors that a query is answered from."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from crosswire.engine.engine import Engine
from crosswire.engine.model import TEXTS_WORTH_PROCESSES
from crosswire.engine.tiers.contextual import ContextualTier
from crosswire.engine.tiers.static import StaticTier
from crosswire.engine.vector_tier import VectorTier
from crosswire.errors import UnavailableError

if TYPE_CHECKING:
    from crosswire.search.ranking import Meaning

# With fewer notes embedded than this, those that are would be favoured over better matches.
ENOUGH_COVERAGE = 0.9
# Any vault's vectors may lack this many notes, as after a save, and still be the ones to use.
FEW_NOTES = 2
NOTES_FOR_A_QUICK_STATIC_PASS = 1500
ALL_NOTES = 10**9


class Choice(NamedTuple):
    meaning: Meaning | None
    warnings: list[str]


async def choose_vectors(engine: Engine, *, wait: bool, partial: bool = False) -> Choice:
    """Those of the best model that covers the vault; with `partial`, of one that covers any of it.

    A lone command first embeds what it can in seconds. A sidecar does so only with `wait`.
    """
    contextual, static = engine.tiers.get(ContextualTier), engine.tiers.get(StaticTier)
    if wait or not engine.is_sidecar:
        await contextual.catch_up_if_within(TEXTS_WORTH_PROCESSES, TEXTS_WORTH_PROCESSES)
        if not _covers(contextual):
            await static.catch_up_if_within(ALL_NOTES if wait else NOTES_FOR_A_QUICK_STATIC_PASS)
    tiers: list[VectorTier] = [contextual, static]
    tier = next(filter(_covers, tiers), None)
    warnings = [] if tier else _shortcomings(engine, tiers)
    if partial and not tier:
        tier = next((each for each in tiers if each.is_usable() and each.coverage()), None)
    if not tier:
        return Choice(None, warnings)
    if tier is contextual:
        static.unload()
    try:
        embedder = await tier.model.embedder()
    except UnavailableError as error:
        return Choice(None, [str(error)])
    from crosswire.search.ranking import Meaning

    return Choice(Meaning(tier.kind, embedder, await tier.index()), warnings)


def _covers(tier: VectorTier) -> bool:
    if tier.model.is_off or not tier.coverage() or not tier.is_usable():
        return False
    coverage = tier.coverage()
    return coverage >= ENOUGH_COVERAGE or round((1 - coverage) * tier.engine.tables.files.count_notes()) <= FEW_NOTES


def _shortcomings(engine: Engine, tiers: list[VectorTier]) -> list[str]:
    statuses = [tier.status() for tier in tiers]
    if any(status.state in ("working", "downloading") for status in statuses):
        remedy = "they are being made" if engine.is_sidecar else "run `crosswire reindex`"
        return [f"The vectors for search by meaning are incomplete; {remedy}."]
    return [status.detail for status in statuses if status.state == "unavailable"]
