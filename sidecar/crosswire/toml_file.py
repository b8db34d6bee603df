"""Reading a TOML file into a struct, with the line of whatever is wrong in it."""

import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from crosswire.errors import SettingsError

S = TypeVar("S", bound=msgspec.Struct)

MAX_BYTES = 64 * 1024


def read_toml(file: Path, shape: type[S], shown_as: str) -> S:
    """A missing file gives the defaults."""
    if not file.is_file():
        return shape()
    try:
        if file.stat().st_size > MAX_BYTES:
            raise SettingsError(f"{shown_as}: larger than {MAX_BYTES // 1024} KiB")
        text = file.read_text("utf-8-sig")
        return msgspec.convert(tomllib.loads(text), shape)
    except msgspec.ValidationError as error:
        lines = text.split("\n")
        line = _first_wrong_line(lines, shape, str(error))
        raise SettingsError(f"{shown_as}:{line}: `{lines[line - 1].strip()}`: {error}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise SettingsError(f"{shown_as}: {error}") from None


def _first_wrong_line(lines: list[str], shape: type[S], message: str) -> int:
    """Parsed TOML has no positions, so find the shortest start of the file that fails in the same way."""
    last_sound = 0
    for count in range(1, len(lines) + 1):
        try:
            msgspec.convert(tomllib.loads("\n".join(lines[:count])), shape)
        except tomllib.TOMLDecodeError:
            continue
        except msgspec.ValidationError as error:
            if str(error) == message:
                break
        last_sound = count
    return min(last_sound + 1, len(lines))
