import sys
from pathlib import Path
from typing import Any, get_args

import click
import msgspec

from crosswire.cli.output import bold, counted, dim, place, say, warn
from crosswire.cli.progress import Progress
from crosswire.cli.statements import show_statement
from crosswire.cli.target import Target, on_vault
from crosswire.errors import InvalidRequestError, UnavailableError
from crosswire.knowledge.choice import DEFAULT_MODELS, KEY_VARIABLES, Choice, choice_file, load_choice, save_choice
from crosswire.protocol.base import NoParams
from crosswire.protocol.index import STATUS, TierStatus
from crosswire.protocol.knowledge import (
    KNOWLEDGE_DROP,
    KNOWLEDGE_FACTS,
    KNOWLEDGE_PENDING,
    KNOWLEDGE_STATUS,
    DropParams,
    FactsParams,
    FactsReply,
    KnowledgeStatusReply,
    PendingParams,
    Provider,
)

PROVIDERS = click.Choice(get_args(Provider), case_sensitive=False)
DOLLARS = click.FloatRange(0, 1_000_000)


class Estimate(msgspec.Struct):
    extractor: str
    endpoint: str
    passages: int
    input_tokens: int
    output_tokens: int
    cost: float
    budget: float


@click.group("knowledge")
def command() -> None:
    """Choose, run and inspect the extractors whose facts `ask` answers from."""


@command.command()
@click.option("--provider", type=PROVIDERS, help="`builtin` turns the optional extractor off. [default: ask]")
@click.option("--model", metavar="NAME", help="[default: the provider's]")
@click.option("--endpoint", metavar="URL", help="[default: the provider's]")
@click.option("--budget", type=DOLLARS, metavar="DOLLARS", help="The most that one sync may spend. [default: 1]")
@click.option("--input-price", type=DOLLARS, metavar="DOLLARS", help="For a million tokens sent.")
@click.option("--output-price", type=DOLLARS, metavar="DOLLARS", help="For a million tokens received.")
@on_vault
def setup(target: Target, **options: Any) -> None:
    """Choose an optional extractor, for all your vaults. Sends nothing."""
    if not options["provider"]:
        if not sys.stdin.isatty():
            raise InvalidRequestError(f"Give --provider: one of {', '.join(PROVIDERS.choices)}.")
        _ask_for(options)
    if options["provider"] == "spacy" and options["model"] and Path(options["model"]).is_dir():
        options["model"] = str(Path(options["model"]).resolve())
    choice = save_choice({name: value for name, value in options.items() if value is not None})
    _tell_sidecar(target)
    target.show(choice, _show_choice)


def _ask_for(options: dict[str, Any]) -> None:
    provider = options["provider"] = click.prompt("Provider", "ollama", type=PROVIDERS, err=True)
    if provider in DEFAULT_MODELS and not options["model"]:
        options["model"] = click.prompt("Model", DEFAULT_MODELS[provider], err=True)
    if provider in KEY_VARIABLES and options["model"] != DEFAULT_MODELS[provider]:
        for name, way in (("input_price", "sent"), ("output_price", "received")):
            if options[name] is None:
                options[name] = click.prompt(f"Dollars for a million tokens {way}", type=DOLLARS, err=True)


def _tell_sidecar(target: Target) -> None:
    if target.place.endpoint_file.exists():
        target.ask(KNOWLEDGE_STATUS, NoParams())


def _show_choice(choice: Choice) -> None:
    say("Saved in ", place(str(choice_file())), ".")
    if not choice.name:
        say("Only the default extractor is in use.")
        return
    steps = [f"pip install 'crosswire[{choice.provider}]'"]
    if choice.provider in KEY_VARIABLES:
        steps.append(f"set {KEY_VARIABLES[choice.provider]} in the environment")
    else:
        fetch = "ollama pull" if choice.provider == "ollama" else "python -m spacy download"
        steps += [f"{fetch} {choice.model_name}"] * (not Path(choice.model_name).is_absolute())
    when = "only when you run `crosswire knowledge sync` and agree" if choice.needs_consent else "in the background"
    say(bold(choice.name), f" will read your notes {when}. If you have not yet:")
    for step in steps:
        say("  ", step)


