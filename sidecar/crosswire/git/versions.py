"""The versions of files that strands hold, committed or on disk."""

import hashlib
from collections.abc import Iterable

from crosswire.git.checkouts import ON_DISK, read_working_file
from crosswire.git.lines import with_plain_line_ends
from crosswire.git.objects import FileChange, read_blobs
from crosswire.git.run import Git
from crosswire.git.survey import Strand


class Versions:
    """Contents by blob id. A file on disk gets the id that git would give it, though nothing is stored."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._contents: dict[str, bytes | None] = {}

    def id_of(self, strand: Strand, change: FileChange) -> str:
        """Of the strand's own version. It stays `ON_DISK`, and has no content, for a file that cannot be read."""
        if change.new != ON_DISK or not strand.checkout:
            return change.new
        if (content := read_working_file(strand.checkout / change.path)) is None:
            return ON_DISK
        content = with_plain_line_ends(content)
        algorithm = "sha1" if len(strand.tip) == 40 else "sha256"
        blob = hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
        self._contents[blob] = content
        return blob

    async def load(self, blobs: Iterable[str]) -> None:
        wanted = set(blobs) - self._contents.keys() - {ON_DISK}
        self._contents |= dict.fromkeys(wanted) | await read_blobs(self._git, wanted)

    def content(self, blob: str) -> bytes | None:
        return self._contents.get(blob)
