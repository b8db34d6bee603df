"""What `crosswire doctor` checks."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from crosswire import __version__
from crosswire.cli.installation import plugin_folder, program_pointer
from crosswire.cli.output import counted
from crosswire.cli.target import Target
from crosswire.errors import CrosswireError
from crosswire.protocol.base import NoParams
from crosswire.protocol.index import STATUS, StatusReply, TierStatus
from crosswire.vault.obsidian import config_folder, read_config_file

LOG_LINES_SHOWN = 10
HOW_TO_WRITE_A_TASK = [
    "A task is a note that starts like this:",
    "  ---",
    "  status: in progress",
    "  files: [src/cart.ts]",
    "  ---",
    "limps, Backlog.md, Spec Kit, OpenSpec, Kiro, Obsidian Tasks and TaskNotes are read as they are.",
]


class Check(Struct):
    name: str
    result: Literal["ok", "note", "problem"]
    detail: str
    advice: list[str] = []


class Diagnosis(Struct):
    checks: list[Check]


class Manifest(Struct):
    version: str


def diagnose(target: Target) -> Diagnosis:
    vault = target.place.vault
    checks = [Check("vault", "ok", str(vault)), *_plugin(vault)]
    # Any command clears away the endpoint of a dead sidecar, so look for it first.
    had_endpoint = target.place.endpoint_file.exists()
    try:
        status = target.ask(STATUS, NoParams())
    except (CrosswireError, OSError) as error:
        return Diagnosis([*checks, Check("sidecar", "problem", str(error))])
    checks += [_sidecar(status, had_endpoint, target.place.log_file), _plans(status)]
    checks += [Check("reading", "problem", warning) for warning in status.warnings]
    return Diagnosis(checks + [_tier(tier, status.sidecar) for tier in status.tiers])


def _plugin(vault: Path) -> Iterator[Check]:
    install = [f'Run: crosswire install "{vault}"']
    version, enabled = None, []
    with suppress(msgspec.DecodeError):
        manifest = read_config_file(vault, (plugin_folder(vault) / "manifest.json").relative_to(vault).as_posix())
        version = msgspec.json.decode(manifest or "", type=Manifest).version
        enabled = msgspec.json.decode(
            read_config_file(vault, f"{config_folder(vault)}/community-plugins.json") or "[]", type=list[str]
        )
    if version is None:
        yield Check("plugin", "note", "not installed in this vault; only Obsidian needs it", install)
        return
    if version != __version__:
        yield Check("plugin", "problem", f"version {version}, but this program is {__version__}", install)
    elif "crosswire" not in enabled:
        yield Check(
            "plugin", "note", "installed, but switched off", ["Switch it on under Settings → Community plugins."]
        )
    else:
        yield Check("plugin", "ok", f"version {version}")
    program = program_pointer().read_text("utf-8") if program_pointer().is_file() else ""
    if os.access(program, os.X_OK):
        yield Check("program", "ok", program)
    else:
        yield Check("program", "problem", "the plugin has not been told where crosswire is, or it has moved", install)


def _sidecar(status: StatusReply, had_endpoint: bool, log_file: Path) -> Check:
    if status.sidecar and status.version != __version__:
        return Check(
            "sidecar", "problem", f"version {status.version} is running, not {__version__}", ["Run: crosswire stop"]
        )
    if status.sidecar:
        return Check("sidecar", "ok", f"running, version {status.version}")
    if had_endpoint:
        log = log_file.read_text("utf-8", errors="replace").splitlines() if log_file.exists() else []
        return Check(
            "sidecar",
            "problem",
            "the last one crashed or was killed",
            [f"The end of {log_file}:", *log[-LOG_LINES_SHOWN:]],
        )
    return Check(
        "sidecar", "note", "not running", ["The plugin starts it, as does `crosswire watch`. Commands work without it."]
    )


def _plans(status: StatusReply) -> Check:
    if status.state == "indexing":
        return Check("plans", "note", "the notes are still being read")
    if status.tasks:
        return Check("plans", "ok", f"{counted(status.tasks, 'task')} in {counted(status.notes, 'note')}")
    return Check("plans", "note", f"no plans recognised in {counted(status.notes, 'note')}", HOW_TO_WRITE_A_TASK)


def _tier(tier: TierStatus, has_sidecar: bool) -> Check:
    if tier.state == "unavailable":
        return Check(tier.name, "problem", tier.detail)
    if tier.state in ("ready", "off"):
        return Check(tier.name, "ok", f"{tier.state}: {tier.detail}" if tier.detail else tier.state)
    progress = tier.detail if tier.state == "downloading" else f"{tier.done:,} of {tier.total:,} indexed"
    return Check(
        tier.name, "note", progress, [] if has_sidecar else ["A sidecar or `crosswire reindex` does the rest."]
    )
