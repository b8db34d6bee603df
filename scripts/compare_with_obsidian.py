"""Compare Crosswire's reading of notes with what Obsidian recorded for them.

    python scripts/compare_with_obsidian.py CHECKOUT

CHECKOUT is a copy of obsidian-tasks-group/obsidian-tasks, whose tests keep the app's metadata cache for a sample vault.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from crosswire.notes.links import name_key, resolve_link
from crosswire.notes.note import Note
from crosswire.notes.yaml_values import Value

RECORDS = "tests/Obsidian/__test_data__"
VAULT = "resources/sample_vaults/Tasks-Demo"

Readings = tuple[str, Iterable[Hashable], Iterable[Hashable]]


@dataclass
class Agreement:
    agreed: int = 0
    only_obsidian: list[tuple[str, Hashable]] = field(default_factory=list)
    only_crosswire: list[tuple[str, Hashable]] = field(default_factory=list)


def compare(checkout: Path) -> dict[str, Agreement]:
    records = [orjson.loads(path.read_bytes()) for path in sorted((checkout / RECORDS).glob("*.json"))]
    # Attachments may have been left out of the copy, so the files that links led to count as present.
    paths = {path.relative_to(checkout / VAULT).as_posix() for path in (checkout / VAULT).rglob("*.*")}
    paths |= {path for record in records for path in record["resolveLinkToPath"].values() if path}
    named: defaultdict[str, list[str]] = defaultdict(list)
    for path in paths:
        named[name_key(path)].append(path)
    results: defaultdict[str, Agreement] = defaultdict(Agreement)
    for record in records:
        note = Note(record["filePath"], record["fileContents"])
        for what, theirs, ours in (*_readings(note, record["cachedMetadata"]), _targets(note, record, named)):
            recorded, read = Counter(theirs), Counter(ours)
            results[what].agreed += (recorded & read).total()
            results[what].only_obsidian += [(note.path, item) for item in (recorded - read).elements()]
            results[what].only_crosswire += [(note.path, item) for item in (read - recorded).elements()]
    return results


def _readings(note: Note, cache: dict[str, Any]) -> Iterator[Readings]:
    def recorded(key: str) -> list[tuple[int, Any]]:
        return [(item["position"]["start"]["line"] + 1, item) for item in cache.get(key, [])]

    yield (
        "headings",
        [(line, item["level"], item["heading"]) for line, item in recorded("headings")],
        [(block.line, block.level, block.text) for block in note.headings],
    )
    for key, embed in ("links", False), ("embeds", True):
        yield (
            key,
            [(line, *_parts(item["link"])) for line, item in recorded(key)],
            [(it.line, it.target, it.subpath) for it in note.links if it.embed == embed and not it.in_front_matter],
        )
    yield (
        "front matter links",
        [_parts(item["link"]) for item in cache.get("frontmatterLinks", [])],
        [(link.target, link.subpath) for link in note.links if link.in_front_matter],
    )
    yield (
        "tags in the body",
        [(line, item["tag"]) for line, item in recorded("tags")],
        [(tag.line, f"#{tag.name}") for tag in note.tags if not tag.in_front_matter],
    )
    yield (
        "list items, with box and parent",
        [(line, item.get("task", ""), max(item["parent"] + 1, 0)) for line, item in recorded("listItems")],
        [
            (block.line, block.mark, 0 if block.parent is None else note.blocks[block.parent].line)
            for block in note.blocks
            if block.kind == "item"
        ],
    )
    yield (
        "front matter values",
        [text for value in (cache.get("frontmatter") or {}).values() for text in _recorded_scalars(value)],
        [text for value in note.front_matter.fields.values() for text in _scalars(value)],
    )


def _targets(note: Note, record: dict[str, Any], named: dict[str, list[str]]) -> Readings:
    theirs = record["resolveLinkToPath"]
    return (
        "link targets",
        theirs.items(),
        [(link, resolve_link(_parts(link)[0], note.path, lambda name: named.get(name, []))) for link in theirs],
    )


def _parts(link: str) -> tuple[str, str]:
    target, _, subpath = link.partition("#")
    return target.strip(), subpath.strip()


def _recorded_scalars(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _recorded_scalars(inner)
    elif value not in (None, ""):
        yield value.strip() if isinstance(value, str) else orjson.dumps(value).decode()


def _scalars(value: Value) -> Iterator[str]:
    for member in value.members():
        yield from [member.text] if member.text else []
        for _, inner in member.fields:
            yield from _scalars(inner)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    results = compare(parser.parse_args().checkout)
    if not results:
        sys.exit(f"No records in {RECORDS}.")
    print("| | Agree | Only Obsidian | Only Crosswire |\n| --- | --- | --- | --- |")
    for what, result in results.items():
        print(f"| {what} | {result.agreed} | {len(result.only_obsidian)} | {len(result.only_crosswire)} |")
    for what, result in results.items():
        for side, differences in ("Obsidian", result.only_obsidian), ("Crosswire", result.only_crosswire):
            for path, item in differences:
                print(f"{path}: {what}: only {side} has {item}", file=sys.stderr)


if __name__ == "__main__":
    main()