@command.command()
@click.option("--yes", is_flag=True, help="Agree to send this vault's text, for this run.")
@click.option("--estimate", "only_estimate", is_flag=True, help="Show the tokens and the cost, and send nothing.")
@click.option("--budget", type=DOLLARS, metavar="DOLLARS", help="The most that this run may spend.")
@click.option("--retry-failed", is_flag=True, help="Also read passages whose reply was unusable.")
@on_vault
def sync(target: Target, yes: bool, only_estimate: bool, budget: float | None, retry_failed: bool) -> None:
    """Have the chosen extractor read the passages that it has not yet. Stop at any time; nothing is read twice."""
    # The run is in this process, so keys never leave it and the index is not locked meanwhile.
    from crosswire.engine.extraction import Tally, run
    from crosswire.knowledge.spending import likely_tokens
    from crosswire.store.extractions import Extractions

    choice = load_choice() if budget is None else msgspec.structs.replace(load_choice(), budget=budget)
    if retry_failed and only_estimate:
        raise InvalidRequestError("--retry-failed forgets the failures, so it cannot go with --estimate.")
    if retry_failed and choice.name:
        target.ask(KNOWLEDGE_DROP, DropParams(extractor=choice.name, only_failed=True))
    passages = _pending(target) if choice.name else {}
    tokens = likely_tokens(passages.values(), choice.max_reply_tokens)
    estimate = Estimate(choice.name, choice.url, len(passages), *tokens, choice.price.of(*tokens), choice.budget)
    if only_estimate:
        target.show(estimate, lambda each: say(_described(each)))
        return
    tally = Tally()
    if passages:
        consented = choice.needs_consent and _consent(estimate, yes)
        shown = target.ask(STATUS, NoParams())
        with Progress() as progress:
            for tally in run(choice, Extractions(target.place.key), passages, consented=consented):
                shown.tiers = [TierStatus(choice.name, "working", tally.read, len(passages))]
                progress.show(shown)
    status = target.ask(KNOWLEDGE_STATUS, NoParams())
    summary = (
        f"Read {counted(tally.read, 'passage')} for ${tally.cost:.4f}; {tally.failed:,} of the replies were unusable."
    )
    idle = "Up to date." if choice.name else "No optional extractor is chosen. See `crosswire knowledge setup`."
    target.show(tally, lambda _: say(summary if passages else idle))
    if tally.stopped or tally.unanswered:
        left = f"{counted(status.pending, 'passage')} left; run this again to go on."
        raise UnavailableError(f"{tally.stopped or 'Some requests got no answer.'}\n{left}")


def _pending(target: Target) -> dict[str, str]:
    passages: dict[str, str] = {}
    while page := target.ask(KNOWLEDGE_PENDING, PendingParams(after=next(reversed(passages), ""), limit=5000)).passages:
        passages |= {each.digest: each.text for each in page}
    return passages


def _described(estimate: Estimate) -> str:
    where = f"{estimate.extractor} at {estimate.endpoint}" if estimate.endpoint else estimate.extractor
    return (
        f"{counted(estimate.passages, 'passage')} for {where or 'no optional extractor'}: about"
        f" {estimate.input_tokens:,} tokens in and {estimate.output_tokens:,} out, or ${estimate.cost:.4f}."
        f" The budget is ${estimate.budget:g}."
    )


def _consent(estimate: Estimate, given: bool) -> bool:
    say(_described(estimate), err=True)
    if not (given or (sys.stdin.isatty() and click.confirm("Send this text?", err=True))):
        raise UnavailableError("Nothing was sent. To agree without being asked, give --yes.")
    return True


@command.command()
@on_vault
def status(target: Target) -> None:
    """Say what has been extracted, and what each optional extractor has read and cost."""
    target.answer(KNOWLEDGE_STATUS, NoParams(), _show_status)


def _show_status(reply: KnowledgeStatusReply) -> None:
    say(
        "Extractor: ",
        bold(reply.extractor),
        f", with {counted(reply.pending, 'passage')} to read" * bool(reply.pending),
    )
    counts = zip((reply.concepts, reply.relations, reply.lists), ("main concept", "relation", "list"), strict=True)
    say(f"{counted(reply.passages, 'passage')}: ", ", ".join(counted(*each) for each in counts))
    for each in reply.kept:
        figures = f"  {each.passages:,} read, {each.failed:,} unusable, ${each.cost:.4f}"
        say("  ", each.name, figures, dim("" if each.active else "  not in use"))
    if reply.detail:
        warn(reply.detail)


@command.command()
@click.argument("path", required=False)
@click.option("--extractor", metavar="NAME", help="Only what this one made: a provider, or PROVIDER:MODEL.")
@click.option("--limit", type=click.IntRange(1, 10_000), default=100, show_default=True, help="Of each kind.")
@click.option("--offset", type=click.IntRange(0), default=0, help="How many to skip.")
@on_vault
def show(target: Target, path: str | None, extractor: str | None, limit: int, offset: int) -> None:
    """List the entities and relations found in a note, a folder or the vault."""
    params = FactsParams(extractor=extractor, path=path and target.vault_path(path), limit=limit, offset=offset)
    target.answer(KNOWLEDGE_FACTS, params, _show_facts)


def _show_facts(reply: FactsReply) -> None:
    say(bold("Entities" if reply.entities else "No entities"))
    for each in reply.entities:
        say("  ", each.name, dim(f"  {each.type} {each.confidence:.2f}  "), place(each.path, each.line))
    say(bold("Relations" if reply.relations else "No relations"))
    for statement in reply.relations:
        show_statement(statement)
    if reply.next_offset:
        say(dim(f"There are more: --offset {reply.next_offset}"))


@command.command()
@click.argument("extractor")
@click.option("--yes", is_flag=True, help="Don't ask.")
@on_vault
def drop(target: Target, extractor: str, yes: bool) -> None:
    """Forget what EXTRACTOR (a provider, or PROVIDER:MODEL) made of this vault."""
    if not (yes or (sys.stdin.isatty() and click.confirm("Making it again takes time or money. Drop it?", err=True))):
        raise InvalidRequestError("Nothing was dropped. To drop it without being asked, give --yes.")
    reply = target.ask(KNOWLEDGE_DROP, DropParams(extractor=extractor))
    target.show(reply, lambda _: say(f"Dropped what {extractor} made of {counted(reply.passages, 'passage')}."))
    choice = load_choice()
    if extractor in (choice.name, choice.provider) and not choice.needs_consent:
        warn("It is still chosen, so it will read them again. To stop it: crosswire knowledge setup --provider builtin")
