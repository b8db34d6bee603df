"""What an optional extractor is."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from crosswire.knowledge.choice import Choice
from crosswire.knowledge.facts import Extraction


class Outcome(NamedTuple):
    """`failure` says why a reply was of no use. The tokens are None where the service did not count them."""

    facts: Extraction
    failure: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None


class NoReplyError(Exception):
    """This passage got no answer, though the next one may. It can be asked about again."""


class Extractor(ABC):
    def __init__(self, choice: Choice) -> None:
        self.choice = choice

    @abstractmethod
    def extract(self, text: str) -> Outcome:
        """Not yet validated. Raises `UnavailableError` when no other passage would fare any better."""

    def close(self) -> None:  # noqa: B027
        """Let go of connections."""
