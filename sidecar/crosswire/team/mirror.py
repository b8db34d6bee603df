"""Keeping this vault's part of the server equal to its graph.

Both sides count the batches, as `turn`. While they agree, the queue is all that the server lacks. When they do not (a
new, wiped or restored server, a rebuilt index), the whole graph is compared, which also resumes after a kill.
"""

import time
from contextlib import suppress

from crosswire.errors import UnavailableError
from crosswire.protocol.team import Difference
from crosswire.store.mirror import MirrorState, Outbox
from crosswire.team.comparison import Comparison
from crosswire.team.local import KINDS
from crosswire.team.membership import short_hash
from crosswire.team.part import Changes, Part

HEARTBEAT_SECONDS = 600
MOST_FRESH_STARTS = 3
# An edge can be made only when both of its nodes are there.
STAGES = [(stage, kind) for stage in ("strays", "nodes", "edges") for kind in KINDS]


class OutOfTurnError(Exception):
    """The server no longer holds what it has confirmed."""


class Mirror:
    """`sent` counts the changes that it has made."""

    def __init__(self, outbox: Outbox, comparison: Comparison, server: str) -> None:
        self.sent = 0
        self._outbox = outbox
        self.comparison = comparison
        self._remote = comparison.remote
        self._server = server
        identity = comparison.local.identity
        self._terms = short_hash(server, identity.key, str(identity.text), *map(str, identity.code.items()))
        self._state = MirrorState()

    async def is_due(self) -> bool:
        """Whether there is anything to send. With nothing queued, this is how a wipe is noticed."""
        state = self._outbox.open()
        if state.terms != self._terms or state.stage is not None or self._outbox.peek(1)[0]:
            return True
        return abs(time.time() - state.synced) > HEARTBEAT_SECONDS or await self._remote(Part.turn) != state.turn

    async def catch_up(self) -> None:
        for _ in range(MOST_FRESH_STARTS):
            with suppress(OutOfTurnError):
                await self._begin()
                await self._compare_all()
                await self._drain()
                self._state.synced = time.time()
                return self._outbox.confirm(self._state)
        raise UnavailableError(
            f"{self._server} keeps losing this vault's changes. "
            "If another machine has the same user, host name and folder, give one a different name in team.toml."
        )

    async def sync(self) -> tuple[int, int]:
        """Catch up and count the result, which shows if someone has deleted from it. Gives the nodes and edges."""
        await self.catch_up()
        counts = await self.comparison.count_remote()
        if counts != await self.comparison.count_local():
            # A change that came in meanwhile explains the difference just as well.
            if not self._outbox.peek(1)[0]:
                self._distrust()
            await self.catch_up()
            counts = await self.comparison.count_remote()
        return counts

    async def verify(self) -> Difference:
        """Writes nothing to the server, but has the next sync repair what differs."""
        difference = await self.comparison.everything()
        if difference.examples:
            self._distrust()
        return difference

    async def remove(self) -> None:
        self._outbox.discard()
        turn = await self._remote(Part.enrol)
        for kind in KINDS:
            async for changes in self.comparison.strays(kind, everything=True):
                await self._apply(changes, turn)
        await self._remote(Part.leave)

    def _distrust(self) -> None:
        if (state := self._outbox.state()) and state.terms == self._terms:
            state.stage, state.after = 0, ""
            self._outbox.confirm(state)

    async def _begin(self) -> None:
        state = self._outbox.open()
        known = state.terms == self._terms
        # The server is one turn ahead if its last answer was lost.
        if known and (turn := await self._remote(lambda part: part.advance(state.turn, slack=1))):
            state.turn = turn
            self._state = state
            self._outbox.confirm(state)
        else:
            self._state = MirrorState(self._server, self._terms, await self._remote(Part.enrol))
            await self._confirm()

    async def _compare_all(self) -> None:
        comparison, state = self.comparison, self._state
        while state.stage is not None:
            stage, kind = STAGES[state.stage]
            if stage == "strays":
                async for changes in comparison.strays(kind):
                    await self._apply(changes, state.turn)
                    await self._confirm()
            else:
                for ids in comparison.pages(kind, state.after):
                    changes = (await comparison.nodes(ids))[0] if stage == "nodes" else await comparison.edges_from(ids)
                    await self._apply(changes, state.turn)
                    await self._confirm(after=ids[-1])
                    # A save need not wait for the end of a long comparison.
                    await self._send_queued()
            state.stage, state.after = (state.stage + 1 if state.stage + 1 < len(STAGES) else None), ""

    async def _drain(self) -> None:
        while await self._send_queued():
            pass

    async def _send_queued(self) -> bool:
        entries, through = self._outbox.peek(self.comparison.page_size)
        if not entries:
            return False
        # An edge's ends go with it, since files and tags exist only by their edges.
        ids = {end for entry in entries for end in (entry.source, entry.target) if end}
        changes, missing = await self.comparison.nodes(ids)
        # Edges from a node that was not there were left out, or went when it did.
        self._outbox.add_edges_from(missing)
        await self._apply(changes, self._state.turn)
        await self._apply(await self.comparison.edges([entry for entry in entries if entry.type]), self._state.turn)
        await self._confirm(through=through)
        return True

    async def _apply(self, changes: Changes, turn: int) -> None:
        if changes.size:
            await self._remote(lambda part: part.apply(changes, turn))
            self.sent += changes.size

    async def _confirm(self, *, through: int = 0, after: str | None = None) -> None:
        state = self._state
        turn = await self._remote(lambda part: part.advance(state.turn))
        if turn is None:
            raise OutOfTurnError
        state.turn, state.after = turn, state.after if after is None else after
        self._outbox.confirm(state, through)
