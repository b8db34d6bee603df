"""Write the reference pages that follow from the code: commands, protocol and settings."""

import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import msgspec

from crosswire.cli.main import crosswire
from crosswire.protocol import all_operations, all_pushes
from crosswire.settings import Settings

DOCS = Path(__file__).resolve().parents[1] / "docs"
START, END = "<!-- generated: python -m scripts.generate_docs -->", "<!-- end of generated -->"
COMMON_OPTIONS = ("vault", "repo", "as_json", "help")


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(
        "| " + " | ".join(" ".join(cell.replace("|", "\\|").split()) for cell in line) + " |\n" for line in lines
    )


def commands(parent: click.Context) -> Iterator[click.Context]:
    assert isinstance(parent.command, click.Group)
    for name in parent.command.list_commands(parent):
        command = parent.command.get_command(parent, name)
        assert command
        assert command.help, f"{name} has no help"
        context = click.Context(command, parent, name)
        yield from commands(context) if isinstance(command, click.Group) else [context]


def command_reference() -> str:
    sections = []
    for context in commands(click.Context(crosswire, info_name="crosswire")):
        command = context.command
        usage = " ".join(piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]")
        options = (each.get_help_record(context) for each in command.params if each.name not in COMMON_OPTIONS)
        rows = [[f"`{record[0]}`", record[1]] for record in options if record]
        heading = f"{context.command_path.removeprefix('crosswire ')} {usage}".strip()
        sections.append(
            f"### `{heading}`\n\n{inspect.cleandoc(command.help or '')}\n"
            + (f"\n{table(['option', ''], rows)}" if rows else "")
        )
    return "\n".join(sections)


def fields(shape: type) -> str:
    return ", ".join(f"`{field.encode_name}`" for field in msgspec.structs.fields(shape)) or "none"


def protocol_reference() -> str:
    methods = [
        [f"`{name}`", each.summary, fields(each.params), fields(each.reply)]
        for name, each in sorted(all_operations().items())
    ]
    pushes = [[f"`{name}`", each.summary, fields(each.payload)] for name, each in sorted(all_pushes().items())]
    of_methods = table(["method", "", "parameters", "reply"], methods)
    return f"## Methods\n\n{of_methods}\n## Pushes\n\n{table(['push', '', 'fields'], pushes)}"


def settings_reference() -> str:
    _, definitions = msgspec.json.schema_components([Settings])

    def rows(shape: str, defaults: dict[str, Any], prefix: str) -> Iterator[list[str]]:
        for name, schema in definitions[shape]["properties"].items():
            if "$ref" in schema:
                yield from rows(schema["$ref"].rpartition("/")[2], defaults[name], f"{name}.")
                continue
            names = ", ".join(f"`{each}`" for each in schema.get("propertyNames", {}).get("enum", []))
            meaning = schema["description"] + (f" NAME is one of {names}." if names else "")
            yield [
                f"`{prefix}{name}{'.NAME' * bool(names)}`",
                meaning,
                f"`{json.dumps(defaults[name])}`" if defaults[name] else "",
            ]

    return table(["setting", "meaning", "default"], list(rows("Settings", msgspec.to_builtins(Settings()), "")))


def pages() -> dict[Path, str]:
    """Each page as it should be. Text outside the markers is written by hand."""
    current = {}
    for name, generate in {
        "cli": command_reference,
        "protocol": protocol_reference,
        "settings": settings_reference,
    }.items():
        page = DOCS / f"{name}.md"
        before, _, rest = page.read_text("utf-8").partition(START)
        current[page] = f"{before}{START}\n\n{generate()}\n{END}{rest.partition(END)[2]}"
    return current


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, "utf-8", newline="\n")
