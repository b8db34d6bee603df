"""Progress of long work, on standard error."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from crosswire.cli.output import plain, say
from crosswire.protocol.index import StatusReply

if TYPE_CHECKING:
    import rich.progress

PATIENCE_SECONDS = 0.5
LOG_EVERY_SECONDS = 5.0


class Progress:
    """A bar on a terminal; elsewhere, a line now and then."""

    def __init__(self) -> None:
        self._quiet_until = time.monotonic() + (PATIENCE_SECONDS if sys.stderr.isatty() else LOG_EVERY_SECONDS)
        self._bar: rich.progress.Progress | None = None
        self._done: dict[str, int] = {}

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def show(self, status: StatusReply) -> None:
        busy = [tier for tier in status.tiers if tier.state in ("working", "downloading")]
        # Tiers that this command does not run stay behind for good, so show one that moves.
        moving = [
            tier for tier in busy if self._done.get(tier.name, tier.done) != tier.done or tier.state == "downloading"
        ]
        self._done = {tier.name: tier.done for tier in busy}
        if not moving or time.monotonic() < self._quiet_until:
            return
        tier = moving[0]
        what = plain(tier.detail) if tier.state == "downloading" else f"Indexing ({tier.name})"
        if sys.stderr.isatty():
            bar = self._bar = self._bar or _start_bar()
            bar.update(bar.task_ids[0], description=what, completed=tier.done, total=tier.total or None)
        else:
            say(f"{what}: {tier.done:,} of {tier.total:,}", err=True)
            self._quiet_until = time.monotonic() + LOG_EVERY_SECONDS


def _start_bar() -> rich.progress.Progress:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, TextColumn
    from rich.progress import Progress as Bar

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    bar = Bar(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("")
    bar.start()
    return bar
