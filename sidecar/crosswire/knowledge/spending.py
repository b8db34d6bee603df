"""What passages will cost, before any is sent."""

from collections.abc import Iterable
from typing import NamedTuple

from crosswire.knowledge.extractors.language_model import MAX_OUTPUT_TOKENS, PROMPT_BYTES

BYTES_PER_TOKEN = 3.5
# A reply names its entities twice over, and has JSON around them.
REPLY_TOKENS, REPLY_TOKENS_PER_TOKEN = 100, 2


class Tokens(NamedTuple):
    input: int
    output: int


def likely_tokens(texts: Iterable[str]) -> Tokens:
    sizes = [len(text.encode()) / BYTES_PER_TOKEN for text in texts]
    replies = (min(REPLY_TOKENS + REPLY_TOKENS_PER_TOKEN * size, MAX_OUTPUT_TOKENS) for size in sizes)
    return Tokens(round(sum(sizes) + len(sizes) * PROMPT_BYTES / BYTES_PER_TOKEN), round(sum(replies)))


def most_tokens(text: str) -> Tokens:
    """No token is shorter than a byte."""
    return Tokens(len(text.encode()) + PROMPT_BYTES, MAX_OUTPUT_TOKENS)
