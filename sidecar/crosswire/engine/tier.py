"""A stage of indexing that runs behind the findings."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from crosswire.protocol.base import Kind
from crosswire.protocol.index import TierStatus

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine


class Tier(ABC):
    """A sidecar has every tier catch up after each change; a lone command, only those that it asks to `finish`.

    Every command that reports on tiers imports and makes all of them, so both must be quick: load heavy libraries
    when there is work for them.
    """

    name: ClassVar[str]
    # Tiers that must catch up first.
    after: ClassVar[tuple[type[Tier], ...]] = ()
    # The findings that are incomplete until this tier is ready.
    rules: ClassVar[tuple[Kind, ...]] = ()
    # Whether `health` and `export` wait for it.
    holds_health: ClassVar[bool] = False
    holds_export: ClassVar[bool] = False

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @abstractmethod
    async def catch_up(self) -> None:
        """Do all that is pending. Never runs twice at once, and may be cancelled or killed at any `await`.

        This shares its thread with every save and query, so `await engine.pause()` after ten milliseconds or so, and
        leave long work to `engine.workers`, or to `asyncio.to_thread` if it releases the GIL. Anything may change
        during an `await`; `store.queue` keeps track of it.
        """

    @abstractmethod
    def status(self) -> TierStatus:
        """Asked several times a second while anything is being indexed."""

    def disk_changed(self, paths: set[Path] | None) -> bool:
        """Hear of changes in the vault and its repositories (None: anything may have). Returns whether they matter.

        A new tier must take it that anything has changed.
        """
        return False

    def close(self) -> None:  # noqa: B027
        """Let go of threads, processes and connections."""
