"""Sending this vault to the server: when asked, and from a sidecar all the time."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing

from crosswire.engine.team.context import Context, Routine
from crosswire.protocol.team import SyncParams, SyncReply
from crosswire.store.mirror import Outbox
from crosswire.team.comparison import Comparison
from crosswire.team.link import Link
from crosswire.team.local import LocalGraph
from crosswire.team.membership import Membership
from crosswire.team.mirror import Mirror
from crosswire.team.part import Part

# A save goes out at once. This is for noticing a wipe, and changes that wake no tier.
POLL_SECONDS = 6.0


class Courier:
    """`mirror` is set while it is sending."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._turn = asyncio.Lock()
        self.mirror: Mirror | None = None
        self.routine = Routine(context.engine, self._keep_up, POLL_SECONDS)

    def _mirror(self, local: LocalGraph, link: Link) -> Mirror:
        comparison = Comparison(local, link, self._context.breathe)
        return Mirror(Outbox(self._context.engine.store), comparison, str(link.address))

    @asynccontextmanager
    async def _sending(self, mirror: Mirror) -> AsyncIterator[None]:
        async with self._turn:
            await self._context.breathe()
            self.mirror = mirror
            try:
                with self._context.engine.working():
                    yield
            finally:
                self.mirror = None

    async def _keep_up(self, membership: Membership, link: Link) -> None:
        if self._turn.locked():
            return
        mirror = self._mirror(await self._context.local_graph(membership), link)
        if await mirror.is_due():
            membership.save()
            async with self._sending(mirror):
                await mirror.catch_up()

    async def sync(self, params: SyncParams, finish_graph: Callable[[], Awaitable[None]]) -> SyncReply:
        membership = Membership(self._context.engine.place)
        local = await self._context.local_graph(membership, fresh=True)
        with closing(Link(membership.address(params.server, params.password))) as link:
            mirror, difference = self._mirror(local, link), None
            # A wrong address should fail at once, and not be remembered.
            await mirror.comparison.remote(Part.turn)
            if params.remove:
                membership.remember(link.address, joined=False)
            else:
                await finish_graph()
            self.routine.stop()
            async with self._sending(mirror):
                if params.remove:
                    await mirror.remove()
                    counts = await mirror.comparison.count_remote()
                elif params.verify:
                    difference = await mirror.verify()
                    counts = await mirror.comparison.count_remote()
                else:
                    membership.remember(link.address, joined=True)
                    counts = await mirror.sync()
        warnings = [] if params.remove else _warnings(local, membership)
        return SyncReply(str(link.address), membership.name, *counts, mirror.sent, difference, warnings)


def _warnings(local: LocalGraph, membership: Membership) -> list[str]:
    if local.identity.main.repository.startswith(f"{membership.record.host}/"):
        return [
            "The code has no git remote on another machine, so teammates' files will not be taken for the same. "
            "Name the repository with --repo, or give it a remote."
        ]
    return []
