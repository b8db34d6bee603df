"""What a reader says about one file. Nothing here knows of any other file."""

from typing import Literal

from msgspec import Struct

from crosswire.protocol.base import EntityType, Relation, Status

MEDIUM_PRIORITY = 2
MAX_PATH_CHARS = 1000
MAX_PATH_DEPTH = 50


class Fact(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    pass


class Ref(Fact, frozen=True):
    """A relation to something that is named, and found only once all files are known.

    `names` are tried in order, and the first that some entity answers to wins. If none does, `link` is resolved as
    Obsidian resolves a link, to the work or decision that the note stands for, or else to the note, and last as
    an alias. A `LINKS_TO` always ends at the note. A `DEPENDS_ON` that finds nothing is an orphan unless `optional`.
    """

    relation: Relation
    text: str
    path: str
    line: int
    names: tuple[str, ...] = ()
    link: str = ""
    # The relation runs from the named entity to this one, as for `blocks`, `superseded_by` or a parent.
    inverse: bool = False
    optional: bool = False
    # A supersession "in part" leaves the older record in force.
    partial: bool = False


class FileUse(Fact, frozen=True):
    """A file, folder or glob (`*`, `**`, `?`) that work will change, relative to the repository.

    It has `/` for separators, and no `./`, closing `/`, braces or line numbers.
    """

    file: str
    path: str
    line: int
    action: Literal["change", "create", "delete"] = "change"
    # Listed in a field made for it, rather than read from a sentence.
    declared: bool = True


def is_too_long(file: str) -> bool:
    """Finding the claims on a file looks at each folder above it."""
    return len(file) > MAX_PATH_CHARS or file.count("/") + file.count("\\") > MAX_PATH_DEPTH


class RequirementEdit(Fact, frozen=True):
    """`requirement` is the id of the requirement entity, the same however its name is cased or spaced."""

    requirement: str
    title: str
    action: Literal["added", "modified", "removed", "renamed"]
    path: str
    line: int


class Stated(Fact, frozen=True):
    """A value and its place."""

    value: str
    path: str
    line: int


class State(Fact, frozen=True):
    """A status and its place. `word` is the note's own; a word that no table knows is `open` and not `known`."""

    status: Status
    word: str
    path: str
    line: int
    known: bool = True
    # Read from ticked boxes, so `in_progress` holds only while the note is recently active.
    inferred: bool = False


class Entity(Fact, frozen=True):
    """An entity, or the part of it that one file knows.

    Parts with equal `id` and `home` merge: lists add up, `updated` takes the latest, and otherwise the part of lowest
    `rank` that has a value wins. A `supplement` adds to an entity but never makes one, and with an empty `home` adds to
    every holder of the id. Holders of one id in different homes are told apart as `ID@HOME`.

    A name is `SCOPE/KEY`, with no `/` in the key. Names of one scope are what "did you mean" chooses from.
    """

    id: str
    type: EntityType
    # The note, or the folder of a unit that spans notes, or `PATH#N` for the Nth item of this id within a note.
    home: str
    path: str
    line: int = 1
    rank: int = 0
    supplement: bool = False
    title: str = ""
    format: str = ""
    # The name that nothing else may have; it is answered to like those in `names`.
    identity: Stated | None = None
    names: tuple[str, ...] = ()
    # Notes that stand for this entity when a link names them.
    notes: tuple[str, ...] = ()
    state: State | None = None
    # In an archive folder: finished, whatever its status says.
    archived: bool = False
    # Has given its id back, as Backlog.md's archive does, so another holder takes the references.
    retired: bool = False
    # From 0, the most urgent, to 4.
    priority: int | None = None
    # The latest update or creation time written in the note, in seconds since the epoch.
    updated: float | None = None
    refs: tuple[Ref, ...] = ()
    files: tuple[FileUse, ...] = ()
    requirements: tuple[RequirementEdit, ...] = ()
    # Lower case and without `#`.
    tags: tuple[Stated, ...] = ()
    # Nested keys are joined with dots. `overrides` may give a value, or only name a key with an empty one.
    defaults: dict[str, Stated] = {}
    overrides: dict[str, Stated] = {}


class Problem(Fact, frozen=True):
    """Why a file could be read only in part. `in_task` says that work may be misread because of it."""

    cause: str
    remedy: str
    line: int
    in_task: bool = False


class Facts(Fact, frozen=True):
    entities: tuple[Entity, ...] = ()
    problems: tuple[Problem, ...] = ()
