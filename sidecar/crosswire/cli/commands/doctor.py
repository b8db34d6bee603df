import click

from crosswire.cli.diagnosis import Diagnosis, diagnose
from crosswire.cli.output import bold, dim, say, styled
from crosswire.cli.target import Target, on_vault

MARKS = {"ok": styled("✔", fg="green"), "note": styled("•", fg="blue"), "problem": styled("✖", fg="red")}


@click.command("doctor")
@on_vault
def command(target: Target) -> None:
    """Check the set-up, and say how to mend what is wrong."""
    target.show(diagnose(target), _show)


def _show(diagnosis: Diagnosis) -> None:
    width = max(len(check.name) for check in diagnosis.checks)
    for check in diagnosis.checks:
        say(MARKS[check.result], " ", bold(f"{check.name:<{width}}"), "  ", check.detail)
        for line in check.advice:
            say(" " * (width + 4), dim(line))
