import os
import sys

import click
import msgspec

from crosswire.cli.output import say_json, warn
from crosswire.cli.target import Target, on_vault
from crosswire.errors import CrosswireError
from crosswire.protocol.work import CLAIMS, ClaimsParams, FileClaim

CLAIMS_NAMED = 5


class ToolInput(msgspec.Struct):
    file_path: str = ""
    notebook_path: str = ""


class HookEvent(msgspec.Struct):
    tool_input: ToolInput
    cwd: str = ""


@click.command("hook")
@click.option(
    "--task", metavar="ID", envvar="CROSSWIRE_TASK", show_envvar=True, help="The agent's own task, which is left out."
)
@on_vault
def command(target: Target, task: str | None) -> None:
    """Warn an agent before it edits a file that another task claims.

    Reads a PreToolUse event on standard input. It never blocks the edit, not even when it fails.
    """
    try:
        event = msgspec.json.decode(sys.stdin.buffer.read(), type=HookEvent)
        file = event.tool_input.file_path or event.tool_input.notebook_path
        claims = (
            target.ask(CLAIMS, ClaimsParams(paths=[os.path.abspath(os.path.join(event.cwd, file))], task=task)).claims
            if file
            else []
        )
    except (CrosswireError, msgspec.DecodeError, OSError) as error:
        # To the agent, our usual status 2 would mean "do not edit".
        warn(f"Claims were not checked: {error}")
        return
    if claims:
        say_json({"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": _warning(claims)}})


def _warning(claims: list[FileClaim]) -> str:
    lines = [
        f"- {each.task.label}, {(each.task.status or '').replace('_', ' ')} ({each.path}:{each.line})"
        for each in claims[:CLAIMS_NAMED]
    ]
    lines += [f"- and {len(claims) - CLAIMS_NAMED} more"] * (len(claims) > CLAIMS_NAMED)
    advice = "If one that is in progress is not your own task, tell the user before changing the file further."
    return "\n".join([f"Crosswire: unfinished tasks claim {claims[0].file}:", *lines, advice])
