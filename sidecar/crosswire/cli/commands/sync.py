import click

from crosswire.cli.output import bold, counted, dim, say, warn
from crosswire.cli.target import Target, on_vault
from crosswire.cli.team_options import server_option, team_password
from crosswire.client.spawn import spawn_sidecar
from crosswire.protocol.team import SYNC, SyncParams, SyncReply


@click.command("sync")
@server_option
@click.option("--verify", is_flag=True, help="Compare and send nothing. Exit with 1 if the mirror differs.")
@click.option("--remove", is_flag=True, help="Take this vault off the server.")
@on_vault
def command(target: Target, server: str | None, verify: bool, remove: bool) -> None:
    """Mirror this vault to the team's graph server."""
    # Holding the vault's lock here would make every other command wait for the server too.
    with spawn_sidecar(target.place, detached=False, on_demand=True).process:
        reply = target.ask(SYNC, SyncParams(server=server, password=team_password(), verify=verify, remove=remove))
    target.show(reply, _show_removal if remove else _show)
    for warning in reply.warnings:
        warn(warning)
    if reply.difference and reply.difference.examples:
        click.get_current_context().exit(1)


def _show(reply: SyncReply) -> None:
    size = f"{counted(reply.nodes, 'node')} and {counted(reply.edges, 'edge')}"
    found = reply.difference
    if found is None:
        say(bold(reply.source), f" is on {reply.server}: {size}. Sent {counted(reply.sent, 'change')}.")
    elif not found.examples:
        say(bold(reply.source), f" and its mirror on {reply.server} are equal: {size}.")
    else:
        counts = f"{found.missing:,} missing, {found.changed:,} changed, {found.extra:,} extra"
        say(bold(reply.source), f" differs from its mirror on {reply.server}: {counts}.")
        for example in found.examples:
            say("    ", dim(example))
        say("  → `crosswire sync` puts that right.")


def _show_removal(reply: SyncReply) -> None:
    say(bold(reply.source), f" is no longer on {reply.server}. Removed {counted(reply.sent, 'node')}.")
