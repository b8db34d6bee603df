"""Reading a TOML file into a struct, with the line of whatever is wrong in it."""

import os
import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

import msgspec

from crosswire.errors import SettingsError

S = TypeVar("S", bound=msgspec.Struct)

MAX_BYTES = 64 * 1024
STATEMENT = re.compile(r"""\s*(\[|([\w.\s-]|"[^"]*"|'[^']*')*+=)""")
# tomllib's memory grows with the square of a dotted key's length.
DEEP_KEY = re.compile(r"""(\.\s*([\w-]+|"(\\.|[^"\\\n])*"|'[^'\n]*')\s*){64}""")


def read_toml(file: Path, shape: type[S], shown_as: str) -> S:
    """A missing file gives the defaults."""
    if not os.path.isfile(file):
        return shape()
    try:
        if file.stat().st_size > MAX_BYTES:
            raise SettingsError(f"{shown_as}: larger than {MAX_BYTES // 1024} KiB")
        text = file.read_text("utf-8-sig")
        if DEEP_KEY.search(text):
            raise SettingsError(f"{shown_as}: a key has more than 64 parts")
        return msgspec.convert(tomllib.loads(text), shape)
    except msgspec.ValidationError as error:
        lines = text.split("\n")
        line = _first_wrong_line(lines, shape, str(error))
        raise SettingsError(
            f"{shown_as}:{line}: `{lines[line - 1].strip()}`: {error}{_hint(shape, str(error))}"
        ) from None
    except (OSError, ValueError, RecursionError) as error:
        raise SettingsError(f"{shown_as}: {error}") from None


def _hint(shape: type[S], message: str) -> str:
    unknown = re.search(r"(?:enum value|unknown field) ['`](.+?)['`]", message)
    nearest = get_close_matches(unknown[1], set(_words_of(msgspec.inspect.type_info(shape))), 1) if unknown else []
    return f". Did you mean `{nearest[0]}`?" if nearest else ""


def _words_of(kind: msgspec.inspect.Type) -> Iterator[str]:
    """Every key and fixed value that the file may have."""
    match kind:
        case msgspec.inspect.StructType(fields=fields):
            yield from (word for field in fields for word in (field.encode_name, *_words_of(field.type)))
        case msgspec.inspect.LiteralType(values=values):
            yield from map(str, values)
        case msgspec.inspect.DictType(key_type=keys, value_type=values_type):
            yield from (*_words_of(keys), *_words_of(values_type))
        case msgspec.inspect.UnionType(types=types):
            yield from (word for each in types for word in _words_of(each))
        case msgspec.inspect.Metadata(type=inner):
            yield from _words_of(inner)


def _first_wrong_line(lines: list[str], shape: type[S], message: str) -> int:
    """Parsed TOML has no positions, so find the shortest start of the file that fails in the same way."""

    def fails_before(end: int) -> bool:
        try:
            msgspec.convert(tomllib.loads("\n".join(lines[:end])), shape)
        except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
            return str(error) == message
        return False

    starts = [index for index, line in enumerate(lines) if STATEMENT.match(line)] or [0]
    return starts[bisect_left(starts[1:], True, key=fails_before)] + 1
