"""The options that every command takes, and asking the engine on their behalf."""

import functools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from crosswire.cli.output import say_json
from crosswire.cli.progress import Progress
from crosswire.client.call import call
from crosswire.protocol.base import Operation, P, R
from crosswire.vault.location import Place, in_main_checkout, repository_around

FOLDER = click.Path(file_okay=False, path_type=Path)


@dataclass(frozen=True)
class Target:
    place: Place
    json: bool

    def ask(self, operation: Operation[P, R], params: P) -> R:
        with Progress() as progress:
            return call(self.place, operation, params, progress.show)

    def show(self, reply: R, render: Callable[[R], None]) -> None:
        if self.json:
            say_json(reply)
        else:
            render(reply)

    def answer(self, operation: Operation[P, R], params: P, render: Callable[[R], None]) -> None:
        self.show(self.ask(operation, params), render)

    def vault_path(self, typed: str) -> str:
        """A path as the shell completes it, made relative to the vault. Any other text is left as it is."""
        full = in_main_checkout(Path(typed).resolve()) if os.path.exists(typed) else None
        return full.relative_to(self.place.vault).as_posix() if full and self.place.vault in full.parents else typed

    def code_path(self, typed: str) -> str:
        """Absolute if it names a file from the current folder of the repository; else taken as from its root."""
        roots = self.place.repos or (repository_around(self.place.vault) or self.place.vault,)
        inside = any(in_main_checkout(Path.cwd().resolve()).is_relative_to(root) for root in roots)
        return (
            os.path.abspath(typed) if inside and (os.path.exists(typed) or typed.startswith(("./", "../"))) else typed
        )

    def entity(self, words: Sequence[str]) -> str:
        """An id typed loosely, as one argument or several (`plan 41`)."""
        typed = " ".join(words)
        return self.vault_path(typed) if "/" in typed or os.sep in typed or typed.endswith(".md") else typed


def on_vault(function: Callable[..., None]) -> Callable[..., None]:
    """Add `--vault`, `--repo` and `--json`, and pass them on as a `Target` before the other arguments."""

    @functools.wraps(function)
    def with_target(vault: Path | None, repo: tuple[Path, ...], as_json: bool, **others: Any) -> None:
        function(Target(Place.find(vault, repo), as_json), **others)

    options = (
        click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
        click.option(
            "--repo",
            type=FOLDER,
            multiple=True,
            help="The code; may repeat. [default: the git repository around the vault]",
        ),
        click.option("--vault", type=FOLDER, help="The notes. [default: the vault or repository around this folder]"),
    )
    command: Callable[..., None] = with_target
    for option in options:
        command = option(command)
    return command
