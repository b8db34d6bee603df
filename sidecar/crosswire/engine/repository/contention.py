"""Finding the contested files of a repository, and asking git about each."""

from collections import defaultdict

from crosswire.conflicts import branch_contention
from crosswire.conflicts.branch_contention import Contest, are_rivals, is_trespass
from crosswire.engine.engine import Engine
from crosswire.engine.repository.strands import Scene
from crosswire.git.memo import Memo
from crosswire.git.merging import Merger, Side
from crosswire.git.pace import Pace
from crosswire.git.run import Git
from crosswire.git.survey import Strand
from crosswire.graph.view import GraphView
from crosswire.protocol.findings import Finding
from crosswire.store.work import Claim
from crosswire.vault.patterns import matcher
from crosswire.vault.records import DATA_FOLDER


async def find_contention(engine: Engine, scene: Scene, memo: Memo) -> list[Finding]:
    pace = Pace(engine.pause)
    merger = Merger(Git(scene.root), memo, pace)
    changers: defaultdict[str, list[Strand]] = defaultdict(list)
    for strand in sorted(scene.ties, key=lambda strand: strand.id):
        for path in strand.changes:
            changers[path].append(strand)

    candidates: list[tuple[str, str, list[Side], dict[Strand, list[Claim]]]] = []
    async for path in pace(sorted(changers)):
        strands = changers[path]
        trespasses = _trespasses(engine.graph(), scene, path, strands)
        if (trespasses or len(strands) > 1) and (file := _reportable(engine, scene, path)):
            sides = [merger.side(strand, strand.changes[path]) async for strand in pace(strands)]
            candidates.append((path, file, sides, trespasses))
    await merger.prepare([side for _, _, sides, _ in candidates for side in sides])

    groups: defaultdict[tuple[str, ...], list[Contest]] = defaultdict(list)
    async for path, file, sides, trespasses in pace(candidates):
        conflict = await merger.find_conflict(sides, are_rivals)
        # Work notes change on every branch, and one task may have several branches: only a conflict is news there.
        note = scene.places.in_vault(scene.root, path)
        plain = [] if note and engine.tables.entities.work_in(note) else sides
        rivals = [one for one in plain if any(_are_strangers(scene, one, other) for other in plain)]
        involved = [side for side in sides if side in {*rivals, *(conflict or ())} or side.strand in trespasses]
        claims = {claim.entity: claim for found in trespasses.values() for claim in sorted(found, key=_breadth)}
        if involved:
            # Work whose own branch is among the contenders is there already.
            present = {side.strand for side in involved}
            claims = {
                work: claim for work, claim in claims.items() if present.isdisjoint(scene.homes[work]) or not rivals
            }
            contest = Contest(file, involved, rivals, claims, conflict)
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


def _trespasses(graph: GraphView, scene: Scene, path: str, strands: list[Strand]) -> dict[Strand, list[Claim]]:
    """The claims of other work that each strand's change falls under."""
    claims = scene.claims_on(graph, path)
    found = {
        strand: [
            each for each in claims if is_trespass(graph, scene.ties, strand, each.entity, scene.homes[each.entity])
        ]
        for strand in strands
    }
    return {strand: claims for strand, claims in found.items() if claims}
