"""A note as the readers of formats see it: its place in the vault, and the fields that all formats share."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from crosswire.formats.dates import UnclearDateError, parse_date
from crosswire.formats.facts import Problem, State, Stated
from crosswire.formats.labels import Label, labels_in
from crosswire.formats.layout import Layout
from crosswire.formats.statuses import is_status_word, priority_of, status_of
from crosswire.notes.keys import normal_key
from crosswire.notes.note import Note
from crosswire.notes.yaml_values import Value
from crosswire.settings import Field

KEYS: dict[Field, tuple[str, ...]] = {
    "id": ("id", "taskid"),
    "title": ("title",),
    "status": ("status",),
    "depends_on": ("dependson", "dependencies", "blockedby", "depends", "dependon", "dependency", "deps"),
    "blocks": ("blocks",),
    "files": ("files", "modifiedfiles", "filesmodified", "affectedfiles"),
    "priority": ("priority",),
    "created": (
        *("created", "createddate", "createdat", "datecreated", "createdon", "creationdate"),
        *("date", "started", "startedat"),
    ),
    "updated": (
        *("updated", "updateddate", "updatedat", "dateupdated", "updatedon", "lastupdated", "lastupdate"),
        *("modified", "datemodified", "lastmodified", "lastmodifiedat", "modifiedat", "modifieddate", "lastmod"),
    ),
}
ARCHIVE_FOLDER = re.compile(r"[\W\d_]*(?:archives?|archived|completed|done|closed|cancell?ed|已?归档)[\W\d_]*")
MAX_TITLE_CHARS = 200
_MARKUP = re.compile(r"[*`\[\]]")


@lru_cache(maxsize=1024)
def _past_sorting(folder: str) -> str:
    above, _, name = folder.rpartition("/")
    return above if ARCHIVE_FOLDER.fullmatch(name.lower()) or is_status_word(name) else folder


def sorting_folder(path: str) -> str:
    """The folder that holds `path`, or the one above if work is sorted into folders such as `todo` and `done`."""
    return _past_sorting(path.rpartition("/")[0])


class Source:
    def __init__(self, note: Note, layout: Layout) -> None:
        self.note = note
        self.path = note.path
        self.layout = layout
        self.problems: list[Problem] = []
        self._own_folders = note.path.split("/")[:-1]
        # In lower case, and beginning above the vault when the vault is itself a plan folder.
        self.folders = (*layout.base, *note.path.lower().split("/")[:-1])

    def folder(self, index: int) -> str:
        """The path within the vault of `folders[index]`; empty for the vault and what lies above it."""
        return "/".join(self._own_folders[: max(index + 1 - len(self.layout.base), 0)])

    def folder_name(self, index: int) -> str:
        """`folders[index]` as it is cased on disk."""
        return self.folder(index).rpartition("/")[2] or self.folders[index]

    def is_archived(self, start: int = 0, end: int | None = None) -> bool:
        return any(ARCHIVE_FOLDER.fullmatch(folder) for folder in self.folders[start:end])

    def keys(self, field: Field) -> tuple[str, ...]:
        own = self.layout.keys.get(field)
        return tuple(dict.fromkeys((*map(normal_key, own), *KEYS[field]))) if own else KEYS[field]

    def values(self, field: Field) -> list[Value]:
        """What the front matter gives for a field, under any of its keys."""
        fields = self.note.front_matter.fields
        return [fields[key] for key in self.keys(field) if key in fields] if fields else []

    def declared(self, field: Field) -> Stated | None:
        """A field's first text in the front matter."""
        for value in self.values(field):
            for member in value.members():
                if member.text:
                    return self.stated(member.text, member.line)
        return None

    def written(self, field: Field) -> Stated | None:
        """A field's text in the front matter or, failing that, in a label near the top of the body."""
        return self.declared(field) or self.labelled(*self.keys(field))

    def labelled(self, *keys: str) -> Stated | None:
        labels = (label for label in self.opening_labels if label.key in keys and label.value)
        return next((self.stated(label.value, label.line) for label in labels), None)

    @cached_property
    def opening_labels(self) -> list[Label]:
        return list(labels_in(self.note.opening_blocks))

    def stated(self, value: str, line: int) -> Stated:
        return Stated(value=value, path=self.path, line=line)

    def state(self, written: Stated | None) -> State | None:
        if written is None:
            return None
        status = status_of(written.value, self.layout.statuses)
        word = _MARKUP.sub("", written.value[:60]).strip()
        return State(status=status or "open", word=word, path=self.path, line=written.line, known=bool(status))

    def title(self) -> str:
        """The declared title, or else the heading that the note opens with, or else its name."""
        if declared := self.declared("title"):
            return declared.value[:MAX_TITLE_CHARS]
        return self.note.opening_heading[:MAX_TITLE_CHARS] or self.note.name

    def priority(self, written: Stated | None) -> int | None:
        if written:
            return priority_of(written.value)
        tags = (tag.name.lower().partition("priority/")[2] for tag in self.note.front_matter_tags)
        return next((priority_of(level) for level in tags if level), None)

    def dates(self, *, labels_too: bool) -> Iterator[Stated]:
        """All that say when the note was made or updated."""
        for field in ("updated", "created"):
            values = self.values(field)
            yield from (self.stated(date.text, date.line) for value in values for date in value.members())
            if labels_too and not values and (label := self.labelled(*self.keys(field))):
                yield label

    def latest(self, dates: Iterable[Stated], *, matters: bool = False) -> float | None:
        """A date that is unclear is a problem only if it `matters`, as it does for work in progress."""
        moments = []
        for date in dates:
            try:
                moments.append(parse_date(date.value))
            except UnclearDateError as error:
                moments.append(error.at_latest)
                if matters:
                    remedy = "Write the date as YYYY-MM-DD."
                    self.problems.append(Problem(cause=str(error), remedy=remedy, line=date.line, in_task=True))
        return max(filter(None, moments), default=None)

    def tags(self) -> tuple[Stated, ...]:
        lines = {tag.name.lower(): tag.line for tag in self.note.front_matter_tags}
        if labels := self.note.front_matter.fields.get("labels"):
            lines |= {label.text.lower().lstrip("#"): label.line for label in labels.members()}
        return tuple(self.stated(name, line) for name, line in lines.items() if name)
