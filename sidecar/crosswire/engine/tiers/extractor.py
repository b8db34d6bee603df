"""An optional extractor that runs on this machine, for free. Any other runs only by `knowledge sync`, with consent."""

from __future__ import annotations

import asyncio
import subprocess
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from crosswire.engine.tier import Tier
from crosswire.engine.tiers.knowledge import KnowledgeTier
from crosswire.errors import SettingsError, UnavailableError
from crosswire.knowledge.choice import Choice, load_choice
from crosswire.protocol.index import TierStatus

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine

PASSAGES_PER_PROCESS = 300
TAKE_IN_EVERY_SECONDS = 3.0


class ExtractorTier(Tier):
    name = "extractor"
    after = (KnowledgeTier,)

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._done = self._total = 0

    async def catch_up(self) -> None:
        choice, knowledge = load_choice(), self.engine.tiers.get(KnowledgeTier)
        if not choice.name:
            return
        # The knowledge tier goes on without a file that it cannot use, and leaves it to this one to say so.
        knowledge.kept.epoch()
        if choice.needs_consent:
            return
        self._done, self._total, after, unanswered = 0, knowledge.tables.count_unread(), "", 0
        while load_choice() == choice and (passages := knowledge.tables.unread(after, PASSAGES_PER_PROCESS)):
            unanswered += await self._run(choice, passages)
            await self.engine.tiers.finish(KnowledgeTier)
            after = max(passages)
        if self._done and not unanswered:
            # For the tiers that build on concepts.
            self.engine.tiers.wake()
        if unanswered:
            raise UnavailableError(f"{choice.name} left {unanswered:,} of the passages unanswered.")

    async def _run(self, choice: Choice, passages: dict[str, str]) -> int:
        """In a process of its own, so that no model or SDK is loaded here. Returns how many got no answer."""
        from crosswire.engine import extraction

        process = await asyncio.create_subprocess_exec(
            # Without -P, a `crosswire` folder in the current one would be run.
            *(sys.executable, "-P", "-m", extraction.__name__),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert process.stdin and process.stdout  # noqa: PT018
        tally, due = extraction.Tally(), time.monotonic() + TAKE_IN_EVERY_SECONDS
        try:
            process.stdin.write(msgspec.json.encode(extraction.Job(choice, self.engine.place.key, passages)))
            process.stdin.close()
            async for line in process.stdout:
                tally = msgspec.json.decode(line, type=extraction.Tally)
                self._done += 1
                if load_choice() != choice:
                    return 0
                if time.monotonic() > due:
                    await self.engine.tiers.finish(KnowledgeTier)
                    due = time.monotonic() + TAKE_IN_EVERY_SECONDS
            if await process.wait() or tally.stopped:
                await self.engine.tiers.finish(KnowledgeTier)
                raise UnavailableError(
                    tally.stopped or "The extractor failed. To see why, run: crosswire knowledge sync"
                )
            return tally.unanswered
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    def status(self) -> TierStatus:
        try:
            choice = load_choice()
            if not choice.name:
                return TierStatus(self.name, "off", detail="no optional extractor is chosen")
            if choice.needs_consent:
                return TierStatus(self.name, "off", detail=f"{choice.name} runs only by `crosswire knowledge sync`")
        except SettingsError as error:
            return TierStatus(self.name, "unavailable", detail=str(error))
        knowledge = self.engine.tiers.get(KnowledgeTier)
        is_behind = knowledge.watermark.extractor != choice.name or knowledge.tables.has_unread()
        done = min(self._done, self._total)
        return TierStatus(self.name, "working" if is_behind else "ready", done, self._total, choice.name)


TIER = ExtractorTier
