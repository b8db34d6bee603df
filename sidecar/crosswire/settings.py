"""A vault's own settings, from `.crosswire/config.toml`. They can name no program, server or outside folder."""

import os
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from crosswire.errors import SettingsError
from crosswire.protocol.base import Kind, Severity, Status
from crosswire.toml_file import read_toml

SETTINGS_PATH = ".crosswire/config.toml"

Field = Literal["id", "title", "status", "depends_on", "blocks", "files", "priority", "created", "updated"]

CHANGED_BY_EVERYONE = (
    "*.lock",
    "*.lockb",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "packages.lock.json",
    "go.sum",
    "CHANGELOG",
    "CHANGELOG.md",
    "CHANGELOG.rst",
    "CHANGELOG.txt",
    "CHANGES.md",
    "CHANGES.rst",
)


class Ignore(Struct, frozen=True, forbid_unknown_fields=True):
    notes: Annotated[tuple[str, ...], Meta(description="Notes that are not read, as `.gitignore` patterns.")] = ()
    files: Annotated[
        tuple[str, ...], Meta(description="Files that never make an overlap, as `.gitignore` patterns.")
    ] = CHANGED_BY_EVERYONE


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    stale_days: Annotated[int, Meta(ge=1, le=36_500, description="Days without an update that make work stale.")] = 7
    keys: Annotated[dict[Field, tuple[str, ...]], Meta(description="Further front matter keys for a field.")] = {}
    statuses: Annotated[dict[Status, tuple[str, ...]], Meta(description="Further words for a status.")] = {}
    ignore: Ignore = Ignore()
    severity: Annotated[
        dict[Kind, Severity | Literal["off"]], Meta(description="`critical`, `warning`, `info` or `off` for a rule.")
    ] = {}


def load_settings(vault: Path) -> Settings:
    file = vault / SETTINGS_PATH
    # An error quotes the faulty line, which must not be one of some other file.
    if os.path.isfile(file) and not file.resolve().is_relative_to(vault.resolve()):
        raise SettingsError(f"{SETTINGS_PATH} is behind a symbolic link that leads out of the vault.")
    return read_toml(file, Settings, shown_as=SETTINGS_PATH)
