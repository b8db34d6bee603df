"""Reading the files in which a project says where its imports lead."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from crosswire.code.facts import Manifest

_JSON_STRING = r'("(?:[^"\\]|\\.)*+")'
_COMMENT = re.compile(rf"{_JSON_STRING}|//[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_JSON_STRING}|,(?=\s*+[}}\]])")
_GO_MODULE = re.compile(r'^[ \t]*module\s+"?([^\s"]+)', re.MULTILINE)
_ENTRY_FIELDS = ("source", "types", "typings", "module", "main")


def read_manifest(name: str, text: str) -> Manifest:
    """One that cannot be read says nothing."""
    try:
        if name == "go.mod":
            return Manifest(found[1] if (found := _GO_MODULE.search(text)) else "")
        if name == "Cargo.toml":
            return _crate(tomllib.loads(text))
        data = _table(json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))))
        return _package(data) if name == "package.json" else _typescript(data)
    except (ValueError, RecursionError):
        return Manifest()


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _texts(value: object) -> Iterator[str]:
    """All strings in a value, such as the targets under every condition of an export."""
    if isinstance(value, str):
        yield value.encode(errors="replace").decode()
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _texts(member)


def _text(value: object) -> str:
    return next(_texts(value)) if isinstance(value, str) else ""


def _patterns(table: dict[str, Any]) -> dict[str, list[str]]:
    return {_text(pattern): list(_texts(targets)) for pattern, targets in table.items()}


def _crate(data: dict[str, Any]) -> Manifest:
    library = _table(data.get("lib"))
    name = _text(library.get("name") or _table(data.get("package")).get("name"))
    return Manifest(name.replace("-", "_"), {".": [_text(library.get("path")) or "src/lib.rs"]})


def _package(data: dict[str, Any]) -> Manifest:
    exports = data.get("exports")
    by_path = _table(exports) if any(key.startswith(".") for key in _table(exports)) else {".": exports}
    paths = _patterns(by_path | _table(data.get("imports")))
    paths.setdefault(".", []).extend(_texts([data.get(field) for field in _ENTRY_FIELDS]))
    return Manifest(_text(data.get("name")), paths)


def _typescript(data: dict[str, Any]) -> Manifest:
    options = _table(data.get("compilerOptions"))
    return Manifest(
        paths=_patterns(_table(options.get("paths"))),
        base=_text(options.get("baseUrl")) or None,
        extends=list(_texts(data.get("extends"))),
        references=list(_texts(data.get("references"))),
    )
