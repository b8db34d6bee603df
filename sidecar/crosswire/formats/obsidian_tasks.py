"""Obsidian Tasks: a checkbox with an id or a dependency, in emoji or in Dataview's spelling."""

import re
from collections import Counter

from crosswire.formats.checklists import MARKS
from crosswire.formats.facts import Entity, Ref, State
from crosswire.formats.ids import id_key, loose_names, task_name
from crosswire.formats.source import MAX_TITLE_CHARS, Source
from crosswire.formats.statuses import priority_of, status_of
from crosswire.notes.blocks import Block
from crosswire.notes.inline import Tag, links_and_tags

_MAX_LINE_CHARS = 2000
_ID = r"[A-Za-z0-9_-]++"
_PRIORITIES = "🔺⏫🔼🔽⏬"
_EMOJI_FIELDS = {"🆔": "id", "⛔": "dependson", "➕": "created"}
_ID_FIELD = re.compile(rf"🆔\ufe0f? *+({_ID})")
_DEPENDS_ON_FIELD = re.compile(rf"⛔\ufe0f? *+({_ID}(?: *+, *+{_ID})*+)")
_CODE = re.compile(r"`[^`]*`")
_LAST_FIELD = re.compile(
    rf"(?:(?P<emoji>[🆔⛔🏁➕🛫⏳⌛📅📆🗓✅❌])\ufe0f?\s*+(?P<value>{_ID}(?:\s*+,\s*+{_ID})*+)"
    rf"|(?P<priority>[{_PRIORITIES}])\ufe0f?|🔁\ufe0f?[A-Za-z0-9, !]++"
    r"|[\[(]\s*+(?P<key>\w++)::(?P<inline>[^\[\]()]*+)[\])],?"
    r"|(?<!\S)#[^\s#]++|(?<!\S)\^[A-Za-z0-9-]++)$"
)


def read(source: Source) -> list[Entity]:
    text = source.note.text
    if "🆔" not in text and "⛔" not in text and not ("::" in text and re.search(r"[\[(] *(?:id|dependsOn)::", text)):
        return []
    tasks = []
    holders: Counter[str] = Counter()
    for box in source.note.checkboxes:
        line = box.text.partition("\n")[0]
        title, fields = _split_fields(line)
        if ("id" in fields or (title and _has_dependency(fields))) and source.layout.task_line_filter in line:
            key = fields.get("id") or f"{source.path[:-3]}#{id_key(title)[:40]}"
            holders[key] += 1
            tasks.append(_task(source, box, key, f"{source.path}#{holders[key]}", title, fields))
    return tasks


def _has_dependency(fields: dict[str, str]) -> bool:
    """People who have never heard of the plugin write `⛔ blocked` too."""
    written = fields.get("dependson", "")
    return bool(written) and not (written.isalpha() and status_of(written, {}) in ("blocked", "dropped"))


def _split_fields(line: str) -> tuple[str, dict[str, str]]:
    """The plugin takes fields from the end of the line, so an emoji within the description is only a picture.

    An id is taken from anywhere, since what waits for it would otherwise be called an orphan. A dependency that
    stands elsewhere is only `likely`.
    """
    fields: dict[str, str] = {}
    line = line.rstrip()
    for _ in range(30):
        found = _LAST_FIELD.search(line, max(len(line) - _MAX_LINE_CHARS, 0))
        if not found:
            break
        if found["priority"]:
            fields["priority"] = str(_PRIORITIES.index(found["priority"]))
        elif found["key"] and found["inline"].strip():
            fields[found["key"].lower()] = found["inline"].strip()
        elif found["emoji"] in _EMOJI_FIELDS:
            fields[_EMOJI_FIELDS[found["emoji"]]] = found["value"]
        line = line[: found.start()].rstrip()
    for key, field in ("id", _ID_FIELD), ("likely", _DEPENDS_ON_FIELD):
        if key not in fields and (misplaced := field.search(_CODE.sub("", line))):
            fields[key] = misplaced[1]
    return re.sub(r"^#\S+\s+", "", line), fields


def _task(source: Source, box: Block, key: str, home: str, title: str, fields: dict[str, str]) -> Entity:
    status = source.layout.box_marks.get(box.mark) or MARKS.get(box.mark, "open")
    own_id = fields.get("id")
    tags = (found for found in links_and_tags(box.text, box.line) if isinstance(found, Tag))
    return Entity(
        id=f"task:{key}",
        type="task",
        home=home,
        path=source.path,
        line=box.line,
        title=title[:MAX_TITLE_CHARS],
        format="obsidian-tasks",
        identity=source.stated(_name(own_id), box.line) if own_id else None,
        names=loose_names(own_id) if own_id else (),
        state=State(status=status, word=f"[{box.mark}]", path=source.path, line=box.line),
        archived=source.is_archived(),
        priority=priority_of(fields.get("priority", "")),
        updated=source.latest([source.stated(fields.get("created", ""), box.line)]),
        refs=tuple(
            Ref(
                relation="DEPENDS_ON",
                text=to,
                path=source.path,
                line=box.line,
                names=(_name(to), task_name(to)),
                optional=field == "likely",
            )
            for field in ("dependson", "likely")
            for to in re.findall(_ID, fields.get(field, ""))
        ),
        tags=tuple(source.stated(tag.name.lower(), tag.line) for tag in tags),
    )


def _name(written_id: str) -> str:
    """The plugin compares its random ids exactly, so `a01` is not `a1`."""
    return f"checkbox/{written_id.replace('/', '-')}"
