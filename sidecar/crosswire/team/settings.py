"""The user's own `team.toml`. A vault can never name a server."""

import re
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from crosswire.errors import SettingsError
from crosswire.toml_file import read_toml
from crosswire.vault.location import user_config_home

QUOTED_LINE = re.compile(r"(?<=\d: )`.*`: (?=Expected|Object|Invalid)")


class TeamSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """`vaults` are the folders whose vaults are mirrored unasked. `repositories` maps one remote to another."""

    server: str = ""
    password: str = ""
    ca_file: str = ""
    vaults: tuple[str, ...] = ()
    name: str = ""
    text: bool = False
    forget_after_days: Annotated[float, Meta(gt=0, le=36_500)] = 7
    repositories: dict[str, str] = {}

    def lists(self, vault: Path) -> bool:
        return any(vault.is_relative_to(settings_path(folder)) for folder in self.vaults)


def settings_file() -> Path:
    return user_config_home() / "team.toml"


def settings_path(written: str) -> Path:
    return (user_config_home() / Path(written).expanduser()).resolve()


def load_team_settings() -> TeamSettings:
    try:
        return read_toml(settings_file(), TeamSettings, shown_as=str(settings_file()))
    except SettingsError as error:
        # The faulty line may be the one with the password.
        raise SettingsError(QUOTED_LINE.sub("", str(error))) from None
