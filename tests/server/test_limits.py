"""Input at and past each limit, for a real process under a cap on memory and CPU time."""

import json
import resource
import sys

import psutil
import pytest

from tests.support import Client, task

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the caps")

MEGABYTE = 1024 * 1024
CAPS = {resource.RLIMIT_DATA: 1024 * MEGABYTE, resource.RLIMIT_CPU: 30}
SLOW_GLOB, LONG_NAME = "*a" * 14 + "*b", "a" * 60


def capped(vault, *arguments):
    def cap():
        for kind, most in CAPS.items():
            resource.setrlimit(kind, (most, most))

    return vault.run(*arguments, preexec_fn=cap)


def with_front_matter(yaml):
    return f"---\nstatus: todo\nfiles: []\n{yaml}\n---\n"


def test_notes_past_a_limit_are_reported_and_the_others_are_read(vault):
    doubling = "".join(f"a{level}: &a{level} [*a{level - 1}, *a{level - 1}]\n" for level in range(1, 60))
    too_much = {
        "long.md": "a" * 9 * MEGABYTE,
        "nested.md": with_front_matter("x: " + "[" * 200_000 + "]" * 200_000),
        "aliases.md": with_front_matter(f"a0: &a0 [x, x]\n{doubling}"),
        ".crosswire/links/nested.json": "[" * MEGABYTE,
    }
    awkward = {
        "quotes.md": task(body=">" * 100_000 + " x"),
        "lists.md": task(body="".join("  " * depth + "- [ ] x\n" for depth in range(500))),
        "unclosed.md": task(body="[[a *b _c <!-- %% $" * 5000),
        "glob.md": task(files=[SLOW_GLOB, "?" * 4000, "?" * 100_000]),
        f"{LONG_NAME}.md": task(files=[f"{LONG_NAME}.py"]),
        ".obsidian/app.json": '{"x":' + "[" * 200_000,
        ".crosswire/config.toml": f"[ignore]\nnotes = ['{SLOW_GLOB}', '!', 'a\\', '[z-a]']",
    }
    done = capped(vault.write(too_much | awkward), "reindex")
    assert (done.returncode, "Warning" in done.stderr) == (0, False)
    unread = [each["subjects"][0]["path"] for each in vault.findings("unreadable_note")]
    assert set(too_much) <= set(unread)


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        (".obsidian/app.json", '{"userIgnoreFilters": ["/(a|a)+$/"]}', "/(a|a)+$/ takes too long"),
        (".obsidian/app.json", '{"userIgnoreFilters": ["/((a{1000}){1000}){1000}/"]}', "is too large"),
        (".crosswire/config.toml", "\n" * 60_000 + "x = 1", "config.toml:60001"),
        (".crosswire/config.toml", "a." * 30_000 + "a = 1", "more than 64 parts"),
        (".crosswire/config.toml", "#" * 70_000, "larger than 64 KiB"),
    ],
    ids=["slow filter", "large filter", "many lines", "deep key", "large file"],
)
def test_settings_past_a_limit_are_refused(vault, path, text, message):
    done = capped(vault.write({path: text, f"{LONG_NAME}.md": ""}), "health")
    assert (done.returncode, message in done.stderr, done.stdout) == (2, True, "")


def test_requests_are_answered_up_to_each_limit_and_refused_past_it(vault):
    earlier = [f"T-{number}" for number in range(40)]
    sidecar = vault.write({f"{id}.md": task(id, depends_on=earlier[:at]) for at, id in enumerate(earlier)}).serve()
    for kind, most in CAPS.items():
        psutil.Process(sidecar.endpoint["pid"]).rlimit(kind, (most, most))
    client = sidecar.client()
    words = " ".join(f"w{number}" for number in range(20_000))
    events = [{"type": "modify", "path": f"a/{number}.md"} for number in range(100_001)]
    for method, name, within, past, fixed in [
        ("search", "query", words[:100_000], words[:100_001], {}),
        ("ask", "question", words[:1000], words[:1001], {}),
        ("trace", "depth", 5, 6, {"id": "T-20", "direction": "both"}),
        ("vault.events", "events", events[1:], events, {}),
    ]:
        client.ask(method, **{name: within}, **fixed)
        assert f"$.{name}" in client.error(method, **{name: past}, **fixed)["message"]

    deep = [{"type": "modify", "path": f"{number}/" + "a/" * 2000} for number in range(1000)]
    assert client.ask("vault.events", events=deep) == {"changed": 0}
    client.socket.send(json.dumps([{}] * 257))
    assert "1 to 256 requests" in client.response()["error"]["message"]
    assert "at most 64 KiB" in Client(sidecar.socket()).error("hello", token="x" * 70_000, protocol=1)["message"]


def test_a_flood_of_saves_is_answered_in_order_and_misses_none(vault):
    client = vault.serve().client()
    client.ask("health")
    ids = []
    for number in range(600):
        vault.write({f"{number % 100}.md": task(f"T-{number}")})
        ids.append(client.send("vault.events", events=[{"type": "modify", "path": f"{number % 100}.md"}]))
    assert [client.response()["id"] for _ in ids] == ids
    tasks = {each["id"] for each in client.ask("export")["nodes"] if each["type"] == "task"}
    assert tasks == {f"task:T-{number}" for number in range(500, 600)}
