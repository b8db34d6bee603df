"""Reads a few notes, and follows references by name as the graph does."""

from crosswire.formats.layout import make_layout
from crosswire.formats.reader import read_facts
from crosswire.settings import Settings


def facts(path, text, *, vault="/vault", markers=None, cut_short=False, **settings):
    return read_facts(path, text, make_layout(Settings(**settings), markers or {}, vault), cut_short)


def entities(path, text="", **options):
    """All but the note itself."""
    return [entity for entity in facts(path, text, **options).entities if entity.type != "note"]


def one(path, text="", **options):
    return entities(path, text, **options)[0]


def note(yaml, body=""):
    return f"---\n{yaml}\n---\n{body}"


def files(entity):
    return {use.file: use.action for use in entity.files}


def refs(entity, relation="DEPENDS_ON"):
    return [ref for ref in entity.refs if ref.relation == relation]


def targets(entity, *others, relation="DEPENDS_ON"):
    """For each reference, the id of the first of `others` that answers to its best name, or None."""
    names = [(other.id, {*other.names, other.identity and other.identity.value}) for other in others]
    return [
        next((key for name in ref.names for key, known in names if name in known), None)
        for ref in refs(entity, relation)
    ]
