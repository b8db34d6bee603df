"""The names of concepts that code might hold, in its identifiers and comments."""

import re

from crosswire.knowledge.english import FUNCTION_WORDS
from crosswire.knowledge.names import keys_along, pieces_of

LONGEST_NAME_WORDS = 4
MAX_COMMENT_CHARS = 600

_CLAUSE_END = re.compile(r"[,;:()\[\]{}\"`=]|\.\s")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


def keys_in(text: str) -> list[str]:
    """Of every short run of words, the longest first. `rateLimiter` and `rate_limiter` are two words each."""
    keys = []
    for words in map(pieces_of, _CLAUSE_END.split(_HUMP.sub(" ", text[:MAX_COMMENT_CHARS]))):
        for start, first in enumerate(words):
            if first not in FUNCTION_WORDS:
                run = words[start : start + LONGEST_NAME_WORDS]
                keys += [key for last, key in zip(run, keys_along(run), strict=True) if last not in FUNCTION_WORDS]
    return sorted((key for key in keys if len(key) > 2), key=len, reverse=True)
