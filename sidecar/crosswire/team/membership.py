"""Who this vault is to the team, and which server it talks to.

This is kept outside the vault, so that clones differ, and outside the index, so that a rebuild is the same vault.
"""

import getpass
import hashlib
import os
import platform
from dataclasses import replace
from pathlib import Path

import msgspec

from crosswire.errors import InvalidRequestError, SettingsError, UnavailableError
from crosswire.team.address import Address
from crosswire.team.settings import TeamSettings, load_team_settings, settings_file, settings_path
from crosswire.vault.atomic import write_atomically
from crosswire.vault.location import Place, data_home

PASSWORD_VARIABLE = "CROSSWIRE_TEAM_PASSWORD"


class Record(msgspec.Struct, frozen=True):
    """`host` is kept because a laptop's name changes with its network. `joined` is false after `sync --remove`."""

    key: str
    user: str
    host: str
    server: str = ""
    joined: bool = False


def short_hash(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="surrogateescape"), digest_size=10).hexdigest()


class Membership:
    """The settings and the record as they are when this is made."""

    def __init__(self, place: Place) -> None:
        self._vault = place.vault
        self._file = data_home() / "team" / f"{place.key}.json"
        self.settings: TeamSettings = load_team_settings()
        try:
            self.record = msgspec.json.decode(self._file.read_bytes(), type=Record)
        except (FileNotFoundError, msgspec.DecodeError):
            self.record = _first_record(place.vault, self.settings.name)

    @property
    def name(self) -> str:
        return f"{self.settings.name or f'{self.record.user}@{self.record.host}'}/{self._vault.name}"

    @property
    def is_continuous(self) -> bool:
        """Naming a server shares no vault by itself, or a private one would go out as soon as it is opened."""
        if not self.settings.server:
            return False
        if self.record.server == str(self._configured()):
            return self.record.joined
        return self.settings.lists(self._vault)

    def address(self, url: str | None = None, password: str | None = None) -> Address:
        """The server at `url`, else that of the settings, else the one last synced with."""
        if not (url or self.settings.server or self.record.server):
            raise UnavailableError(
                "No graph server is set. Start one, for example with\n"
                "  docker run -d -p 127.0.0.1:6379:6379 falkordb/falkordb-server\n"
                "and mirror this vault with\n"
                "  crosswire sync --server falkor://127.0.0.1:6379/team\n"
                f'To keep it in step, put server = "URL" in {settings_file()}.'
            )
        configured = self._configured() if self.settings.server else None
        address = Address.parse(url) if url else configured or Address.parse(self.record.server)
        address = replace(address, password=address.password or password or "")
        # A stored password goes to no other server than its own, and never without the TLS that it was stored with.
        if configured and (configured.scheme, configured.endpoint) == (address.scheme, address.endpoint):
            stored = os.environ.get(PASSWORD_VARIABLE) or configured.password or self.settings.password
            address = replace(address, user=address.user or configured.user, password=address.password or stored)
        return replace(address, ca_file=self.settings.ca_file and str(settings_path(self.settings.ca_file)))

    def _configured(self) -> Address:
        try:
            return Address.parse(self.settings.server)
        except InvalidRequestError as error:
            raise SettingsError(f"{settings_file()}: {error}") from None

    def remember(self, address: Address, *, joined: bool) -> None:
        """A single sync with another server changes nothing about the one in the settings."""
        if not (self.settings.server and str(self._configured()) == self.record.server != str(address)):
            self.record = msgspec.structs.replace(self.record, server=str(address), joined=joined)
            self.save()

    def save(self) -> None:
        content = msgspec.json.encode(self.record)
        if not self._file.exists() or self._file.read_bytes() != content:
            write_atomically(self._file, content, 0o600)


def _first_record(vault: Path, name: str) -> Record:
    """The key is not random, so that a vault whose record was lost takes up its old part of the mirror."""
    try:
        user = getpass.getuser()
    except (KeyError, OSError):
        user = "user"
    host = platform.node().partition(".")[0].lower()
    return Record(short_hash(name, user, host, str(vault)), user, host)
