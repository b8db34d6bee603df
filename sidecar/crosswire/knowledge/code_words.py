"""The names of concepts that code might hold, in its identifiers and comments."""

import re
from collections.abc import Iterator

from crosswire.knowledge.english import FUNCTION_WORDS
from crosswire.knowledge.names import key_of

LONGEST_NAME_WORDS = 4
MAX_COMMENT_CHARS = 1000

_CLAUSE_END = re.compile(r"[,;:()\[\]{}\"`=]|\.\s")
_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\dA-Za-z_]+")


def keys_in(text: str) -> Iterator[str]:
    """Of every short run of words, the longest first. `rateLimiter` and `rate_limiter` are two words each."""
    clauses = [_WORD.findall(clause) for clause in _CLAUSE_END.split(text[:MAX_COMMENT_CHARS])]
    for length in range(LONGEST_NAME_WORDS, 0, -1):
        for words in clauses:
            for start in range(len(words) - length + 1):
                run = words[start : start + length]
                if (
                    FUNCTION_WORDS.isdisjoint((run[0].lower(), run[-1].lower()))
                    and len(key := key_of(" ".join(run))) > 2
                ):
                    yield key
