"""The `crosswire` command."""

import gc
import importlib
import io
import logging
import sys

import click

from crosswire import __version__
from crosswire.cli.output import plain, warn
from crosswire.errors import CrosswireError

# Nearly all that we allocate lives on or is freed by its count, so the default of 700 mostly wastes time.
ALLOCATIONS_PER_COLLECTION = 50_000
ERROR_STATUS = 2
INTERRUPTED_STATUS = 130


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        import pkgutil

        import crosswire.cli.commands

        return [module.name for module in pkgutil.iter_modules(crosswire.cli.commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = f"crosswire.cli.commands.{cmd_name}"
        try:
            command: click.Command = importlib.import_module(module).command
        except ModuleNotFoundError as error:
            if not module.startswith(error.name or "?"):
                raise
            return None
        # Click would cut it off at the edge of the terminal.
        command.short_help = (command.help or "").partition("\n\n")[0]
        return command


@click.group(
    "crosswire", cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, message="crosswire %(version)s")
def crosswire() -> None:
    """Find plans that are about to collide, in a vault or repository of Markdown."""


class PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(map(plain, super().format(record).split("\n")))


def main() -> None:
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    handler = logging.StreamHandler()
    handler.setFormatter(PlainFormatter())
    logging.basicConfig(handlers=[handler])
    try:
        status = crosswire.main(prog_name="crosswire", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        error.show()
        status = ERROR_STATUS
    except click.Abort:
        status = INTERRUPTED_STATUS
    except (CrosswireError, OSError) as error:
        warn(str(error), prefix="Error")
        status = ERROR_STATUS
    except Exception as error:
        # Status 1 means "findings at or above --fail-on", so a crash must not end with it.
        is_disk_trouble = hasattr(error, "sqlite_errorcode")
        logging.error("Error: %s", error, exc_info=not is_disk_trouble)
        status = ERROR_STATUS
    # Spares the interpreter a last search for garbage on its way out.
    gc.freeze()
    sys.exit(status)
