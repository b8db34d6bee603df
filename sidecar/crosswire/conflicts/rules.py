"""The rules that need only the notes, and so run on every save. Later tiers run their own."""

from crosswire.conflicts import (
    context_conflict,
    cycle,
    duplicate_id,
    file_overlap,
    orphan_dependency,
    requirement_overlap,
    stale_wip,
    supersession,
    unreadable_note,
)

RULES = (
    file_overlap.review,
    cycle.review,
    orphan_dependency.review,
    stale_wip.review,
    duplicate_id.review,
    requirement_overlap.review,
    supersession.review,
    context_conflict.review,
    unreadable_note.review,
)
