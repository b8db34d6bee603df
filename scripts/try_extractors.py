"""Run the optional extractors for real on a few passages: all three SDKs against an Ollama on this machine, and spaCy.

Ollama answers the OpenAI and Anthropic APIs too, so no paid service is called. Start one with any small model first.
"""

import os
import time
from typing import Any

import click
import msgspec

from crosswire.knowledge.choice import Choice, choice_file
from scripts.bench.harness import CROSSWIRE, print_table, run, scratch

NOTES = {
    "a.md": "The Token Vault stores the signing keys that the Billing Service needs.",
    "b.md": "Maria Santos founded Harbour Labs, which maintains the Token Vault.",
}


def try_one(provider: str, *options: str) -> list[object]:
    with scratch(models=False) as folder:
        (vault := folder / "vault").mkdir()
        for name, text in NOTES.items():
            (vault / name).write_text(text, "utf-8")

        def knowledge(*arguments: str) -> Any:
            keys = dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), "unused")
            return msgspec.json.decode(run([*CROSSWIRE, "knowledge", *arguments, "--json"], vault, keys).output)

        # A very small model may ramble on for minutes.
        choice_file().write_text("max_reply_tokens = 250\n")
        knowledge("setup", "--provider", provider, *options)
        started = time.perf_counter()
        tally = knowledge("sync", "--yes")
        seconds = time.perf_counter() - started
        if tally["read"] != len(NOTES):
            raise click.ClickException(f"{provider} read {tally['read']} of {len(NOTES)} passages.")
        facts = knowledge("show", "--extractor", provider)
    return [provider, tally["read"], tally["failed"], len(facts["entities"]), len(facts["relations"]), f"{seconds:.0f}"]


@click.command()
@click.option("--ollama", metavar="MODEL", help="A model that the local Ollama has.")
@click.option("--host", default=os.environ.get("OLLAMA_HOST", ""), help="[default: Ollama's]")
@click.option("--spacy", metavar="MODEL", help="An installed model, or its folder.")
def main(ollama: str | None, host: str, spacy: str | None) -> None:
    rows = [try_one("spacy", "--model", spacy)] if spacy else []
    if ollama:
        local = Choice("ollama", ollama, host)
        if local.needs_consent:
            raise click.UsageError("This is only for an Ollama, and a model, on this machine.")
        for provider, path in (("ollama", ""), ("openai", "/v1"), ("anthropic", "")):
            prices = "--input-price", "0", "--output-price", "0"
            rows.append(try_one(provider, "--model", ollama, "--endpoint", local.url + path, *prices))
    print_table("Optional extractors", ["provider", "read", "unusable", "entities", "relations", "seconds"], rows)


if __name__ == "__main__":
    main()
