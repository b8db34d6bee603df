"""The user's choice of extractor. It is theirs alone: nothing in a vault can name a provider or a server."""

import os
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from crosswire.errors import SettingsError
from crosswire.protocol.knowledge import Provider
from crosswire.toml_file import read_toml
from crosswire.vault.atomic import write_atomically
from crosswire.vault.location import user_config_home

Dollars = Annotated[float, Meta(ge=0, le=1_000_000)]


class Price(NamedTuple):
    """US dollars for a million tokens."""

    input: float
    output: float

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1_000_000


DEFAULT_MODELS: dict[Provider, str] = {
    "spacy": "en_core_web_sm",
    "ollama": "mistral:7b-instruct",
    "openai": "gpt-6-luna",
    "anthropic": "claude-haiku-4-5",
}
KEY_VARIABLES: dict[Provider, str] = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY"}
_ENDPOINTS: dict[Provider, tuple[str, str]] = {
    "ollama": ("OLLAMA_HOST", "http://127.0.0.1:11434"),
    "openai": ("OPENAI_BASE_URL", "https://api.openai.com/v1"),
    "anthropic": ("ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
}
# From the providers' model pages, January 2027.
_LIST_PRICES = {"openai:gpt-6-luna": Price(0.1, 0.5), "anthropic:claude-haiku-4-5": Price(1.0, 5.0)}
_OLLAMA_PORT = 11434
_PRICES = ("input_price", "output_price")


class Choice(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    provider: Provider = "builtin"
    model: Annotated[str, Meta(max_length=300)] = ""
    endpoint: Annotated[str, Meta(max_length=2000)] = ""
    # The most that one run of `knowledge sync` may spend.
    budget: Dollars = 1.0
    input_price: Dollars | None = None
    output_price: Dollars | None = None
    max_reply_tokens: Annotated[int, Meta(ge=16, le=16_000)] = 2048
    timeout_seconds: Annotated[float, Meta(gt=0, le=3600)] = 120
    retries: Annotated[int, Meta(ge=0, le=10)] = 2

    @property
    def model_name(self) -> str:
        return self.model or DEFAULT_MODELS.get(self.provider, "")

    @property
    def name(self) -> str:
        """What its results are kept under. Empty if there is only the default extractor."""
        return "" if self.provider == "builtin" else f"{self.provider}:{self.model_name}"

    @property
    def url(self) -> str:
        if self.provider not in _ENDPOINTS:
            return ""
        variable, default = _ENDPOINTS[self.provider]
        url = self.endpoint or os.environ.get(variable, "").strip() or default
        try:
            if "://" not in url and self.provider == "ollama":
                host = urlsplit(f"//{url}")
                url = f"http://{host.netloc}{'' if host.port else f':{_OLLAMA_PORT}'}{host.path}"
            parts = urlsplit(url)
            is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_sound = False
        if not is_sound or "@" in url or "?" in url:
            raise SettingsError(f"The endpoint for {self.provider} must be a plain http(s) address, with no password.")
        return url

    @property
    def is_on_this_machine(self) -> bool:
        from ipaddress import ip_address

        host = urlsplit(self.url).hostname or "localhost"
        try:
            return ip_address(host).is_loopback or ip_address(host).is_unspecified
        except ValueError:
            return host == "localhost"

    @property
    def needs_consent(self) -> bool:
        """A paid API needs it even on this machine, where it may be a proxy. Ollama passes `cloud` models on."""
        is_relayed = self.provider == "ollama" and self.model_name.lower().endswith((":cloud", "-cloud"))
        return self.provider in KEY_VARIABLES or is_relayed or not self.is_on_this_machine

    @property
    def price(self) -> Price:
        if self.input_price is not None and self.output_price is not None:
            return Price(self.input_price, self.output_price)
        if self.input_price is None and self.output_price is None:
            if self.provider not in KEY_VARIABLES:
                return Price(0, 0)
            if self.name in _LIST_PRICES:
                return _LIST_PRICES[self.name]
        raise SettingsError(
            f"A budget needs the prices of {self.model_name}, in dollars for a million tokens. Give both --input-price"
            " and --output-price to `crosswire knowledge setup`."
        )


def choice_file() -> Path:
    return user_config_home() / "knowledge.toml"


def load_choice() -> Choice:
    return read_toml(choice_file(), Choice, str(choice_file()))


def save_choice(settings: dict[str, object]) -> Choice:
    """What is not given stays as it was. A new provider or model takes over nothing particular to the old."""
    try:
        before = msgspec.to_builtins(load_choice())
    except SettingsError:
        before = {}
    if settings["provider"] != before.get("provider"):
        before = {name: value for name, value in before.items() if name not in ("model", "endpoint", *_PRICES)}
    elif settings.get("model", before.get("model")) != before.get("model"):
        before = {name: value for name, value in before.items() if name not in _PRICES}
    try:
        choice = msgspec.convert(before | settings, Choice)
    except msgspec.ValidationError as error:
        raise SettingsError(str(error)) from None
    _ = choice.url, choice.price
    # JSON's strings and numbers are TOML's too.
    lines = (b"%s = %s\n" % (k.encode(), msgspec.json.encode(v)) for k, v in msgspec.to_builtins(choice).items())
    write_atomically(choice_file(), b"".join(lines), 0o600)
    return choice
