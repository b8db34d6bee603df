"""Finding the claimed files that are gone, and what git knows of them."""

import os
from pathlib import Path

from crosswire.engine.engine import Engine
from crosswire.git.checkouts import Checkouts
from crosswire.git.departures import Departure, Departures
from crosswire.git.pace import Pace
from crosswire.git.places import Folder, Places
from crosswire.protocol.findings import Finding
from crosswire.store.git_memos import claimants, forget_memos, memo_of
from crosswire.store.work import Claim

SCOPE = "drift"

Suspect = tuple[Claim, Departure, str]


class DriftFinder:
    def __init__(self, engine: Engine, checkouts: Checkouts) -> None:
        self._engine = engine
        self._checkouts = checkouts
        # Each item's claims on paths that are not on disk; None when all claims must be looked at again.
        self._missing: dict[str, list[Claim]] | None = None

    def disk_changed(self, paths: set[Path] | None) -> None:
        if paths is None or not all(os.path.lexists(path) or ".git" in path.parts for path in paths):
            self._missing = None

    def forget(self) -> list[Finding]:
        self._missing = None
        forget_memos(self._engine.store, [SCOPE])
        return []

    async def find(self, changed_work: set[str]) -> list[Finding]:
        engine, pace = self._engine, Pace(self._engine.pause)
        places = Places(engine.vault, engine.repos)
        missing = await self._missing_claims(changed_work, places, pace) if places.code else []
        suspects: list[Suspect] = []
        with memo_of(engine.store, SCOPE) as memo:
            for root in places.roots if missing else ():
                departures = Departures(await self._checkouts.state(root), memo, pace)
                found = await _suspects(missing, root, places, departures, pace)
                suspects += found
                explained = {claim for claim, _, _ in found}
                missing = [claim for claim in missing if claim not in explained]
        return await self._findings(suspects, pace) if suspects else []

    async def _missing_claims(self, changed_work: set[str], places: Places, pace: Pace) -> list[Claim]:
        known, work = self._missing, self._engine.tables.work
        stale = claimants(self._engine.store) if known is None else changed_work
        self._missing = missing = known or {}
        try:
            async for each in pace(stale):
                missing[each] = [
                    c for c in work.claims_of(each) if c.base == c.spot and places.is_missing(c.path, c.file)
                ]
        except BaseException:
            self._missing = None
            raise
        # A file may have come back since it was found missing.
        claims = [claim for claims in missing.values() for claim in claims]
        return claims if known is None else [c async for c in pace(claims) if places.is_missing(c.path, c.file)]

    async def _findings(self, suspects: list[Suspect], pace: Pace) -> list[Finding]:
        from crosswire.conflicts import file_drift

        def still_claimed(drift: file_drift.Drift) -> bool:
            return drift.claim in self._engine.tables.work.claims_of(drift.claim.entity)

        drifts = [
            drift
            async for drift in pace(file_drift.Drift(*each) for each in suspects)
            if still_claimed(drift) and not file_drift.is_expected(self._engine.graph(), drift)
        ]
        return [
            file_drift.finding(self._engine.graph(), group)
            async for group in pace(file_drift.grouped(drifts))
            if all(map(still_claimed, group))
        ]


async def _suspects(
    missing: list[Claim], root: Path, places: Places, departures: Departures, pace: Pace
) -> list[Suspect]:
    def prefixes(claim: Claim) -> list[str]:
        return [base.prefix for base in places.bases(claim.path) if base.root == root]

    gone = await departures.of({prefix + claim.file async for claim in pace(missing) for prefix in prefixes(claim)})
    if not gone:
        return []
    projects = [Folder(root, prefix) for prefix in await departures.projects()]
    suspects = []
    async for claim in pace(missing):
        prefix = next((each for each in prefixes(claim) if each + claim.file in gone), None)
        if prefix is None or any(places.holds(project, claim.file) for project in projects):
            continue
        departure = gone[prefix + claim.file]
        # A sentence about a file that was deleted before the note was written most likely plans a new one.
        if not (claim.declared or departure.successor) and departure.commit:
            vault = places.vault
            if not (
                vault and vault.root == root and await departures.held(departure.commit.id, vault.prefix + claim.path)
            ):
                continue
        suspects.append((claim, departure, departure.successor.removeprefix(prefix)))
    return suspects
