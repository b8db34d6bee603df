"""Sorting a repository's branches into trunks, release lines, and the work of the moment."""

import os
import re
from collections import defaultdict

from msgspec import Struct

from crosswire.git.run import Git, is_text

LIVE_SECONDS = 30 * 86_400
TRUNKS = frozenset({"main", "master", "trunk", "develop", "development", "dev"})
# These are never meant to be merged into a trunk, and nor is what starts from them.
RELEASE_LINE = re.compile(
    r"(?:releases?|stable|maint|maintenance|support|lts)[/_-]v?\d.*|v?\d+(?:[.-](?:\d+|x))+(?:-stable)?"
    r"|release|stable|production|prod|staging|gh-pages"
)
# Bots redo theirs by themselves, and a backup is nobody's work.
NOT_WORK = re.compile(
    r"(?:dependabot|renovate|gh-readonly-queue|changeset-release|backups?|archived?)/.*|release-please--.*"
    r"|.*[._](?:bak|backup)"
)


class Branch(Struct, frozen=True):
    """A local branch and its remote-tracking twins are one. `shown` is the name of the one that is furthest on."""

    name: str
    shown: str
    tip: str
    time: int


class Refs(Struct, frozen=True):
    trunks: dict[str, list[str]]
    release_lines: dict[str, list[str]]
    # Those with a recent commit.
    branches: list[Branch]

    @property
    def trunk_tips(self) -> list[str]:
        return sorted({tip for tips in self.trunks.values() for tip in tips})

    @property
    def release_tips(self) -> list[str]:
        return sorted({tip for tips in self.release_lines.values() for tip in tips})


async def read_refs(git: Git, now: float) -> Refs:
    columns = "--format=%(objectname) %(committerdate:unix) %(refname) %(symref)"
    twins: defaultdict[str, list[Branch]] = defaultdict(list)
    defaults = set()
    for line in filter(is_text, await git.lines("for-each-ref", columns, "refs/heads", "refs/remotes")):
        tip, time, ref, target = line.split(" ")
        if target and ref.endswith("/HEAD"):
            defaults.add(_name_of(target))
        elif time and not target:
            twins[_name_of(ref)].append(Branch(_name_of(ref), ref.split("/", 2)[2], tip, int(time)))
    trunks = twins.keys() & TRUNKS
    # A clone of a local folder takes whatever branch that had checked out for the remote's default.
    if defaults - trunks and not (trunks and any(map(_is_local, (await git.remote_urls()).values()))):
        trunks |= defaults & twins.keys()
    if not trunks:
        checked_out = await git.lines("rev-parse", "--symbolic-full-name", "HEAD", ok=(0, 128))
        trunks = {_name_of(ref) for ref in checked_out if ref.startswith("refs/")} & twins.keys()
    refs = Refs({}, {}, [])
    for name, members in twins.items():
        if name in trunks:
            refs.trunks[name] = [each.tip for each in members]
        elif RELEASE_LINE.fullmatch(name):
            refs.release_lines[name] = [each.tip for each in members]
        elif not NOT_WORK.fullmatch(name) and now - (newest := max(members, key=lambda b: b.time)).time < LIVE_SECONDS:
            refs.branches.append(newest)
    return refs


def _name_of(ref: str) -> str:
    """Without `refs/heads/` or `refs/remotes/REMOTE/`."""
    return ref.split("/", 2 if ref.startswith("refs/heads/") else 3)[-1]


def _is_local(url: str) -> bool:
    return url.startswith(("file:", ".")) or os.path.isabs(url)
