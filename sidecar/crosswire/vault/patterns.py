"""Patterns as in `.gitignore`."""

from collections.abc import Callable
from functools import lru_cache


@lru_cache(maxsize=4096)
def matcher(*patterns: str) -> Callable[[str], bool]:
    """Whether a path matches, in any letter case."""
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines([pattern.casefold() for pattern in patterns], backend="simple")
    return lambda path: spec.match_file(path.casefold())
