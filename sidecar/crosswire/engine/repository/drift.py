"""Finding the claimed files that are gone, and what git knows of them."""

from pathlib import Path

from crosswire.engine.engine import Engine
from crosswire.engine.workers import batched
from crosswire.git.checkouts import Checkout, Checkouts, depth_of
from crosswire.git.departures import Departure, Departures
from crosswire.git.memo import key_of
from crosswire.git.pace import Pace
from crosswire.git.places import Folder, Places
from crosswire.git.run import is_text
from crosswire.protocol.findings import Finding
from crosswire.store.git_memos import claimants, forget_memos, has_claims, memo_of
from crosswire.store.work import Claim

SCOPE, LAST_RUN = "drift", "last drift run"
ITEMS_PER_SLICE = 50

Suspect = tuple[Claim, Departure, str]


class DriftFinder:
    def __init__(self, engine: Engine, checkouts: Checkouts) -> None:
        self._engine = engine
        self._checkouts = checkouts

    def forget(self) -> list[Finding]:
        forget_memos(self._engine.store, [SCOPE, LAST_RUN])
        return []

    async def find(self, changed_work: set[str]) -> list[Finding]:
        """While no file has come or gone, only changed work and that with a departed file needs another look."""
        engine, pace = self._engine, Pace(self._engine.pause)
        places = Places(engine.vault, engine.repos)
        if not (places.code and has_claims(engine.store)):
            return self.forget()
        checkouts = [await self._checkouts.state(root) for root in places.roots]
        key = key_of(engine.settings, list(map(str, engine.repos)), list(map(_files_present, checkouts)))
        with memo_of(engine.store, LAST_RUN) as last_run:
            # Git knows nothing of the files in a code folder outside it.
            suspected = last_run.get(key, list[str]) if len(places.code) == len(engine.repos) else None
            work = claimants(engine.store) if suspected is None else sorted({*suspected, *changed_work})
            missing = [
                claim
                async for batch in pace(batched(work, ITEMS_PER_SLICE))
                for claims in engine.tables.work.claims_by_entity(batch).values()
                for claim in claims
                if claim.base == claim.spot and places.is_missing(claim.path, claim.file)
            ]
            suspects: dict[Claim, Suspect] = {}
            with memo_of(engine.store, SCOPE, keep=suspected is None) as memo:
                for checkout in reversed(checkouts) if missing else ():
                    found = await _suspects(missing, checkout.root, places, Departures(checkout, memo, pace), pace)
                    suspects |= {each[0]: each for each in found}
            last_run.put(key, sorted({claim.entity for claim in suspects}))
        return await self._findings(list(suspects.values()), pace) if suspects else []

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


def _files_present(checkout: Checkout) -> tuple[object, ...]:
    """All that tells which files a checkout has and ignores."""
    edits = [
        each
        for each in checkout.edits.values()
        if not (each.old and each.new and each.origin == each.path) or each.path.endswith(".gitignore")
    ]
    ignored = sorted(filter(is_text, checkout.passed_over))
    return checkout.head, depth_of(checkout.root), edits, sorted(checkout.untracked), ignored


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
