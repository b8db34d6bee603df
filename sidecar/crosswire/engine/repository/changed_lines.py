"""The lines that a piece of work has changed so far, for telling which symbols it touches."""

from pathlib import Path
from typing import NamedTuple

from crosswire.conflicts.branch_contention import name_of
from crosswire.engine.engine import Engine
from crosswire.engine.repository.strands import Scene
from crosswire.git.checkouts import Checkouts, read_working_file
from crosswire.git.lines import Span, is_binary, moved_spans, touched_spans
from crosswire.git.pace import Pace
from crosswire.git.run import Git
from crosswire.git.survey import Strand
from crosswire.git.versions import Versions


class ChangedLines(NamedTuple):
    """`lines` are inclusive, and of `file` as it is now in `checkout`. `where` is, say, `branch fix-login`."""

    checkout: Path
    file: str
    lines: list[Span]
    where: str


async def changed_lines(engine: Engine, scenes: list[Scene], checkouts: Checkouts, work: str) -> list[ChangedLines]:
    found = []
    for scene in scenes:
        for strand in scene.homes.get(work) or [await _edits_for(engine, scene, checkouts, work)]:
            found += await _lines_of(strand, scene.root, Pace(engine.pause))
    return found


async def _edits_for(engine: Engine, scene: Scene, checkouts: Checkouts, work: str) -> Strand:
    """The checkout's uncommitted edits to files that the work claims, unless the checkout is on other work's branch."""
    checkout = await checkouts.state(scene.root)
    strand = Strand("", checkout.head, checkout=scene.root, is_main_checkout=True)
    if not (checkout.in_operation or any(each.checkout == scene.root and tied for each, tied in scene.ties.items())):
        async for edit in Pace(engine.pause)(checkout.edits.values()):
            if any(claim.entity == work for claim in scene.claims_on(engine.graph(), edit.origin)):
                strand.changes[edit.origin] = edit
    return strand


async def _lines_of(strand: Strand, root: Path, pace: Pace) -> list[ChangedLines]:
    versions = Versions(Git(root))
    blobs = {change: versions.id_of(strand, change) async for change in pace(strand.changes.values())}
    await versions.load(blob for change, version in blobs.items() for blob in (change.old, version))
    found = []
    async for path, change in pace(strand.changes.items()):
        version = blobs[change]
        file = change.path if strand.checkout == root else change.origin if (root / change.origin).exists() else path
        old, new, now = versions.content(change.old), versions.content(version), read_working_file(root / file)
        if old is None or new is None or now is None or is_binary(now):
            continue
        if strand.checkout == root:
            # Where the change is checked out, the lines that it added are there to be named.
            old, new = new, old
        elif change.path != change.origin:
            # To those who import it, a file that moves is gone.
            new = b""
        if spans := moved_spans(touched_spans(old, new), old, now):
            found.append(ChangedLines(root, file, spans, name_of(strand, root)))
    return found
