"""What Obsidian's own configuration says about a vault."""

import os
import re
from contextlib import suppress
from pathlib import Path

import msgspec

from crosswire.notes.text import decode

DEFAULT_CONFIG_FOLDER = ".obsidian"
MAX_CONFIG_BYTES = 1024 * 1024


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


def excluded_files(vault: Path, folder: str) -> list[re.Pattern[str]]:
    """The "Excluded files" setting: path prefixes and `/regular expressions/`."""
    try:
        config = msgspec.json.decode(read_config_file(vault, f"{folder}/app.json") or "{}", type=AppConfig)
    except msgspec.DecodeError:
        return []
    patterns = []
    for text in filter(None, map(str.strip, config.user_ignore_filters or [])):
        is_expression = len(text) > 2 and text[0] == text[-1] == "/"
        with suppress(re.error):
            patterns.append(re.compile(text[1:-1] if is_expression else f"^{re.escape(text)}", re.IGNORECASE))
    return patterns
