"""A run of an optional extractor over passages. Each result is kept as it comes, so a run can be stopped at any point.

Run as a module, this is the process that does so for a sidecar: a `Job` on its input, and a line out for each passage.
"""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing

import msgspec

from crosswire.errors import CrosswireError, UnavailableError
from crosswire.knowledge.choice import Choice
from crosswire.knowledge.extractors import open_extractor
from crosswire.knowledge.extractors.base import Extractor, NoReplyError, Outcome
from crosswire.knowledge.spending import most_tokens
from crosswire.knowledge.validation import validated
from crosswire.store.extractions import Extractions

MAX_SILENCES_IN_A_ROW = 3
NICENESS = 10


class Tally(msgspec.Struct):
    """`failed` passages got a useless reply; `unanswered` ones, none. `stopped` says why a run ended early."""

    read: int = 0
    failed: int = 0
    unanswered: int = 0
    cost: float = 0.0
    stopped: str = ""


class Job(msgspec.Struct):
    choice: Choice
    vault_key: str
    passages: dict[str, str]


def run(choice: Choice, kept: Extractions, passages: Mapping[str, str], *, consented: bool) -> Iterator[Tally]:
    """The tally after each passage. This is the one way by which text reaches an extractor."""
    if choice.needs_consent and not consented:
        raise UnavailableError(f"Nothing is sent to {choice.url} without consent. Run: crosswire knowledge sync")
    tally, price, silences = Tally(), choice.price, 0
    with closing(open_extractor(choice)) as extractor:
        for digest, text in passages.items():
            if kept.find(choice.name, [digest]):
                continue
            most = most_tokens(text, choice.max_reply_tokens)
            if tally.cost + price.of(*most) > choice.budget:
                tally.stopped = f"One more passage might pass the budget of ${choice.budget:g}."
                yield tally
                return
            try:
                outcome, silences = _extract(extractor, text), 0
            except NoReplyError as error:
                tally.unanswered, silences = tally.unanswered + 1, silences + 1
                # The service may have done the work at each try, and charge for it.
                tally.cost += price.of(*most) * (1 + choice.retries)
                tally.stopped = f"{error}." if silences == MAX_SILENCES_IN_A_ROW else ""
            except UnavailableError as error:
                tally.stopped = str(error)
            else:
                cost = price.of(outcome.input_tokens or most.input, outcome.output_tokens or most.output)
                kept.add(choice.name, digest, validated(outcome.facts, text.split("\n")), outcome.failure, cost)
                tally.read += 1
                tally.failed += bool(outcome.failure)
                tally.cost += cost
            yield tally
            if tally.stopped:
                return


def _extract(extractor: Extractor, text: str) -> Outcome:
    try:
        return extractor.extract(text)
    except (ValueError, TypeError, AttributeError, LookupError):
        # The SDKs take the shape of a response on trust, and fail in these ways on a proxy's error page.
        raise NoReplyError(f"The response of {extractor.choice.name} could not be read") from None


def main() -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    job = msgspec.json.decode(sys.stdin.buffer.read(), type=Job)
    try:
        for tally in run(job.choice, Extractions(job.vault_key), job.passages, consented=False):
            _tell(tally)
    except CrosswireError as error:
        _tell(Tally(stopped=str(error)))


def _tell(tally: Tally) -> None:
    """Fails once the sidecar is gone, which ends this process."""
    sys.stdout.buffer.write(msgspec.json.encode(tally) + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
