import threading

import click

from crosswire.cli.target import Target, on_vault
from crosswire.client.resident import Resident


@click.command("mcp")
@on_vault
def command(target: Target) -> None:
    """Serve agents by MCP, on standard input and output."""
    resident = Resident(target.place)
    # The sidecar starts and indexes while the SDK, which is slow to load, is imported.
    threading.Thread(target=resident.ensure_sidecar, daemon=True).start()
    import asyncio

    from crosswire.mcp.server import serve

    asyncio.run(serve(resident))
