"""Patterns as in `.gitignore`."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from unicodedata import normalize

LONGEST_PATTERN = 4096


def _folded(text: str) -> str:
    return normalize("NFC", text.casefold())


@lru_cache(maxsize=4096)
def matcher(*patterns: str) -> Callable[[str], bool]:
    """Whether a path matches, in any letter case and Unicode form. Like git, it passes over a senseless pattern."""
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    sound = []
    for pattern in patterns:
        with suppress(ValueError, re.error):
            sound += [GitIgnoreSpecPattern(_folded(pattern))] if len(pattern) <= LONGEST_PATTERN else []
    # `re` would take years over `*a*a*a*a*a*a*a*a*a*a*b`.
    spec = GitIgnoreSpec(sound, backend="re2")
    return lambda path: spec.match_file(_folded(path))
