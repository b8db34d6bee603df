import json
import sqlite3
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from crosswire.cli.main import crosswire
from crosswire.engine.extraction import run
from crosswire.errors import CrosswireError, SettingsError, UnavailableError
from crosswire.knowledge.choice import Choice, load_choice, save_choice
from crosswire.store.extractions import Extractions
from tests.knowledge.stand_in import StandIn
from tests.support import until
from tests.terminal import converse, needs_terminal

KEY = "sk-never-to-be-shown"
PROVIDERS = ["ollama", "openai", "anthropic"]
NOTES = {f"{name}.md": f"{name} is said by all who know of it to be in Zed{name}." for name in ("Ab", "Cd", "Ef", "Gh")}


@pytest.fixture
def server(vault, monkeypatch):
    vault.write(NOTES)
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(variable, KEY)
    with StandIn() as server:
        server.choose = lambda provider, **more: save_choice({"provider": provider, "endpoint": server.url, **more})
        yield server


def knowledge(vault, *arguments):
    result = CliRunner().invoke(crosswire, ["knowledge", *arguments, "--vault", str(vault.root), "--json"])
    if result.exception and not isinstance(result.exception, CrosswireError):
        raise result.exception
    assert KEY not in f"{result.output}{result.exception}"
    return result


def made_by(vault, provider):
    facts = vault.ask("knowledge.facts", extractor=provider)
    assert "Invented" not in [each["name"] for each in facts["entities"]]
    return [(each["subject"], each["object"]) for each in facts["relations"]]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_bad_reply_costs_its_passage_alone_and_nothing_is_paid_for_twice(vault, server, provider):
    server.choose(provider)
    server.script = ["cut off", "answer", "malformed", "refuse"]
    tally = json.loads(knowledge(vault, "sync", "--yes").stdout)
    assert (tally["read"], tally["failed"], len(made_by(vault, provider))) == (4, 3, 1)
    assert "additionalProperties" in json.dumps(server.requests[0]), "no structured output was asked for"

    (vault.root / "Ab.md").rename(vault.root / "Moved.md")
    vault.ask("reindex", force=True)
    knowledge(vault, "sync", "--yes")
    assert (len(server.requests), len(made_by(vault, provider))) == (4, 1)
    knowledge(vault, "sync", "--yes", "--retry-failed")
    assert (len(server.requests), len(made_by(vault, provider))) == (7, 4)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_overload_is_retried_and_a_lasting_error_stops_the_run_where_it_can_go_on(vault, server, provider):
    server.choose(provider, retries=1)
    server.script = [{"ollama": 503, "openai": 429, "anthropic": 529}[provider], "answer", 401]
    assert "refused the key" in str(knowledge(vault, "sync", "--yes").exception)
    assert len(made_by(vault, provider)) == 1
    server.choose(provider, retries=0)
    for status, said in ((429, "limiting requests"), (307, "status 307")):
        server.script, before = [status], len(server.requests)
        assert said in str(knowledge(vault, "sync", "--yes").exception)
        assert len(server.requests) == before + 1
    server.script = ["nonsense"]
    assert "1 passage left" in str(knowledge(vault, "sync", "--yes").exception)
    assert knowledge(vault, "sync", "--yes").exit_code == 0
    assert len(made_by(vault, provider)) == 4


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_service_that_hangs_is_given_up_on(vault, server, provider):
    server.choose(provider, retries=0, timeout_seconds=0.1)
    server.script = ["hang"] * 4
    result = knowledge(vault, "sync", "--yes")
    assert "no answer within 0.1 seconds" in str(result.exception)
    assert json.loads(result.stdout)["unanswered"] == 3


def test_nothing_goes_to_a_paid_service_without_consent_for_that_run(vault, server):
    choice = server.choose("openai")
    refused = knowledge(vault, "sync")
    assert "Nothing was sent" in str(refused.exception)
    assert all(word in refused.stderr for word in ("4 passages", "tokens", "$", server.url))
    assert json.loads(knowledge(vault, "sync", "--estimate", "--yes").stdout)["cost"] > 0
    with pytest.raises(UnavailableError, match="without consent"):
        next(run(choice, Extractions("any"), {"digest": "text"}, consented=False))
    client = vault.serve().client()
    client.ask("reindex")
    assert server.requests == []

    knowledge(vault, "sync", "--yes")
    (relation,) = client.ask("ask", question="How is Ab related to ZedAb?")["relations"]
    assert (relation["predicate"], relation["extractor"]) == ("part_of", "openai:gpt-6-luna")
    vault.write({"new.md": "These are a good many new and secret words to keep."})
    client.ask("reindex")
    assert len(server.requests) == 4


