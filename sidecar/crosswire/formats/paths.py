"""Paths of source files, from the way they are typed to the way they are compared."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

from crosswire.formats.facts import FileUse, is_too_long
from crosswire.formats.references import NOTHING
from crosswire.formats.source import Source
from crosswire.notes.front_matter import split_list
from crosswire.notes.keys import normal_key
from crosswire.notes.yaml_values import Value

Action = Literal["change", "create", "delete"]

MAX_ENTRY_CHARS = 4000
MAX_BRACE_EXPANSIONS = 64

ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|ogg|flac|webm|mov|mkv|canvas|base)$", re.IGNORECASE
)
_CLEAN = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)*", re.ASCII)
_PLACE = re.compile(r"(?::~?L?\d[\d,:L–+-]*|(?<!\b[CFcf])#.*|::.*|(?<=\.\w\w):\w.*|(?<=\.\w\w\w):\w.*)$")
_BRACES = re.compile(r"\{([^{},]*(?:,[^{},]*)+)\}")
_LINKED = re.compile(r"!?\[\[([^\]|#]++)[^\]]*+\]\]|\[[^\]]*\]\(([^)]+)\)|`([^`]+)`")
_REMARK = re.compile(r"\s[-–—#]\s|:\s|\s\(|(?<=\w)\((?=[\w ]+\)$)")
# A bullet, a bracket of a list in quotes, or git's letter for what is done to the file.
_AROUND = re.compile(r"^(?:[-*+AMD] |\[(?=[^\]]*$))|^([^\[]*)\]$")
_WHOLE_PATH = re.compile(r"[^\s()]*(?:\.[A-Za-z]\w*|[/*])")
_NO_PATH = re.compile(
    r"\d+|true|yes|all|many|various|multiple|several|unknown|todo|!.*|[^./\s]*\s[^./]*", re.IGNORECASE
)
_CREATES = re.compile(r"\W*(?:new|creat|add(?:ed)?\W*$|新建|新增|新規)", re.IGNORECASE)
_DELETES = re.compile(r"\W*(?:delete|remove)d?\W*$|\W*(?:删除|削除)", re.IGNORECASE)
_READS = re.compile(
    r"\W*(?:(?:read|run|verify|ref|references?|context)\W*$|(?:read|reference|context)[- ]only"
    r"|for (?:reference|context)|unchanged|no changes?\b|not (?:changed|modified)|只读|参考)",
    re.IGNORECASE,
)


def clean_paths(written: str) -> list[str]:
    """The paths that a text such as `./src/{a,b}.ts:10` stands for; none if it is no path within a repository."""
    if is_too_long(written) or "://" in written or "{{" in written or "<" in written:
        return []
    if _CLEAN.fullmatch(written):
        return [written]
    text = unicodedata.normalize("NFC", written).strip(" \"'“”‘’").replace("\\_", "_").replace("\\", "/")
    if "#/" not in text:
        text = _PLACE.sub("", text)
    paths = [text]
    while len(paths) <= MAX_BRACE_EXPANSIONS and (braces := _BRACES.search(paths[0])):
        first = paths.pop(0)
        paths += [first[: braces.start()] + part.strip() + first[braces.end() :] for part in braces[1].split(",")]
    cleaned = (posixpath.normpath(path).lstrip("/") for path in paths)
    return [path for path in cleaned if path not in ("", ".", "..") and "{" not in path]


def action_of(remark: str) -> Action | None:
    """What a remark such as `(new)` says is done to a file; None if the file is only read."""
    if _READS.match(remark):
        return None
    return "create" if _CREATES.match(remark) else "delete" if _DELETES.match(remark) else "change"


def declared_files(source: Source) -> list[FileUse]:
    return [
        FileUse(file=file, path=source.path, line=line, action=action)
        for value in source.values("files")
        for written, remark, line in _entries(value, "")
        if not (NOTHING.fullmatch(written) or _NO_PATH.fullmatch(written)) and (action := action_of(remark))
        for file in clean_paths(written)
    ]


def _entries(value: Value, remark: str) -> Iterator[tuple[str, str, int]]:
    """Each path with the remark on it: `a.ts (new)`, `{path: a.ts, action: add}`, `a.ts: new` or `create: [a.ts]`."""
    for member in value.members():
        named = {normal_key(key): field for key, field in member.fields}
        if path := named.get("path") or named.get("file"):
            action = named.get("action") or named.get("change") or named.get("type")
            yield from _entries(path, action.text if action else remark)
        elif named:
            for key, field in member.fields:
                yield from [(key, field.text, field.line)] if re.search(r"[./]", key) else _entries(field, key)
        else:
            for text in split_list(member.text) if member is value else [member.text]:
                paths, own_remark = _paths_and_remark(text[:MAX_ENTRY_CHARS])
                yield from ((written, own_remark or remark, member.line) for written in paths)


def _paths_and_remark(text: str) -> tuple[list[str], str]:
    if _WHOLE_PATH.fullmatch(text) and not text.startswith("["):
        return [text], ""
    if linked := _LINKED.match(text):
        written = linked[linked.lastindex or 0]
        if linked.lastindex == 1 and ATTACHMENT.search(written):
            return [], ""  # Obsidian's way to attach a file, not to change it
        return [written + ".md" * (linked.lastindex == 1 and not posixpath.splitext(written)[1])], text[linked.end() :]
    written, remark, *_ = *_REMARK.split(_AROUND.sub(r"\1", text), maxsplit=1), ""
    if written.isalpha() and _WHOLE_PATH.fullmatch(remark):
        written, remark = remark, written
    several = re.split(r",?\s+", written)
    return several if all(map(_WHOLE_PATH.fullmatch, several)) and "{" not in written else [written], remark
