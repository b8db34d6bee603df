"""From files on disk to facts. This is the work that worker processes do."""

import gc
import hashlib
import logging
import os
import re
from typing import NamedTuple

import msgspec

from crosswire.code.facts import Facts
from crosswire.code.keys import name_of
from crosswire.code.language import family_of, language_named
from crosswire.code.manifests import read_manifest
from crosswire.notes.text import decode
from crosswire.vault.scan import settled_stamp

MAX_SOURCE_BYTES = 1024 * 1024
MINIFIED_LINE_LENGTH = 300
_GENERATED_NAME = re.compile(r"[.-]min\.[cm]?js$|\.(?:pb|g|designer|generated)\.\w+$|_pb2(?:_grpc)?\.pyi?$", re.I)
_OPENING_COMMENTS = re.compile(r'(?:\s*+(?:(?://|#)[^\n]*+|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)))*+', re.DOTALL)
_GENERATED_MARK = re.compile(
    r"@generated\b|<auto-?generated"
    r"|generated\b.{0,200}\bdo not (?:edit|modify)|do not (?:edit|modify)\b.{0,200}generated",
    re.IGNORECASE | re.DOTALL,
)

log = logging.getLogger(__name__)


class Job(NamedTuple):
    key: str
    location: str
    known_digest: bytes | None


class Reading(NamedTuple):
    """`data` is the encoded `Facts` or `Manifest`: None for a file that is skipped, or whose `digest` was known."""

    key: str
    stamp: str
    digest: bytes | None = None
    data: bytes | None = None


def read_bytes(location: str) -> tuple[bytes, os.stat_result]:
    """Nothing of a file that is too large. Raises OSError for a link, which may have replaced it since the scan."""
    flags = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
    with open(os.open(location, flags), "rb") as stream:
        info = os.fstat(stream.fileno())
        return stream.read(MAX_SOURCE_BYTES) or b"" if info.st_size <= MAX_SOURCE_BYTES else b"\0", info


def digest_of(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]


def is_written_by_hand(key: str, text: str) -> bool:
    is_minified = len(text) > 1000 and len(text) / (text.count("\n") + 1) > MINIFIED_LINE_LENGTH
    opening = _OPENING_COMMENTS.match(text[:2000])
    is_generated = _GENERATED_NAME.search(key) or (opening and _GENERATED_MARK.search(opening[0]))
    return not ("\0" in text or is_minified or is_generated)


def facts_of(key: str, text: str) -> Facts | None:
    family = family_of(key)
    if not family or not is_written_by_hand(key, text):
        return None
    return language_named(family).reader(key)(key, text.encode()).read()


def read_sources(jobs: list[Job]) -> list[Reading]:
    # Reading makes millions of small objects, and the collector would look through them again and again.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return list(map(_read, jobs))
    finally:
        if was_collecting:
            gc.enable()


def _read(job: Job) -> Reading:
    try:
        content, info = read_bytes(job.location)
    except OSError:
        return Reading(job.key, "")
    reading = Reading(job.key, settled_stamp(info), digest_of(content))
    if reading.digest == job.known_digest:
        return reading
    text = decode(content)
    try:
        found = facts_of(job.key, text) if family_of(job.key) else read_manifest(name_of(job.key), text)
    except Exception:
        # One file that trips a reader must not cost all others their place in the graph.
        log.exception("Could not read %s.", job.key)
        return reading
    return reading._replace(data=None if found is None else msgspec.msgpack.encode(found))
