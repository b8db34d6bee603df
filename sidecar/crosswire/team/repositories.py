"""Naming a repository so that everyone who has it arrives at the same name."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from crosswire.git.run import Git
from crosswire.vault.location import repository_around

# A fork's `upstream` is what the others call `origin`.
PREFERRED_REMOTES = ("upstream", "origin")

HELPER = re.compile(r"^[\w+.-]+::")
# The user part is greedy, so that a password with a stray `@` or `/` in it goes too.
URL = re.compile(r"[\w+.-]+://(?:.*@)?(?P<host>\[[^\]]*\]|[^/:?#]*)[^/?#]*(?P<path>[^?#]*).*", re.DOTALL)
SCP = re.compile(r"(?:.*@)?(?P<host>\[[^\]]*\]|[^/\\:]{2,}):(?P<path>.*)", re.DOTALL)
SHORT_FORM = re.compile(r"[\w-]+:(?!//)")
# Hosts whose SSH and HTTPS addresses differ by more than the scheme.
SPELLINGS = (
    (re.compile(r"^(?:www|ssh|altssh)\.(github\.com|gitlab\.com|bitbucket\.org)/"), r"\1/"),
    (re.compile(r"^(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com/v3/"), "dev.azure.com/"),
    (re.compile(r"^([\w-]+)\.visualstudio\.com/(?:defaultcollection/)?"), r"dev.azure.com/\1/"),
    (re.compile(r"^(dev\.azure\.com/.*)/_git/"), r"\1/"),
    (re.compile(r"^([^/]*(?:bitbucket|stash)[^/]*)/scm/(?=.*/)"), r"\1/"),
)


class Checkout(NamedTuple):
    """A folder of a repository. `prefix` leads from the repository's top to it, and ends in `/` unless empty."""

    repository: str
    prefix: str

    def __str__(self) -> str:
        return f"{self.repository}/{self.prefix}"

    def overlaps(self, other: "Checkout") -> bool:
        nested = self.prefix.startswith(other.prefix) or other.prefix.startswith(self.prefix)
        return nested and self.repository == other.repository


def repository_name(remote: str, root: Path, this_host: str) -> str:
    """`host/path`, without user, password, port, query or `.git`. A folder is named as it would be over SSH."""
    remote = HELPER.sub("", remote.strip())
    if remote.lower().startswith("file://"):
        remote = re.sub(r"^/(?=\w:)", "", unquote(remote[len("file://") :]))
    if found := URL.fullmatch(remote) or SCP.fullmatch(remote):
        host, path = found["host"], unquote(found["path"])
    else:
        host, path = this_host, (root / remote).resolve().as_posix()
    name = posixpath.normpath(f"{host}/{path}").casefold().removesuffix(".git").rstrip("/")
    for pattern, replacement in SPELLINGS:
        name = pattern.sub(replacement, name)
    return name.encode(errors="replace").decode()


async def _remote_of(git: Git) -> str:
    """With no remote, the repository's own folder."""
    remotes = await git.remote_urls()
    remote = next((remotes[name] for name in (*PREFERRED_REMOTES, *sorted(remotes)) if name in remotes), ".")
    # A short form such as `gh:acme/shop` is spelt out. A real host that is rewritten to some proxy is not.
    if SHORT_FORM.match(remote):
        rewrites = [
            (len(start), key.removeprefix("url.").removesuffix(".insteadof"))
            for key, start in await git.settings()
            if key.startswith("url.") and key.endswith(".insteadof") and remote.startswith(start)
        ]
        length, base = max(rewrites, default=(0, ""))
        return base + remote[length:]
    return remote


async def checkouts_of(folders: Sequence[Path], this_host: str, aliases: Mapping[str, str]) -> list[Checkout]:
    def named(written: str) -> str:
        return repository_name(written if ":" in written else f"https://{written}", Path(), this_host)

    same_as = {named(alias): named(name) for alias, name in aliases.items()}
    checkouts: list[Checkout] = []
    for folder in folders:
        root = repository_around(folder)
        name = repository_name(await _remote_of(Git(root)) if root else ".", root or folder, this_host)
        prefix = "".join(f"{part}/" for part in folder.relative_to(root or folder).parts)
        checkout = Checkout(same_as.get(name, name), prefix)
        # Two of this vault's files cannot be one node, so a second clone goes by its folder.
        if any(map(checkout.overlaps, checkouts)):
            checkout = Checkout(repository_name(".", folder, this_host), "")
        checkouts.append(checkout)
    return checkouts
