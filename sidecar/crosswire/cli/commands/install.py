from pathlib import Path

import click

from crosswire.cli.installation import install_plugin
from crosswire.cli.output import bold, say, say_json
from crosswire.cli.target import FOLDER, Target, on_vault
from crosswire.vault.location import existing_folder


@click.command("install")
@click.argument("folder", metavar="[VAULT]", type=FOLDER, required=False)
@on_vault
def command(target: Target, folder: Path | None) -> None:
    """Put the Obsidian plugin in a vault."""
    installed = install_plugin(existing_folder(folder, "vault") if folder else target.place.vault)
    if target.json:
        say_json({"installed": str(installed)})
    else:
        say("Installed the plugin in ", bold(str(installed)), ".")
        say("Open the vault in Obsidian, or reload it if it is open. Then, under Settings → Community plugins, turn on")
        say("community plugins and switch on Crosswire.")
