"""A plan that is a folder of documents, as in Spec Kit, OpenSpec and Kiro. Each document gives a part of it."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from crosswire.formats.checklists import MARKS, open_files, progress
from crosswire.formats.facts import Entity
from crosswire.formats.ids import loose_names, name_in
from crosswire.formats.references import anywhere
from crosswire.formats.source import MAX_TITLE_CHARS, Source
from crosswire.formats.work import context_values, is_finished, read_work
from crosswire.protocol.base import Status

# Whose word on the status counts, best first. The main document usually says `Draft` for ever.
_SAYS_FINISHED, _ALL_TICKED, _SAYS_STARTED, _STEPS, _MAIN, _OTHER = range(6)

_KIND_OF_DOCUMENT = re.compile(
    r"(?:feature )?(?:specification|spec|change|proposal|requirements)[\w ]{0,12}[:：]\s*", re.I
)
_GENERIC_TITLE = re.compile(r"(?:requirements|design|proposal|spec|why|bugfix)[\w ]{0,24}|.*\[FEATURE.*", re.IGNORECASE)


class SpecFolder:
    """The folder `source.folders[at]`, among the plans of the folder at `root`."""

    def __init__(self, source: Source, format_name: str, root: int, at: int) -> None:
        self.source = source
        self.format = format_name
        self.root = source.folder(root)
        self.name = source.folder_name(at)
        self.home = source.folder(at) or "."
        self.archived = source.is_archived(root + 1, at)

    def own_name(self, written: str) -> str:
        return name_in(self.format, self.root, written)

    def naming(self, written: str) -> tuple[str, ...]:
        return self.own_name(written), *anywhere(written)

    def other_document(self, *, supplement: bool = False) -> Entity:
        return Entity(
            id=f"plan:{self.name}",
            type="plan",
            home=self.home,
            path=self.source.path,
            rank=_OTHER,
            supplement=supplement,
            title=self.name,
            format=self.format,
            names=() if supplement else (self.own_name(self.name), *loose_names(self.name)),
            notes=(self.source.path,),
            archived=self.archived,
            defaults=context_values(self.source, "defaults"),
            overrides=context_values(self.source, "overrides"),
        )

    def main_document(self) -> Entity:
        part = self._declared(labels_too=not self.archived)
        if part.state and part.state.status == "in_progress" and "review" in part.state.word.lower():
            part = replace(part, state=replace(part.state, status="open"))  # the document is in review, not the work
        status = part.state.status if part.state else "open"
        rank = _SAYS_FINISHED if status in ("done", "dropped") else _MAIN if status == "open" else _SAYS_STARTED
        title = _KIND_OF_DOCUMENT.sub("", self.source.title(), count=1)
        has_title = title and not _GENERIC_TITLE.fullmatch(title)
        return replace(part, rank=rank, title=title[:MAX_TITLE_CHARS] if has_title else self.name)

    def steps_document(self, marks: Mapping[str, Status] = MARKS) -> Entity:
        part = replace(self._declared(labels_too=False), rank=_STEPS)
        if is_finished(part):
            return replace(part, rank=_STEPS if self.archived else _ALL_TICKED, title="")
        state = progress(self.source, marks) or part.state
        rank = _ALL_TICKED if state and state.status == "done" else _STEPS
        return replace(part, rank=rank, title="", state=state, files=(*part.files, *open_files(self.source, marks)))

    def side_file(self) -> Entity:
        return replace(self._declared(labels_too=False), rank=_OTHER, supplement=True, title="", names=(), notes=())

    def _declared(self, *, labels_too: bool) -> Entity:
        part = read_work(
            self.source, "plan", self.name, self.format, self.naming, archived=self.archived, labels_too=labels_too
        )
        return replace(part, home=self.home, names=self.other_document().names)
