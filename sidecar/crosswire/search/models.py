"""Which embedding models the user wants, and getting their files."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from crosswire.errors import UnavailableError
from crosswire.toml_file import read_toml
from crosswire.vault.location import user_config_home

ModelKind = Literal["static", "contextual"]
OFF = "off"

_HUB_NAME = re.compile(r"(?:[A-Za-z0-9]+(?:[-._][A-Za-z0-9]+)*/)?[A-Za-z0-9]+(?:[-._]_*[A-Za-z0-9]+)*")
_WEIGHTS: dict[ModelKind, tuple[str, ...]] = {
    "static": ("model.safetensors",),
    "contextual": ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"),
}
_COMPANIONS: dict[ModelKind, tuple[str, ...]] = {
    "static": ("config.json", "tokenizer.json"),
    "contextual": ("tokenizer.json",),
}


class ModelSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Each model is a name on the Hugging Face hub, a folder, or `off`."""

    static: str = "minishlab/potion-base-8M"
    contextual: str = "Xenova/all-MiniLM-L6-v2"
    download: bool = True


class ModelFiles(NamedTuple):
    """Vectors of one `identity` can be compared with each other."""

    kind: ModelKind
    folder: str
    weights: str
    identity: str


def settings_file() -> Path:
    return user_config_home() / "models.toml"


def load_model_settings() -> ModelSettings:
    return read_toml(settings_file(), ModelSettings, shown_as=str(settings_file()))


def named_folder(name: str) -> Path | None:
    """A relative folder is taken from beside the settings, never from the current one, which may be a vault."""
    folder = settings_file().parent / Path(name).expanduser()
    return folder if folder.is_dir() or Path(name).is_absolute() or name.startswith((".", "~")) else None


def is_on_hub(name: str) -> bool:
    """Whether it has the form of a name there."""
    return bool(_HUB_NAME.fullmatch(name)) and not named_folder(name)


def files_in(kind: ModelKind, folder: Path) -> ModelFiles | None:
    weights = next((name for name in _WEIGHTS[kind] if (folder / name).is_file()), None)
    if not weights or not all((folder / name).is_file() for name in _COMPANIONS[kind]):
        return None
    info = (folder / weights).stat()
    # The hub's cache names a folder after the model's commit.
    version = folder.name if folder.parent.name == "snapshots" else f"{folder} {info.st_mtime_ns}"
    return ModelFiles(kind, str(folder), weights, f"{version} {weights} {info.st_size}")


def find_model(kind: ModelKind, name: str) -> ModelFiles | None:
    """Without using the network. None if the model has yet to be downloaded."""
    if folder := named_folder(name):
        if files := files_in(kind, folder):
            return files
        needed = ", ".join((_WEIGHTS[kind][0], *_COMPANIONS[kind]))
        raise UnavailableError(f"The {kind} model in {folder} lacks one of {needed}.")
    if not is_on_hub(name):
        raise UnavailableError(f"The {kind} model “{name}” is neither a folder nor a name on the hub.")
    hub = _hub()
    # This much of the library loads at once, and the rest takes longer than a search.
    if not Path(hub.constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}").is_dir():
        return None
    tokenizer = hub.try_to_load_from_cache(name, "tokenizer.json")
    return files_in(kind, Path(tokenizer).parent) if isinstance(tokenizer, str) else None


def download_model(kind: ModelKind, name: str, on_progress: Callable[[int, int], None]) -> ModelFiles:
    """`on_progress` is told the bytes so far, and in all, of the file that is coming."""
    hub = _hub()
    from huggingface_hub.errors import RemoteEntryNotFoundError
    from tqdm import tqdm  # type: ignore[import-untyped]

    class Progress(tqdm):  # type: ignore[misc]
        def display(self, *_: object, **__: object) -> None:
            on_progress(int(self.n), int(self.total or 0))

        def close(self) -> None:
            self.disable = True

    def fetch(file: str) -> str:
        return str(hub.hf_hub_download(name, file, tqdm_class=Progress))

    try:
        folder = Path([fetch(file) for file in _COMPANIONS[kind]][0]).parent  # noqa: RUF015
        for weights in _WEIGHTS[kind]:
            try:
                fetch(weights)
                break
            except RemoteEntryNotFoundError:
                continue
    except Exception as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise UnavailableError(f"{name} could not be downloaded: {cause}") from error
    if files := files_in(kind, folder):
        return files
    raise UnavailableError(f"{name} has no {_WEIGHTS[kind][0]}, so it is no {kind} model.")


def _hub() -> Any:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub
    import huggingface_hub.constants

    return huggingface_hub
