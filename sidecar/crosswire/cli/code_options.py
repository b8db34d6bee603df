"""What the commands about code share."""

import os
from collections.abc import Callable, Sequence

import click

from crosswire.cli.output import dim, say
from crosswire.cli.target import Target

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def _name_or_folder(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    is_path = value and (value in (".", "..") or "/" in value or os.sep in value)
    return os.path.realpath(value) if value and is_path else value


repository_option = click.option(
    "--repository", metavar="NAME", callback=_name_or_folder, help="Show only the code of this attached repository."
)


def depth_option(default: int) -> Decorator:
    return click.option(
        "--depth", type=click.IntRange(1, 5), default=default, show_default=True, help="How many steps to follow."
    )


def page_options(size: int) -> Decorator:
    limit = click.option("--limit", type=click.IntRange(1, 10_000), default=size, show_default=True, help="Page size.")
    offset = click.option("--offset", type=click.IntRange(0), default=0, help="How many to skip.")
    return lambda command: limit(offset(command))


def code_or_entity(target: Target, words: Sequence[str]) -> str:
    """A path as the shell completes it, or anything else that names code or work."""
    typed = " ".join(words)
    is_path = "/" in typed or os.sep in typed or "." in typed
    return target.code_path(typed) if is_path and not typed.lower().endswith(".md") else target.entity(words)


def say_if_more(next_offset: int | None) -> None:
    if next_offset:
        say(dim(f"There is more: --offset {next_offset}"))
