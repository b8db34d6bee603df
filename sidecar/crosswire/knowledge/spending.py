"""What passages will cost, before any is sent."""

from collections.abc import Iterable
from typing import NamedTuple

from crosswire.knowledge.extractors.language_model import PROMPT_BYTES

BYTES_PER_TOKEN = 3.5
# A reply names its entities twice over, and has JSON around them.
REPLY_TOKENS, REPLY_TOKENS_PER_TOKEN = 100, 2


class Tokens(NamedTuple):
    input: int
    output: int


def likely_tokens(texts: Iterable[str], max_reply_tokens: int) -> Tokens:
    sizes = [len(text.encode()) / BYTES_PER_TOKEN for text in texts]
    replies = (min(REPLY_TOKENS + REPLY_TOKENS_PER_TOKEN * size, max_reply_tokens) for size in sizes)
    return Tokens(round(sum(sizes) + len(sizes) * PROMPT_BYTES / BYTES_PER_TOKEN), round(sum(replies)))


def most_tokens(text: str, max_reply_tokens: int) -> Tokens:
    """No token is shorter than a byte."""
    return Tokens(len(text.encode()) + PROMPT_BYTES, max_reply_tokens)
