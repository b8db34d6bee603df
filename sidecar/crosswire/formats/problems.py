"""Why a note could be read only in part."""

import re
from collections.abc import Iterator

from crosswire.formats.facts import Problem
from crosswire.formats.source import Source
from crosswire.notes.text import MAX_NOTE_BYTES, MAX_NOTE_LINES
from crosswire.settings import Field

_FIELDS_OF_FINDINGS: tuple[Field, ...] = ("id", "status", "depends_on", "blocks", "files", "updated")
_SAVE_AS_UTF8 = "Save the note as UTF-8."
_STATUS_KEY = re.compile(r"^\W*status\b", re.IGNORECASE | re.MULTILINE)


def problems_of(source: Source, *, is_work: bool, cut_short: bool) -> Iterator[Problem]:
    text = source.note.text
    if cut_short:
        yield Problem(
            cause=f"only the first {MAX_NOTE_BYTES // 2**20} MB and {MAX_NOTE_LINES:,} lines of a note are read",
            remedy="Split the note.",
            line=text.count("\n") + 1,
            in_task=is_work,
        )
    if text.count("\0", 0, 100) > 3:
        in_task = is_work or bool(_STATUS_KEY.search(text[:4000].replace("\0", "")))
        yield Problem(cause="the note is UTF-16 or binary, not UTF-8", remedy=_SAVE_AS_UTF8, line=1, in_task=in_task)
        return
    # The last character of a note that was cut short may be half of one.
    if damage := [at for mark in "\ufffd\0" if (at := text.find(mark, 0, len(text) - cut_short)) >= 0]:
        at = min(damage)
        yield Problem(
            cause="a character is not UTF-8 text, or was lost when the text was converted",
            remedy=f"Type it again. {_SAVE_AS_UTF8}",
            line=text.count("\n", 0, at) + 1,
            in_task=is_work and at < source.note.front_matter.end,
        )
    front_matter = source.note.front_matter
    for flaw in front_matter.flaws:
        keys = {"", "defaults", "overrides", *(key for field in _FIELDS_OF_FINDINGS for key in source.keys(field))}
        # The flaw may be all that keeps the note from being seen as a task.
        may_be_work = is_work or bool(source.values("depends_on") or (source.values("id") and source.values("status")))
        remedy = "Correct the front matter."
        yield Problem(cause=flaw.cause, remedy=remedy, line=flaw.line, in_task=may_be_work and flaw.key in keys)
