import asyncio
import hashlib
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from crosswire.engine.engine import Engine
from crosswire.engine.tiers.contextual import ContextualTier
from crosswire.errors import UnavailableError
from crosswire.store import vectors
from tests.search.notes import TOPICS, all_work, paths, work


def tier(reply, name):
    return next(each for each in reply["tiers"] if each["name"] == name)


@pytest.mark.parametrize("kind", ["static", "contextual"])
def test_either_model_finds_a_note_by_meaning_alone(vault, models, minilm, static_folder, kind):
    models(**{kind: static_folder if kind == "static" else minilm.folder})
    vault.write(TOPICS)
    assert paths(vault.ask("search", query="puppy", strategy="semantic"))[0] == "Kennel.md"
    hit, *_ = vault.ask("search", query="what does an automobile want")["hits"]
    assert (hit["path"], hit["ranks"]) == ("Garage.md", {"semantic": 1})
    assert vault.ask("search", query="qzxv")["hits"] == []
    assert tier(vault.ask("status"), kind)["state"] == "ready"


def test_no_text_is_embedded_twice(vault, contextual, embedded):
    original = "# Title\n## One\nFirst part.\n## Two\nSecond part.\n"
    vault.write({"a.md": original, "copy.md": original}).ask("reindex")
    (vault.root / "copy.md").unlink()
    (vault.root / "a.md").rename(vault.root / "b.md")
    vault.write({"b.md": original.replace("Second", "Edited")}).ask("reindex")
    vault.write({"b.md": f"\n\n{original}"}).ask("reindex")
    assert [text.split("\n")[-1] for text in embedded] == ["First part.", "Second part.", "Edited part."]


def test_the_vectors_of_old_text_do_not_pile_up(vault, contextual, monkeypatch):
    monkeypatch.setattr(vectors, "MAX_SPARE_TEXTS", 2)
    for version in range(6):
        vault.write({"a.md": f"Version {version}" + "!" * version}).ask("reindex")

    async def count():
        engine = Engine(vault.place)
        kept = engine.store.value("SELECT count(*) FROM vectors")
        await engine.close()
        return kept

    assert asyncio.run(count()) == 3


def test_open_tasks_and_then_recent_notes_are_embedded_first(vault, contextual, embedded):
    vault.write(work("T-1"), days_ago=90).write(work("T-3", status="done"), days_ago=50)
    vault.write({"Old.md": "old"}, days_ago=70).write({"New.md": "new"})

    async def embed():
        engine = Engine(vault.place)
        await engine.take_in()
        await engine.tiers.finish(ContextualTier)
        await engine.close()

    asyncio.run(embed())
    assert [text.split()[0] for text in embedded] == ["Export", "New", "Lock", "Old"]


@pytest.mark.parametrize("newcomers", [1, 40])
def test_a_half_embedded_vault_does_not_favour_embedded_notes(vault, contextual, monkeypatch, newcomers):
    vault.write(TOPICS).ask("reindex")
    monkeypatch.setattr("crosswire.engine.meaning.TEXTS_WORTH_PROCESSES", 0)
    vault.write({"Best.md": "Winter tyres for the car: which winter tyres a car needs."})
    vault.write({f"{n}.md": "Filler." for n in range(newcomers - 1)})
    reply = vault.ask("search", query="which winter tyres does the car need")
    assert paths(reply)[:2] == ["Best.md", "Garage.md"]
    assert ("semantic" in reply["weights"], bool(reply["warnings"])) == (newcomers == 1, newcomers > 1)


def test_a_change_of_model_makes_new_vectors(vault, models, minilm, static_folder, embedded, tmp_path):
    for folder in (static_folder, str(shutil.copytree(static_folder, tmp_path / "other"))):
        models(static=folder)
        vault.write(TOPICS).ask("reindex")
    assert len(embedded) == 2 * len(TOPICS)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("nobody/nothing", "forbids downloads"), ("./missing", "lacks one of"), ("not a name", "neither a folder")],
)
def test_without_a_model_the_rest_works_and_status_says_why(vault, models, name, cause):
    models(contextual=name)
    vault.write(TOPICS | all_work()).ask("reindex")
    status = tier(vault.ask("status"), "contextual")
    assert (status["state"], cause in status["detail"]) == ("unavailable", True)
    assert [(each["kind"], cause in each["reason"]) for each in vault.ask("health")["incomplete"]] == [
        ("duplicate_work", True)
    ]
    assert paths(vault.ask("search", query="soup")) == ["Kitchen.md"]
    with pytest.raises(UnavailableError, match=cause):
        vault.ask("search", query="soup", strategy="semantic")


def test_a_broken_model_costs_only_search_by_meaning(vault, models, tmp_path):
    for file in ("model.onnx", "tokenizer.json"):
        (tmp_path / file).write_text("broken")
    models(contextual=str(tmp_path))
    reply = vault.write(TOPICS).ask("search", query="soup")
    assert paths(reply) == ["Kitchen.md"]
    assert "could not be loaded" in reply["warnings"][0]


@pytest.fixture
def hub(static_folder, tmp_path, monkeypatch):
    """Serves the static model under any name, and lists the requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            content = Path(static_folder, self.path.rpartition("/")[2]).read_bytes()
            self.send_response(200)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield requests
        server.shutdown()


def test_a_model_is_downloaded_once_and_only_by_reindex(vault, models, hub):
    models(static="someone/tiny", download=True)
    vault.write(TOPICS)
    for command in (["search", "puppy"], ["similar", "Kennel.md"], ["health"]):
        assert vault.run(*command).returncode == 0
    assert hub == []
    assert vault.run("reindex").returncode == 0
    downloads = len(hub)
    vault.run("reindex", "--force")
    assert "Kennel.md" in vault.run("search", "puppy").stdout
    assert len(hub) == downloads > 0


def test_the_static_model_stands_in_only_until_the_contextual_one_covers_the_vault(
    vault, models, minilm, static_folder, monkeypatch
):
    def search():
        return vault.ask("search", query="what does an automobile want")

    monkeypatch.setattr("crosswire.engine.meaning.TEXTS_WORTH_PROCESSES", 0)
    models(static=static_folder, contextual=minilm.folder)
    vault.write(TOPICS)
    assert search()["weights"]["semantic"] == 0.25
    vault.ask("reindex")
    with_both = search()
    models(contextual=minilm.folder)
    assert with_both == search()
    assert with_both["weights"]["semantic"] == 0.5


def test_the_runtime_keeps_no_telemetry(vault, models, minilm, tmp_path):
    models(contextual=minilm.folder)
    user = tmp_path / "user"
    user.mkdir()
    environment = {name: value for name, value in os.environ.items() if name not in ("ORT_DISABLE_TELEMETRY", "CI")}
    environment |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"), str(user))
    assert "Kennel.md" in vault.write(TOPICS).run("search", "puppy", env=environment).stdout
    assert list(user.rglob("*onnxruntime*")) == []


def test_a_real_word_is_found_by_meaning_before_it_is_taken_for_a_slip(vault, contextual):
    vault.write({"Attic.md": "A mouse in the attic.", "Pot.md": "Rice in the pot."})
    assert paths(vault.ask("search", query="mice"))[0] == "Attic.md"
