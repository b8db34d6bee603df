"""One normal form for an id, and the names by which references find entities."""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import quote

_PART = re.compile(r"\d+|[^\d\s\-_./\\#:,\u200b-\u2015\ufeff]+(?:#(?![\d\s]))?")
_WITHIN_A_REFERENCE = re.compile(r"(?:(?:task|issue|ticket)\W*)?([a-z]*-?#?\d[\d.]*?)(?:\.md|\s.*)?", re.IGNORECASE)
_MAX_ALIAS_CHARS = 200


@lru_cache(maxsize=4096)
def id_key(text: str) -> str:
    """The same for `BACK-012.3`, `back 12.03` and `Back12/3`, but not for `BACK-12.30`. It holds no `/`."""
    parts = _PART.findall(unicodedata.normalize("NFKC", text).casefold())
    return "-".join(part.lstrip("0") or "0" if part.isdigit() else part for part in parts)


@lru_cache(maxsize=4096)
def name_in(scope: str, folder: str, written_id: str) -> str:
    """The name of an id that means something only within a folder."""
    return f"{scope}:{quote(folder, safe='')}/{id_key(written_id)}"


def loose_names(*written_ids: str) -> tuple[str, ...]:
    """The names under which ids are found from anywhere."""
    return tuple(dict.fromkeys(f"id/{key}" for written in written_ids if (key := id_key(written))))


def task_name(written_id: str) -> str:
    """Tried before the loose name, which a plan's feature or a decision may share with a task."""
    return f"task/{id_key(written_id)}"


def guessed_names(written: str, own_id: str) -> tuple[str, ...]:
    """What a reference that names nothing still plainly means: W-2 for `W-2 Design it` or, from W-1, for `2`."""
    found = _WITHIN_A_REFERENCE.fullmatch(written)
    if not found:
        return ()
    key = id_key(found[1])
    return task_name(key), task_name(own_id.rstrip("0123456789.") + key if key[:1].isdigit() else key)


def alias_names(*aliases: str) -> tuple[str, ...]:
    """Tried last, when no id and no file name answers to a reference."""
    return tuple(dict.fromkeys(f"alias/{key}" for alias in aliases if (key := id_key(alias[:_MAX_ALIAS_CHARS]))))
