"""The built plugin, and its place in a vault."""

import os
import sysconfig
from pathlib import Path
from shutil import which

import crosswire
from crosswire.errors import InvalidRequestError, UnavailableError
from crosswire.vault.atomic import write_atomically
from crosswire.vault.location import HOME_VARIABLE
from crosswire.vault.obsidian import config_folder

PLUGIN_FILES = ("main.js", "manifest.json", "styles.css")


def built_plugin() -> Path:
    """A wheel carries it; in a checkout it is where `npm run build` leaves it."""
    package = Path(crosswire.__file__).parent
    for folder in (package / "plugin", package.parents[1] / "obsidian-plugin/dist"):
        if all((folder / name).is_file() for name in PLUGIN_FILES):
            return folder
    raise UnavailableError("The plugin has not been built. Run `npm ci` and `npm run build` in the checkout.")


def plugin_folder(vault: Path) -> Path:
    return vault / config_folder(vault) / "plugins/crosswire"


def program_pointer() -> Path:
    """Where the plugin learns which program to run. Outside the vault, so that a shared vault never decides that.

    The place is the same on every system: Obsidian does not see a shell's `XDG_*` variables, nor what the Microsoft
    Store's Python writes under `AppData`.
    """
    return Path(os.environ.get(HOME_VARIABLE) or Path.home() / ".config/crosswire") / "program"


def install_plugin(vault: Path) -> Path:
    source, folder = built_plugin(), plugin_folder(vault)
    if not folder.resolve().is_relative_to(vault):
        raise InvalidRequestError(
            f"{folder} leads out of the vault. If that is meant, copy the files of {source} there."
        )
    for name in PLUGIN_FILES:
        write_atomically(folder / name, (source / name).read_bytes())
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    programs = (which("crosswire", path=sysconfig.get_path("scripts", scheme)) for scheme in schemes)
    if program := next(filter(None, programs), None):
        write_atomically(program_pointer(), program.encode(), 0o600)
    return folder
