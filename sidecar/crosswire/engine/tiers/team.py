"""The mirror on the team's graph server, and overlaps with the other vaults there.

Catching up only wakes a sidecar's own routines. So no command waits for the server unless it asks to, and one that
runs alone never touches the network.
"""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from crosswire.engine.scheduler import tier_types
from crosswire.engine.tier import Tier
from crosswire.errors import InvalidRequestError, SettingsError, UnavailableError
from crosswire.protocol.findings import Incomplete
from crosswire.protocol.index import TierStatus
from crosswire.store.mirror import MirrorState, Outbox
from crosswire.team.settings import settings_file

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine
    from crosswire.engine.team.context import Context
    from crosswire.engine.team.courier import Courier
    from crosswire.engine.team.lookout import Lookout
    from crosswire.protocol.team import SyncParams, SyncReply, TeamReach
    from crosswire.team.membership import Membership


class Crew(NamedTuple):
    context: Context
    courier: Courier
    lookout: Lookout


class TeamTier(Tier):
    name = "team"

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._outbox = Outbox(engine.store)
        self._hired: Crew | None = None

    @property
    def _crew(self) -> Crew:
        if not self._hired:
            from crosswire.engine.team.context import Context
            from crosswire.engine.team.courier import Courier
            from crosswire.engine.team.lookout import Lookout

            context = Context(self.engine)
            self._hired = Crew(context, Courier(context), Lookout(context, self._withdraw))
        return self._hired

    def _membership(self) -> Membership:
        from crosswire.team.membership import Membership

        return Membership(self.engine.place)

    def _is_continuous(self) -> bool:
        try:
            return self.engine.is_sidecar and settings_file().exists() and self._membership().is_continuous
        except SettingsError:
            return False

    async def catch_up(self) -> None:
        if self._is_continuous():
            self._outbox.open()
            self._crew.courier.routine.poke()
            self._crew.lookout.routine.poke()
        if self.engine.is_sidecar:
            self._withdraw_unless_current()

    def _withdraw_unless_current(self) -> bool:
        """Returns whether the findings are current."""
        if self._hired and self._hired.lookout.is_current and self._is_continuous():
            return True
        self._withdraw()
        return False

    def _withdraw(self) -> None:
        if self._hired:
            self._hired.lookout.forget()
        if self.engine.tables.findings.ids_about("team_overlap", None):
            from crosswire.conflicts.base import Review

            self.engine.report(Review("team_overlap", None, []))

    async def review(self, ask: bool, server: str | None = None, password: str | None = None) -> list[Incomplete]:
        """Leave only current team findings on file, with `ask` by asking the server now. Read them before any wait."""
        if not ask:
            if self._withdraw_unless_current() or not self._is_continuous():
                return []
            reason = self._crew.lookout.routine.trouble or "the team's server has not answered yet"
        else:
            self._membership().address(server, password)
            try:
                await self._crew.lookout.look_once(server, password)
                if self.engine.repos:
                    return []
                reason = "no repository is known; name the folder of the code with --repo"
            except UnavailableError as error:
                self._withdraw()
                reason = str(error)
        return (
            [] if self.engine.settings.severity.get("team_overlap") == "off" else [Incomplete("team_overlap", reason)]
        )

    async def sync(self, params: SyncParams) -> SyncReply:
        if params.verify and params.remove:
            raise InvalidRequestError("Either verify or remove, not both.")
        try:
            return await self._crew.courier.sync(params, self._finish_graph)
        finally:
            self.engine.tiers.wake()

    async def _finish_graph(self) -> None:
        for tier in tier_types():
            if tier.holds_export:
                await self.engine.tiers.finish(tier)

    async def impact(
        self, files: Mapping[str, int], depth: int, server: str | None = None, password: str | None = None
    ) -> list[TeamReach]:
        """What a change reaches in others' repositories and tasks, from the depth of each file that it reaches here."""
        return await self._crew.lookout.impact(files, depth, server, password)

    def status(self) -> TierStatus:
        state = self._outbox.state()
        try:
            named = settings_file().exists() and bool(self._membership().settings.server)
            continuous = named and self._membership().is_continuous
        except SettingsError as error:
            return TierStatus(self.name, "unavailable", detail=str(error))
        if state:
            return self._lag(state, continuous and self.engine.is_sidecar)
        if continuous:
            return TierStatus(self.name, "working", detail="not yet sent; `crosswire sync` or a sidecar does that")
        return TierStatus(self.name, "off", detail="`crosswire sync` shares this vault" if named else "")

    def _lag(self, state: MirrorState, automatic: bool) -> TierStatus:
        courier = self._hired.courier if self._hired else None
        waiting = len(self._outbox)
        queued = f"{waiting:,} {'change is' if waiting == 1 else 'changes are'} not yet sent" if waiting else ""
        lag = "; ".join(filter(None, [queued, "the whole graph is to be compared" * (state.stage is not None)]))
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(state.synced))
        detail = "; ".join(filter(None, [lag, f"in step with {state.server} at {when}" if state.synced else ""]))
        if courier and courier.routine.trouble:
            return TierStatus(self.name, "unavailable", 0, waiting, f"{courier.routine.trouble.rstrip('.')}; {detail}")
        if courier and courier.mirror:
            return TierStatus(self.name, "working", courier.mirror.sent, courier.mirror.sent + waiting, detail)
        if not lag:
            return TierStatus(self.name, "ready", detail=detail)
        # A sidecar that is never going to send them must not look busy.
        idle = self.engine.is_sidecar and not automatic
        hint = "" if automatic else "; run `crosswire sync`"
        return TierStatus(self.name, "off" if idle else "working", 0, waiting, detail + hint)


TIER = TeamTier
