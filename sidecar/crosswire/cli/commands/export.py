from typing import get_args

import click

from crosswire.cli.options import plan_option
from crosswire.cli.output import say_json
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.graph import EXPORT, ExportFormat, ExportParams


@click.command("export")
@click.option(
    "--format",
    "form",
    type=click.Choice(get_args(ExportFormat)),
    default="json",
    show_default=True,
    help="What to write. A Mermaid diagram has only work, decisions and what they touch.",
)
@plan_option
@on_vault
def command(target: Target, form: ExportFormat, plan: str | None) -> None:
    """Write the graph to standard output."""
    reply = target.ask(EXPORT, ExportParams(format=form, plan=plan))
    if reply.text is None or target.json:
        say_json(reply)
    else:
        click.echo(reply.text, nl=False)