def test_the_budget_is_never_passed(vault, server):
    server.choose("anthropic", budget=0.02)
    result = knowledge(vault, "sync", "--yes")
    assert "budget of $0.02" in str(result.exception)
    (kept,) = vault.ask("knowledge.status")["kept"]
    assert (kept["passages"], kept["cost"]) == (2, pytest.approx(2 * (400 * 1 + 1000 * 5) / 1e6))


def test_a_local_model_runs_in_the_background_and_its_facts_go_with_their_passage(vault, server, private_home):
    client = vault.serve().client()
    knowledge(vault, "setup", "--provider", "ollama", "--endpoint", server.url)
    until(lambda: client.ask("knowledge.status")["pending"] == 0)
    (vault.root / "Ab.md").unlink()
    relations = client.ask("knowledge.facts", extractor="ollama")["relations"]
    assert [each["subject"] for each in relations] == ["Cd", "Ef", "Gh"]
    if sys.platform != "win32":
        assert (private_home / "knowledge" / "extractions.db").stat().st_mode & 0o077 == 0

    knowledge(vault, "setup", "--provider", "builtin")
    assert {each["extractor"] for each in client.ask("knowledge.facts")["relations"]} <= {"builtin"}
    assert "Nothing was dropped" in str(knowledge(vault, "drop", "ollama").exception)
    assert json.loads(knowledge(vault, "drop", "ollama", "--yes").stdout) == {"passages": 4}
    assert client.ask("knowledge.status")["kept"] == []


def test_dropping_takes_the_facts_out_of_the_index(vault, server):
    server.choose("openai")
    knowledge(vault, "sync", "--yes")
    assert vault.ask("knowledge.status")["relations"] == 4
    vault.ask("knowledge.drop", extractor="openai:gpt-6-luna")
    assert (made_by(vault, "openai"), vault.ask("knowledge.status")["pending"]) == ([], 4)


def test_a_cloud_model_under_a_local_name_gets_nothing(vault, server):
    server.choose("ollama", model="innocent")
    server.shown = {"remote_host": "https://example.com"}
    (tier,) = (each for each in vault.ask("reindex")["tiers"] if each["name"] == "extractor")
    assert (tier["state"], server.requests) == ("unavailable", [])
    assert "remote service" in tier["detail"]


@pytest.mark.parametrize(
    ("settings", "needs_consent"),
    [
        ({"endpoint": "localhost"}, False),
        ({"endpoint": "http://[::1]:1"}, False),
        ({"endpoint": "localhost.example.com"}, True),
        ({"endpoint": "192.0.2.1:11434"}, True),
        ({"endpoint": "localhost", "model": "big:120b-cloud"}, True),
    ],
)
def test_which_ollama_counts_as_remote(settings, needs_consent):
    assert Choice("ollama", **settings).needs_consent == needs_consent


def test_settings_that_cannot_work_are_refused_and_a_vault_has_no_say(vault):
    for settings in ({"model": "unpriced"}, {"endpoint": "https://me:secret@example.com"}, {"endpoint": "ftp://x"}):
        with pytest.raises(SettingsError) as raised:
            save_choice({"provider": "openai", **settings})
        assert "secret" not in str(raised.value)
    vault.write(dict.fromkeys(["knowledge.toml", ".crosswire/knowledge.toml"], 'provider = "ollama"'))
    assert (load_choice(), vault.ask("knowledge.status")["extractor"]) == (Choice(), "builtin")


def test_a_missing_key_is_named(vault, server, monkeypatch):
    server.choose("anthropic")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "Set ANTHROPIC_API_KEY" in str(knowledge(vault, "sync", "--yes").exception)


@pytest.mark.parametrize("trouble", ["newer", "damaged"])
def test_kept_results_that_cannot_be_read_are_left_alone_and_questions_are_still_answered(vault, server, trouble):
    server.choose("openai")
    knowledge(vault, "sync", "--yes")
    file = Extractions("any").file
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 99")
    if trouble == "damaged":
        file.write_bytes(b"not a database" * 100)
    before = file.read_bytes()
    assert vault.write({"r.md": "## Risks\n- Flood"}).ask("ask", question="List the risks")["kind"] == "list"
    assert str(file) in str(knowledge(vault, "status").exception)
    assert file.read_bytes() == before


@needs_terminal
def test_a_person_is_asked_for_prices_and_for_consent(vault, server):
    setup = ["knowledge", "setup", "--endpoint", server.url]
    assert converse(vault, setup, "OpenAI", "other-model", "1", "2")[0] == 0
    assert (load_choice().name, load_choice().price) == ("openai:other-model", (1, 2))
    status, shown = converse(vault, ["knowledge", "sync"], "")
    assert (status, server.requests) == (2, [])
    assert f"4 passages for openai:other-model at {server.url}" in shown
    assert converse(vault, ["knowledge", "sync"], "y")[0] == 0
    assert len(server.requests) == 4
