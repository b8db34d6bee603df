import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime

import click

from crosswire.cli.findings import show_finding, tally
from crosswire.cli.output import bold, dim, say, say_json, styled
from crosswire.cli.target import Target, on_vault
from crosswire.client.connection import Connection, SidecarGoneError
from crosswire.client.spawn import spawn_sidecar
from crosswire.errors import UnavailableError
from crosswire.protocol.findings import FINDINGS_CHANGED, HEALTH, Finding, FindingsChanged, HealthParams
from crosswire.protocol.wire import shaped
from crosswire.vault.location import Place


@click.command("watch")
@click.option("--daemon", is_flag=True, help="Leave a sidecar running in the background, until `crosswire stop`.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), help="[default: text on a terminal, else json]")
@on_vault
def command(target: Target, daemon: bool, form: str | None) -> None:
    """Report findings as they come and go.

    The findings that exist at the start come first. In JSON, each event is one line.
    """
    as_json = target.json or (form == "json" if form else not sys.stdout.isatty())
    if daemon:
        endpoint = spawn_sidecar(target.place, detached=True).endpoint
        if as_json:
            say_json({"event": "ready", "pid": endpoint.pid}, one_line=True)
        else:
            say(f"A sidecar is watching {target.place.vault} (process {endpoint.pid}). `crosswire stop` ends it.")
        return
    known: dict[str, Finding] = {}
    for number, (added, removed) in enumerate(_changes(target.place, known)):
        if not as_json:
            _show(added, removed, known)
            continue
        if not number:
            say_json({"event": "ready"}, one_line=True)
        if added or removed:
            say_json({"event": "findings", "added": added, "removed": [each.id for each in removed]}, one_line=True)


def _changes(place: Place, known: dict[str, Finding]) -> Iterator[tuple[list[Finding], list[Finding]]]:
    """What was added to and removed from `known`. If somebody else's sidecar stops, one of our own takes over."""

    def apply(added: list[Finding], removed: list[str]) -> tuple[list[Finding], list[Finding]]:
        gone = [known.pop(each) for each in removed if each in known]
        news = [finding for finding in added if known.get(finding.id) != finding]
        known.update((finding.id, finding) for finding in news)
        return news, gone

    while True:
        own = spawn_sidecar(place, detached=False)
        if sidecar := Connection.open(place, lambda *_: None):
            with closing(sidecar), suppress(SidecarGoneError):
                findings = sidecar.call(HEALTH, HealthParams(wait=False)).findings
                yield apply(findings, sorted(known.keys() - {finding.id for finding in findings}))
                while True:
                    if (message := sidecar.receive()).get("method") == FINDINGS_CHANGED.name:
                        push = shaped(message["params"], FindingsChanged)
                        yield apply(push.added, push.removed)
        if not own.endpoint.attached:
            if own.process.wait():
                raise UnavailableError(f"The sidecar failed. See {place.log_file}.")
            return


def _show(added: list[Finding], removed: list[Finding], known: dict[str, Finding]) -> None:
    for finding in removed:
        say(styled("✔ ", fg="green"), dim(finding.message))
        say()
    for finding in added:
        show_finding(finding)
    say(dim(f"{datetime.now():%H:%M:%S}  "), bold(tally(list(known.values()))), dim(". Watching; Ctrl+C stops."))
    say()
