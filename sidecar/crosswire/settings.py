"""A vault's own settings, from `.crosswire/config.toml`. They can name no program, server or outside folder."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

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
    """Patterns as in `.gitignore`: `notes` are not read, and `files` never make an overlap."""

    notes: tuple[str, ...] = ()
    files: tuple[str, ...] = CHANGED_BY_EVERYONE


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """`keys` adds a team's own front matter keys to a field, and `statuses` its own words to a status."""

    stale_days: Annotated[int, Meta(ge=1, le=36_500)] = 7
    keys: dict[Field, tuple[str, ...]] = {}
    statuses: dict[Status, tuple[str, ...]] = {}
    ignore: Ignore = Ignore()
    severity: dict[Kind, Severity | Literal["off"]] = {}


def load_settings(vault: Path) -> Settings:
    return read_toml(vault / SETTINGS_PATH, Settings, shown_as=SETTINGS_PATH)
