"""Which file a link names, decided as Obsidian decides it."""

import posixpath
import unicodedata
from collections.abc import Callable, Sequence


def name_key(path_or_link: str) -> str:
    """The file name under which a path is indexed or a link is looked up. A link has no `#heading` or `|label`."""
    return _fold(path_or_link.rpartition("/")[2]).strip().removesuffix(".md")


def resolve_link(link: str, source: str, paths_named: Callable[[str], Sequence[str]]) -> str | None:
    """The path that `link` means when it is written in the note `source`. An empty link means that note."""
    if not link:
        return source
    candidates = paths_named(name_key(link))
    return _best_match(link, source, candidates) or _best_match(link + ".md", source, candidates)


def _best_match(link: str, source: str, candidates: Sequence[str]) -> str | None:
    folder = _fold(posixpath.dirname(source))
    wanted = _fold(link)
    if wanted.startswith(("./", "../")):
        wanted = posixpath.normpath(posixpath.join("/", folder, wanted))
    from_root = wanted.startswith("/")
    wanted = wanted.lstrip("/")

    def preference(path: str) -> tuple[bool, bool, int, bool, str]:
        folded = _fold(path)
        return folded != wanted, not folded.startswith(folder + "/"), len(path), link not in path, path

    matches = [
        path for path in candidates if _fold(path) == wanted or (not from_root and _fold(path).endswith("/" + wanted))
    ]
    return min(matches, key=preference, default=None)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())
