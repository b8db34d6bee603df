"""The last commit of each note whose age matters, if the note is clean in git."""

from collections.abc import Mapping

from crosswire.engine.engine import Engine
from crosswire.engine.workers import batched
from crosswire.git.checkouts import Checkouts
from crosswire.git.history import History
from crosswire.git.pace import Pace
from crosswire.git.places import Folder
from crosswire.store.git_memos import commit_times, forget_memos, memo_of

SCOPE = "commit times"
NOTES_PER_SLICE = 25


class CommitTimes:
    def __init__(self, engine: Engine, checkouts: Checkouts) -> None:
        self._engine = engine
        self._checkouts = checkouts
        self._notes_of: dict[str, set[str]] = {}
        self._digests: dict[str, bytes | None] = {}

    async def update(self, changed_work: set[str]) -> None:
        engine, files, pace = self._engine, self._engine.tables.files, Pace(self._engine.pause)
        vault = Folder.at(engine.vault)
        notes = await self._timed_notes(changed_work, pace)
        if not (vault and notes):
            self.withdraw()
            return
        digests = {note: files.digest(note) async for note in pace(notes)}
        # The plugin can tell of a save before the watcher does.
        self._checkouts.note_changes(
            {engine.vault / note for note, digest in digests.items() if self._digests.get(note, digest) != digest}
        )
        self._digests = digests
        checkout = await self._checkouts.state(vault.root)
        clean = [path for note in notes if checkout.is_clean(path := vault.prefix + note)]
        with memo_of(engine.store, SCOPE) as memo:
            touches = await History(checkout, memo, pace).last_touches(clean)
        times = {path.removeprefix(vault.prefix): touch.time for path, touch in touches.items() if not touch.removed}
        async for batch in pace(batched(self._news(times).items(), NOTES_PER_SLICE)):
            # A note that was saved meanwhile is no longer clean.
            engine.index.set_commit_times({n: t for n, t in batch if t is None or files.digest(n) == digests[n]})

    def withdraw(self) -> None:
        forget_memos(self._engine.store, [SCOPE])
        if news := self._news({}):
            self._engine.index.set_commit_times(news)

    def _news(self, times: Mapping[str, float]) -> dict[str, float | None]:
        told = commit_times(self._engine.store)
        return {note: times.get(note) for note in sorted({*told, *times}) if told.get(note) != times.get(note)}

    async def _timed_notes(self, changed_work: set[str], pace: Pace) -> set[str]:
        tables = self._engine.tables
        timed = tables.work.last_updates().keys()
        self._notes_of = {
            work: notes for work, notes in self._notes_of.items() if work in timed and work not in changed_work
        }
        async for work in pace(timed - self._notes_of.keys()):
            if (entity := tables.entities.entity(work)) and entity.state:
                self._notes_of[work] = {entity.path, entity.state.path}
        return {note for notes in self._notes_of.values() for note in notes}
