"""Reading files from disk into rows. Runs in a worker process when there are many."""

import hashlib
import os
from typing import NamedTuple

import msgspec

from crosswire.formats.facts import Entity, Facts, Problem, Ref
from crosswire.formats.layout import Layout, is_side_file
from crosswire.graph.names import exact_name
from crosswire.notes.text import MAX_NOTE_BYTES, decode, within_limits
from crosswire.store.entities import Part, encode_entity
from crosswire.store.files import FileRow
from crosswire.vault.records import Link, is_record, parse_record
from crosswire.vault.scan import UNSETTLED, is_note, settled_stamp

FINDINGS_TIER = "findings"


class Reading(NamedTuple):
    """`content` is None when the file has the digest that it had before."""

    row: FileRow
    content: bytes | None
    parts: list[Part]


def parts_of(facts: Facts, path: str, tier: str) -> list[Part]:
    return [Part(path, tier, entity.id, encode_entity(entity)) for entity in facts.entities]


def read_files(vault: str, layout: Layout, known_digests: dict[str, bytes | None]) -> list[Reading]:
    """Files that have vanished are left out."""
    readings = (_read(vault, layout, path, digest) for path, digest in known_digests.items())
    return [reading for reading in readings if reading]


def _read(vault: str, layout: Layout, path: str, known_digest: bytes | None) -> Reading | None:
    failure = ""
    try:
        with open(os.path.join(vault, path), "rb") as stream:
            info = os.fstat(stream.fileno())
            content = stream.read(min(info.st_size, MAX_NOTE_BYTES) + 1)
        stamp, modified = settled_stamp(info), info.st_mtime
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    except OSError as error:
        content, stamp, modified, failure = b"", UNSETTLED, 0.0, error.strerror or str(error)
    digest = hashlib.sha256(failure.encode() or content).digest()[:16]
    if digest == known_digest:
        return Reading(FileRow(path, stamp, digest, modified, None), None, [])
    size, content = len(content), within_limits(content)
    facts = _facts(path, content, layout, cut_short=len(content) < size)
    problems = facts.problems
    if failure:
        problems = (Problem(cause=f"it cannot be opened ({failure})", remedy="Check the file's permissions.", line=1),)
    row = FileRow(path, stamp, digest, modified, msgspec.msgpack.encode(problems) if problems else None)
    return Reading(row, content, parts_of(facts, path, FINDINGS_TIER))


def _facts(path: str, content: bytes, layout: Layout, cut_short: bool) -> Facts:
    if is_record(path):
        return _record_facts(path, content)
    if not (is_note(path) or is_side_file(path)):
        return Facts()
    from crosswire.formats.reader import read_facts

    return read_facts(path, decode(content), layout, cut_short)


def _record_facts(path: str, content: bytes) -> Facts:
    record = parse_record(path, content)
    if isinstance(record, Problem):
        return Facts(problems=(record,))
    if not isinstance(record, Link):
        return Facts()
    ref = Ref(relation=record.type, text=record.target, path=path, line=1, names=(exact_name(record.target),))
    return Facts(entities=(Entity(id=record.source, type="note", home="", path=path, supplement=True, refs=(ref,)),))
