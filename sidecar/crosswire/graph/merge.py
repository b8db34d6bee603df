"""Merging the parts that ask for one id into entities."""

from collections import defaultdict

from msgspec.structs import replace

from crosswire.formats.facts import Entity


def merge_parts(wanted: str, parts: list[Entity]) -> list[Entity]:
    if len(parts) == 1:
        return [] if parts[0].supplement else parts
    by_home: defaultdict[str, list[Entity]] = defaultdict(list)
    for part in parts:
        by_home[part.home].append(part)
    for_all = by_home.pop("", [])
    homes = {home: own for home, own in by_home.items() if not all(part.supplement for part in own)}
    return [_merge(wanted if len(homes) == 1 else f"{wanted}@{home}", own + for_all) for home, own in homes.items()]


def _merge(entity_id: str, parts: list[Entity]) -> Entity:
    parts = sorted(parts, key=lambda part: (part.supplement, part.rank))
    return replace(
        parts[0],
        id=entity_id,
        title=next((part.title for part in parts if part.title), ""),
        identity=next((part.identity for part in parts if part.identity), None),
        state=next((part.state for part in parts if part.state), None),
        priority=next((part.priority for part in parts if part.priority is not None), None),
        updated=max((part.updated for part in parts if part.updated is not None), default=None),
        archived=any(part.archived for part in parts),
        retired=any(part.retired for part in parts),
        names=tuple(dict.fromkeys(name for part in parts for name in part.names)),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        refs=tuple(ref for part in parts for ref in part.refs),
        files=tuple(use for part in parts for use in part.files),
        requirements=tuple(edit for part in parts for edit in part.requirements),
        tags=tuple(tag for part in parts for tag in part.tags),
        defaults={key: value for part in reversed(parts) for key, value in part.defaults.items()},
        overrides={key: value for part in reversed(parts) for key, value in part.overrides.items()},
    )
