"""What Obsidian's own configuration says about a vault."""

from __future__ import annotations

import math
import os
import re
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

import msgspec

from crosswire.errors import SettingsError
from crosswire.notes.text import decode

if TYPE_CHECKING:
    import regex

DEFAULT_CONFIG_FOLDER = ".obsidian"
MAX_CONFIG_BYTES = 1024 * 1024
# All expressions together may take this long on one path, and the second time on average.
EXPRESSION_SECONDS = 0.5
EXPRESSION_SECONDS_PER_PATH = 0.001
MAX_EXPRESSION_SIZE = 500_000
REPEAT = re.compile(r"\{\s*0*(\d+)")


class AppConfig(msgspec.Struct, rename="camel"):
    user_ignore_filters: list[str] | None = None


def config_folder(vault: Path) -> str:
    """Obsidian lets the user choose another name, which must start with a dot."""
    if (vault / DEFAULT_CONFIG_FOLDER).is_dir():
        return DEFAULT_CONFIG_FOLDER
    hidden = sorted(name for name in os.listdir(vault) if name.startswith("."))
    configured = (
        name for name in hidden if all(os.path.isfile(vault / name / file) for file in ("app.json", "appearance.json"))
    )
    return next(configured, DEFAULT_CONFIG_FOLDER)


def read_config_file(vault: Path, path: str) -> str | None:
    """The text of a small file, unless it is missing, special, or leads out of the vault."""
    with suppress(OSError, RuntimeError):
        file = (vault / path).resolve()
        if file.is_relative_to(vault) and file.is_file():
            with file.open("rb") as stream:
                return decode(stream.read(MAX_CONFIG_BYTES))
    return None


class ExcludedFiles:
    """The "Excluded files" setting: path prefixes and `/regular expressions/`, in any letter case.

    An expression that is too costly is refused, since passing over it would read notes that are meant to stay unread.
    """

    def __init__(self, vault: Path, folder: str) -> None:
        self._file = f"{folder}/app.json"
        written: list[str] = []
        with suppress(msgspec.DecodeError, RecursionError):
            config = msgspec.json.decode(read_config_file(vault, self._file) or "{}", type=AppConfig)
            written = [normalize("NFC", text.strip()) for text in config.user_ignore_filters or [] if text.strip()]
        self._sources = {text[1:-1]: None for text in written if len(text) > 2 and text[0] == text[-1] == "/"}
        self._prefixes = tuple(text.casefold() for text in written)
        self._allowance = EXPRESSION_SECONDS

    @cached_property
    def _expressions(self) -> list[regex.Pattern[str]]:
        # Unlike `re`, this can be given a time limit. But it writes out each `{n}` in full.
        import regex

        expressions, size = [], 0
        for source in self._sources:
            size += len(source) * math.prod(max(int(count[:9]), 1) for count in REPEAT.findall(source))
            if size > MAX_EXPRESSION_SIZE:
                raise self._refusal(source, "is too large")
            # Obsidian also passes over one that makes no sense.
            with suppress(regex.error, RecursionError):
                expressions.append(regex.compile(source, regex.IGNORECASE))
        return expressions

    def match(self, path: str) -> bool:
        path = normalize("NFC", path)
        if path.casefold().startswith(self._prefixes):
            return True
        self._allowance = min(self._allowance + EXPRESSION_SECONDS_PER_PATH, EXPRESSION_SECONDS)
        return bool(self._sources) and any(self._finds(expression, path) for expression in self._expressions)

    def _finds(self, expression: regex.Pattern[str], path: str) -> bool:
        started = time.thread_time()
        with suppress(TimeoutError, MemoryError):
            found = expression.search(path, timeout=EXPRESSION_SECONDS, concurrent=False)
            self._allowance -= time.thread_time() - started
            if self._allowance > 0:
                return bool(found)
        raise self._refusal(expression.pattern, "takes too long")

    def _refusal(self, source: str, why: str) -> SettingsError:
        return SettingsError(
            f"{self._file}: the filter /{source[:80]}/ {why}. "
            "Simplify it in Obsidian, under Settings → Files and links → Excluded files."
        )
