"""Backlog.md: a note for each task in `backlog/tasks`, `drafts`, `completed` or `archive`."""

import re

from msgspec.structs import replace

from crosswire.formats.body_files import planned_files
from crosswire.formats.facts import Entity, State
from crosswire.formats.ids import id_key, loose_names, name_in, task_name
from crosswire.formats.layout import BACKLOG_FOLDERS, Backlog
from crosswire.formats.references import refs_in
from crosswire.formats.source import Source
from crosswire.formats.statuses import status_of
from crosswire.formats.work import is_finished, read_work
from crosswire.notes.yaml_values import Value

_TASK_FOLDERS = ("tasks", "drafts", "completed", "archive")
_OTHER_FOLDERS = frozenset({"milestones", "docs", "decisions"})
_ID_IN_NAME = re.compile(r"((?:[^\W\d_]+-){1,2}\d+(?:\.\d+[a-z]?)*)(?![^\W_])[\s_-]*(.*)")
_DOCUMENT = re.compile(
    r"\b(?:summary|results?|report|notes|findings|analysis|review|verification|status|log|guide|roadmap|plan|strategy"
    r"|breakdown|matrix|checklist|design|architecture|specs?|specifications?)$",
    re.IGNORECASE,
)
_REPORT_TITLE = re.compile(r"\s[-–—]\s(?:overview|summary|report|results)$", re.IGNORECASE)


def read(source: Source) -> list[Entity] | None:
    at = _root(source)
    if at is None:
        return None
    named = _ID_IN_NAME.match(source.note.name)
    written_id = source.declared("id") or (source.stated(named[1], 1) if named else None)
    if written_id is None:
        return None
    root = source.folder(at)
    own_prefix = id_key(written_id.value).partition("-")[0]
    backlog = source.layout.backlogs.get(root) or Backlog("task" if own_prefix == "draft" else own_prefix)
    prefixes = ("task", id_key(backlog.prefix))

    def number(written: str) -> str:
        """An id without its prefix, which a project can change while its references keep the old one."""
        key = id_key(written)
        return next((key[len(prefix) + 1 :] for prefix in prefixes if key.startswith(prefix + "-")), key)

    def naming(written: str) -> tuple[str, ...]:
        found = _ID_IN_NAME.match(written)
        written = found[1] if found else written
        own = name_in("backlog", root, number(written)), name_in("backlog-note", root, number(written))
        if written[:1].isdigit():
            return own
        # An id with this backlog's prefix may still be a plain task's, but not another backlog's.
        return *own, *(loose_names(written) if number(written) == id_key(written) else (task_name(written),))

    own_name, fallback_name, *_ = naming(written_id.value)
    if named and not source.values("id") and _is_about_a_task(source, source.note.name[named.end(1) :]):
        part = Entity(id=f"note:{source.path}", type="note", home=source.path, path=source.path, supplement=True)
        return [replace(part, names=(fallback_name,))]
    archived, retired = source.is_archived(at + 1), source.folders[at + 1] == "archive"
    is_by_hand = not source.values("status")
    task = read_work(source, "task", written_id.value, "backlog", naming, archived=archived, labels_too=is_by_hand)
    task = replace(task, state=_on_board(task.state, backlog))
    claims_id = bool(source.values("id") or task.state)
    fields = source.note.front_matter.fields
    # `4.1` is a part of `4` even where it doesn't say so.
    parents = [fields[key] for key in ("parenttaskid", "parent") if key in fields]
    parents = parents or [Value(written_id.line, written_id.value.rpartition(".")[0])]
    reads_body = claims_id and not task.files and not is_finished(task)
    # Where the file name has another id, references may follow either.
    by_name = naming(named[1])[1:2] if named and number(named[1]) != number(written_id.value) else ()
    names = own_name if claims_id else fallback_name, *by_name, *loose_names(written_id.value, number(written_id.value))
    return [
        replace(
            task,
            identity=source.stated(own_name, written_id.line) if claims_id else None,
            names=names,
            retired=retired,
            refs=(*task.refs, *refs_in(source, parents, "CONTAINS", naming, inverse=True)),
            files=tuple(planned_files(source.path, source.note.blocks)) if reads_body else task.files,
        )
    ]


def _on_board(state: State | None, backlog: Backlog) -> State | None:
    """Backlog.md takes a board's last column for done. So do we, where no column has a name known to mean that."""
    if not state or state.known or state.word.casefold() != "".join(backlog.statuses[-1:]).casefold():
        return state
    has_done = any(status_of(word, {}) == "done" for word in backlog.statuses)
    return state if has_done else replace(state, status="done", known=True)


def _is_about_a_task(source: Source, after_id: str) -> bool:
    """Whether a note that only its file name gives an id is the task's report or design, as `task-7-SUMMARY` is."""
    from crosswire.formats.steps import begins_with_change  # its patterns are slow to compile

    if after_id.startswith(" - ") or begins_with_change(after_id.replace("-", " ")):
        return False
    is_report = _DOCUMENT.search(after_id) or _REPORT_TITLE.search(source.title())
    return (after_id.isupper() and len(after_id) > 6) or bool(is_report)


def _root(source: Source) -> int | None:
    """The index in `source.folders` of the backlog that has this note among its tasks; -1 for the vault itself."""
    folders = source.folders
    for index, name in enumerate(folders):
        if name in _TASK_FOLDERS and (
            (index > 0 and folders[index - 1] in BACKLOG_FOLDERS) or source.folder(index - 1) in source.layout.backlogs
        ):
            return None if name == "archive" and _OTHER_FOLDERS & set(folders[index + 1 : index + 2]) else index - 1
    return None
