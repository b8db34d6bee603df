"""User data in `.crosswire/`. One small JSON file a record, so that git and sync tools never have to merge two."""

import glob
import hashlib
import json
from pathlib import Path
from typing import ClassVar, TypeVar

import msgspec
from msgspec import Struct

from crosswire.errors import UserDataError
from crosswire.formats.facts import Problem
from crosswire.protocol.base import Kind, Severity
from crosswire.protocol.graph import LinkType
from crosswire.vault.atomic import write_atomically

DATA_FOLDER = ".crosswire"
RECORD_VERSION = 1


class Record(Struct, frozen=True, kw_only=True):
    folder: ClassVar[str]
    version: int = RECORD_VERSION

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def path(self) -> str:
        return f"{DATA_FOLDER}/{self.folder}/{self.name}.json"


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


class Dismissal(Record, frozen=True):
    """A finding as it was when it was dismissed."""

    folder: ClassVar[str] = "dismissals"
    finding: str
    kind: Kind
    severity: Severity
    subjects: list[str]
    files: list[str]
    message: str = ""
    reason: str = ""

    @property
    def name(self) -> str:
        return _digest(self.finding)


class Link(Record, frozen=True):
    folder: ClassVar[str] = "links"
    source: str
    type: LinkType
    target: str

    @property
    def name(self) -> str:
        return _digest(self.source, self.type, self.target)


class Verdict(Record, frozen=True):
    """Whether two entities describe the same work."""

    folder: ClassVar[str] = "verdicts"
    pair: tuple[str, str]
    duplicate: bool

    @property
    def name(self) -> str:
        return _digest(*sorted(self.pair))


R = TypeVar("R", bound=Record)
SHAPES: dict[str, type[Record]] = {f"{DATA_FOLDER}/{shape.folder}": shape for shape in (Dismissal, Link, Verdict)}


def is_record(path: str) -> bool:
    return path.endswith(".json") and path.rpartition("/")[0] in SHAPES


def parse_record(path: str, content: bytes) -> Record | Problem:
    remedy = "Repair or delete the file. Until then it is ignored, and never overwritten."
    for number, line in enumerate(content.splitlines(), 1):
        if line.startswith(b"<<<<<<<"):
            return Problem(cause="it holds git conflict markers", remedy=remedy, line=number, in_task=True)
    try:
        data = json.loads(content)
        if msgspec.convert(data, Record).version > RECORD_VERSION:
            return Problem(cause="a newer Crosswire wrote it", remedy="Upgrade Crosswire.", line=1, in_task=True)
        return msgspec.convert(data, SHAPES[path.rpartition("/")[0]])
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = f"it is not a valid record ({getattr(error, 'msg', error)})"
        return Problem(cause=cause, remedy=remedy, line=getattr(error, "lineno", 1), in_task=True)


def write_record(vault: Path, record: Record) -> None:
    content = msgspec.json.format(msgspec.json.encode(record), indent=2) + b"\n"
    _change(vault, record.path, content)


def delete_record(vault: Path, path: str) -> None:
    """With the copies that a sync tool has made of it, which would keep it in force."""
    file = vault / path
    for each in sorted({file, *file.parent.glob(f"{glob.escape(file.stem)}[ .-]*.json")}):
        _change(vault, each.relative_to(vault).as_posix(), None)


def _change(vault: Path, path: str, content: bytes | None) -> None:
    file = vault / path
    try:
        if file.resolve() != file:
            raise UserDataError(f"{path} is behind a symbolic link, which Crosswire does not follow.")
        if file.exists() and isinstance(problem := parse_record(path, file.read_bytes()), Problem):
            raise UserDataError(f"{path}:{problem.line}: {problem.cause}. {problem.remedy}")
        if content is None:
            file.unlink(missing_ok=True)
        else:
            write_atomically(file, content)
    except OSError as error:
        raise UserDataError(f"Could not write {path}: {error.strerror}. Nothing was changed.") from error
