"""Tying a repository's branches and worktrees to the work that they are for."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from crosswire.conflicts.branch_contention import Ties, place_of
from crosswire.engine.engine import Engine
from crosswire.formats.layout import Layout, is_side_file
from crosswire.git.glance import Glance
from crosswire.git.memo import Memo, key_of
from crosswire.git.pace import Pace
from crosswire.git.places import Places
from crosswire.git.run import Git
from crosswire.git.survey import Strand, survey
from crosswire.git.versions import Versions
from crosswire.graph.claims import claims_covering
from crosswire.graph.standing import written_status
from crosswire.graph.ties import named_by_branch, named_by_commit
from crosswire.graph.view import GraphView
from crosswire.notes.text import decode
from crosswire.protocol.base import Status
from crosswire.store.work import Claim
from crosswire.vault.scan import is_note

COMMITS_READ = 50

# The status of each item in a note, by its id and home.
Statuses = list[tuple[str, str, Status]]


@dataclass
class Scene:
    """The strands of one repository."""

    root: Path
    places: Places
    ties: Ties = field(default_factory=dict)
    # The work that only a worktree's copy of its note calls in progress, with a phrase that says where.
    activity: dict[str, str] = field(default_factory=dict)
    # The strands in which each item, or something that it is part of, is worked on.
    homes: defaultdict[str, list[Strand]] = field(default_factory=lambda: defaultdict(list))

    def claims_on(self, graph: GraphView, path: str) -> list[Claim]:
        """The claims that cover a path of the checkout, whichever folder they start from."""
        starts = [0, *(at + 1 for at, character in enumerate(path) if character == "/")]
        return [
            claim
            for start in starts
            if self.places.may_be_base(self.root, path[:start])
            for claim in claims_covering(graph, path[start:].casefold())
            if self.places.base_of(claim.path, claim.file[: len(claim.base)]) == (self.root, path[:start])
        ]


async def scene_of(engine: Engine, glance: Glance, memo: Memo) -> Scene:
    pace = Pace(engine.pause)
    scene = Scene(glance.root, Places(engine.vault, engine.repos))
    strands = await survey(glance, memo, pace)
    restated = await _restated(engine, scene, strands, memo, pace)
    async for strand in pace(strands):
        graph = engine.graph()
        statuses = {
            work: status for wanted, home, status in restated[strand] if (work := _work_at(graph, wanted, home))
        }
        started = {work for work, status in statuses.items() if status == "in_progress"}
        if strand.checkout and strand.checkout != scene.root:
            for work in started:
                if written_status(graph.entity(work)) != "in_progress":
                    on_branch = f" (branch {strand.branch})" if strand.branch else ""
                    scene.activity.setdefault(work, f"in progress in {place_of(strand, scene.root)}{on_branch}")
        finished = {work for work, status in statuses.items() if status == "done"}
        scene.ties[strand] = _named_by(graph, strand) | started | finished
        for work in {member for each in scene.ties[strand] for member in graph.members(each)}:
            scene.homes[work].append(strand)
    return scene


def _named_by(graph: GraphView, strand: Strand) -> set[str]:
    names = [strand.name] if strand.branch else []
    if strand.checkout and not strand.is_main_checkout:
        names.append(strand.checkout.name)
    by_name = next(filter(None, (named_by_branch(graph, name) for name in names)), set[str]())
    # Where the name says enough, a commit adds other work only by leading with its id.
    messages = {each.subject.partition(" ")[0] if by_name else each.message for each in strand.commits[:COMMITS_READ]}
    return by_name.union(*(named_by_commit(graph, message) for message in messages))


def _work_at(graph: GraphView, wanted: str, home: str) -> str | None:
    holders = graph.tables.entities.holders_of_ids([wanted]).get(wanted, [])
    return next((each.id for each in holders if len(holders) == 1 or each.home == home), None)


async def _restated(
    engine: Engine, scene: Scene, strands: list[Strand], memo: Memo, pace: Pace
) -> dict[Strand, Statuses]:
    """The statuses that each strand's own changes to notes have set."""
    layout, versions = engine.index.layout, Versions(Git(scene.root))
    layout_key = key_of(layout)
    copies: list[tuple[Strand, tuple[str, str], tuple[str, str]]] = []
    changes = (
        (strand, change)
        for strand in strands
        for change in strand.changes.values()
        if is_note(change.path) or is_side_file(change.path)
    )
    async for strand, change in pace(changes):
        before, after = (scene.places.in_vault(scene.root, path) for path in (change.origin, change.path))
        # In the vault's own checkout, people edit the notes of work that is done anywhere.
        is_vaults_own = strand.checkout == scene.root and change.path in strand.uncommitted
        if change.new and after and not is_vaults_own and engine.tables.entities.work_in(before or after):
            copies.append((strand, (before or after, change.old), (after, versions.id_of(strand, change))))
    keys = {copy: key_of("statuses", layout_key, copy) for _, *pair in copies for copy in pair}
    statuses = {copy: known for copy, key in keys.items() if (known := memo.get(key, Statuses)) is not None}
    await versions.load(blob for _, blob in keys.keys() - statuses.keys())
    async for note, blob in pace(keys.keys() - statuses.keys()):
        if (content := versions.content(blob)) is not None:
            statuses[note, blob] = memo.put(keys[note, blob], _statuses_in(note, content, layout))
    restated: dict[Strand, Statuses] = {strand: [] for strand in strands}
    for strand, old, new in copies:
        if old in statuses and new in statuses:
            had = {(work, status) for work, _, status in statuses[old]}
            restated[strand] += [each for each in statuses[new] if (each[0], each[2]) not in had]
    return restated


def _statuses_in(note: str, content: bytes, layout: Layout) -> Statuses:
    from crosswire.formats.reader import read_facts

    entities = read_facts(note, decode(content), layout).entities if content else ()
    return [
        (each.id, each.home, each.state.status) for each in entities if each.state and each.type in ("task", "plan")
    ]
