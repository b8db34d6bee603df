"""Keys and labels, however they are spelled."""

from functools import lru_cache


@lru_cache(maxsize=4096)
def normal_key(key: str) -> str:
    """One form for `depends_on`, `dependsOn` and `Depends on`."""
    return "".join(filter(str.isalnum, key.casefold()))
