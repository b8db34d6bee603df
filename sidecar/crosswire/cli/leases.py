"""Leases and claims, for a person to read."""

from collections.abc import Sequence

from msgspec.structs import replace

from crosswire.cli.output import bold, described, dim, place, say
from crosswire.protocol.work import FileClaim, Lease


def lease_words(lease: Lease) -> str:
    return f"claimed{f' by {lease.holder}' if lease.holder else ''} until {lease.expires.astimezone():%Y-%m-%d %H:%M}"


def show_claims(claims: Sequence[FileClaim]) -> None:
    by_file: dict[str, list[FileClaim]] = {}
    for claim in claims:
        by_file.setdefault(claim.file, []).append(claim)
    for file, on_file in by_file.items():
        say(bold(file))
        for claim in on_file:
            notes = [f"as {claim.claimed}"] * (claim.claimed != file) + (
                [lease_words(claim.lease)] if claim.lease else []
            )
            say(
                "  ",
                *described(replace(claim.task, path=None)),
                "  ",
                place(claim.path, claim.line),
                *(dim(f"  {note}") for note in notes),
            )
