"""Finding the contested files of a repository, and asking git about each."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from crosswire.conflicts import branch_contention
from crosswire.conflicts.branch_contention import Contest, are_rivals, is_trespass
from crosswire.engine.engine import Engine
from crosswire.engine.repository.strands import Scene
from crosswire.engine.workers import batched
from crosswire.git.memo import Memo
from crosswire.git.merging import Merger, Side
from crosswire.git.objects import FileChange
from crosswire.git.pace import Pace
from crosswire.git.run import Git
from crosswire.git.survey import Strand
from crosswire.graph.claims import preload_claims_covering
from crosswire.graph.view import GraphView
from crosswire.protocol.findings import Finding
from crosswire.store.git_memos import claim_bases
from crosswire.store.work import Claim
from crosswire.vault.patterns import matcher
from crosswire.vault.records import DATA_FOLDER

FILES_PER_SLICE = 25
PATHS_SIFTED_PER_SLICE = 1000

Changes = dict[Strand, FileChange]
Trespasses = dict[Strand, list[Claim]]


async def find_contention(engine: Engine, scene: Scene, memo: Memo) -> list[Finding]:
    pace = Pace(engine.pause)
    merger = Merger(Git(scene.root), memo, pace)
    changers = await _changers(engine, scene, pace)
    trespasses: dict[str, Trespasses] = {}
    async for paths in pace(batched(sorted(changers), FILES_PER_SLICE)):
        graph = engine.graph()
        preload_claims_covering(graph, (path.casefold() for path in paths))
        trespasses |= {path: _trespasses(graph, scene, path, changers[path]) for path in paths}

    candidates: list[tuple[str, str, list[Side]]] = []
    async for path, found in pace(trespasses.items()):
        if (found or len(changers[path]) > 1) and (file := _reportable(engine, scene, path)):
            sides = [merger.side(*each) async for each in pace(changers[path].items())]
            candidates.append((path, file, [side for side in sides if side.differs]))
    await merger.prepare([side for _, _, sides in candidates for side in sides])

    groups: defaultdict[tuple[str, ...], list[Contest]] = defaultdict(list)
    async for path, file, sides in pace(candidates):
        conflict = await merger.find_conflict(sides, are_rivals)
        note = scene.places.in_vault(scene.root, path)
        holds_work = bool(note and engine.tables.entities.work_in(note))
        # Every branch ticks boxes in the same notes, so only a conflict is news there.
        rivals = (
            [] if holds_work else [one for one in sides if any(_are_strangers(scene, one, other) for other in sides)]
        )
        if contest := _contest(scene, Contest(file, sides, rivals, conflict=conflict), trespasses[path]):
            groups[contest.contenders].append(contest)

    scope = "" if scene.root == scene.places.roots[0] else scene.root.name
    findings = []
    async for contests in pace(groups.values()):
        graph = engine.graph()
        named = {*contests[0].claims, *(work for side in contests[0].sides for work in scene.ties[side.strand])}
        # Work that was deleted meanwhile brings another run.
        if all(map(graph.find, named)):
            findings.append(branch_contention.finding(graph, scene.ties, scene.root, scope, contests))
    return findings


async def _changers(engine: Engine, scene: Scene, pace: Pace) -> dict[str, Changes]:
    """For each path that several strands change, or that a claim may cover."""
    strands = sorted(scene.ties, key=lambda strand: strand.id)
    seen: set[str] = set()
    contested: set[str] = set()
    moves: list[tuple[Strand, FileChange]] = []
    async for strand in pace(strands):
        contested |= seen.intersection(strand.changes)
        seen.update(strand.changes)
        moved = {path: each for path, each in strand.changes.items() if not path == each.origin == each.path}
        contested.update(moved)
        moves += [(strand, each) for each in moved.values() if each.origin != each.path]
    contested.update(change.path for _, change in moves)
    may_be_claimed = _below_any(set(claim_bases(engine.store)))
    async for paths in pace(batched(seen, PATHS_SIFTED_PER_SLICE)):
        contested.update(path for path in paths if may_be_claimed(path.casefold()))
    changers: defaultdict[str, Changes] = defaultdict(dict)
    async for strand in pace(strands):
        for path in contested.intersection(strand.changes):
            changers[path][strand] = strand.changes[path]
    for strand, change in moves:
        # Where another strand makes a new file, moving one there is a second way of making it.
        if any(not other.old for other in changers.get(change.path, {}).values()):
            changers[change.path].setdefault(strand, FileChange(change.path, change.path, "", change.new))
    return changers


def _below_any(bases: set[str]) -> Callable[[str], bool]:
    """Whether a path is one of these or lies in one, whichever folder they start from."""

    def is_below(path: str) -> bool:
        tail = path
        while tail and tail not in bases:
            tail = tail.partition("/")[2]
        return tail in bases or (bool(path) and folder_is_below(path.rpartition("/")[0]))

    folder_is_below = cache(is_below)
    return is_below


def _contest(scene: Scene, contest: Contest, trespasses: Trespasses) -> Contest | None:
    """Narrowed to the strands that collide or trespass, and to the claims of work that has no strand among them."""
    colliding = {side.strand for side in (*contest.rivals, *(contest.conflict or ()))}
    sides = [side for side in contest.sides if side.strand in colliding or side.strand in trespasses]
    claims = sorted({claim for found in trespasses.values() for claim in found}, key=_breadth)
    others = {claim.entity: claim for claim in claims if colliding.isdisjoint(scene.homes[claim.entity])}
    return replace(contest, sides=sides, claims=others) if sides else None


def _breadth(claim: Claim) -> tuple[int, Claim]:
    """Sorts the most exact claim last."""
    return len(claim.base), claim


def _are_strangers(scene: Scene, one: Side, other: Side) -> bool:
    work = scene.ties[one.strand]
    return one is not other and are_rivals(one, other) and not (work and work == scene.ties[other.strand])


def _reportable(engine: Engine, scene: Scene, path: str) -> str | None:
    """The path as findings give it, unless it is outside the code or of the kind that everyone changes."""
    file, note = scene.places.in_code(scene.root, path), scene.places.in_vault(scene.root, path)
    is_housekeeping = note and note.partition("/")[0] in (DATA_FOLDER, engine.index.scanner.config_folder)
    return None if not file or is_housekeeping or matcher(*engine.settings.ignore.files)(file) else file


def _trespasses(graph: GraphView, scene: Scene, path: str, changes: Changes) -> Trespasses:
    """The claims of other work that each strand's change falls under, by the file's present name or its old."""
    names = dict.fromkeys((path, *(change.origin for change in changes.values())))
    claims = [claim for name in names for claim in scene.claims_on(graph, name)]
    found = {
        strand: [
            each for each in claims if is_trespass(graph, scene.ties, strand, each.entity, scene.homes[each.entity])
        ]
        for strand in changes
    }
    return {strand: claims for strand, claims in found.items() if claims}
