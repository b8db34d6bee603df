"""Every tool, through the SDK's client and a real `crosswire mcp`. The client checks replies against their schemas."""

import asyncio
import json
import os

import psutil
import pytest
from mcp import Client, StdioServerParameters

from tests.support import CROSSWIRE, git, task, until

FILES = {
    "project.md": "---\ndefaults:\n  currency: euro\n---\n",
    "Round totals.md": task("SHOP-1", "doing", "Round each basket total to whole cents.", files=["shop/cart.py"]),
    "Add vouchers.md": task("SHOP-2", "todo", "Vouchers lower the basket total.", files=["shop/cart.py"]),
    "Ship abroad.md": task("SHOP-3", "todo", "Customs forms for parcels.", depends_on=["SHOP-2"]),
    "Security.md": "## Threat models\n\n- Stolen card\n- Forged voucher\n\n## Keys\n\nA voucher has a key.\n",
    "shop/__init__.py": "",
    "shop/cart.py": "def basket_total(prices):\n    return sum(prices)\n",
    "shop/till.py": "from shop.cart import basket_total\n\n\ndef charge(prices):\n    return basket_total(prices)\n",
}


def session(vault, script):
    async def run():
        server = StdioServerParameters(
            command=CROSSWIRE[0], args=[*CROSSWIRE[1:], "mcp"], env=dict(os.environ), cwd=vault.root
        )
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                if result.is_error:
                    return result.content[0].text
                assert json.loads(result.content[0].text) == result.structured_content
                return result.structured_content

            await script(client, call)

    asyncio.run(run())


@pytest.fixture
def shop(vault):
    git(vault.write(FILES).root, "init")
    return vault


def test_an_agent_picks_claims_and_releases_work(shop):
    async def script(client, call):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert len(tools) == 14
        assert {name for name, tool in tools.items() if not tool.annotations.read_only_hint} == {
            "next_task",
            "claim_task",
            "release_task",
        }

        assert tools["search"].input_schema["properties"]["strategy"]["type"] == "string"
        assert "search takes: query, top_k" in await call("search", query="basket", limit=1)
        assert (await call("search", query="basket", strategy=None))["hits"]
        [warning] = (await call("graph_search", query="callers of refund"))["found"]["warnings"]
        assert "Nothing is called “refund”" in warning

        [overlap] = (await call("find_contention", kind="file_overlap"))["findings"]
        assert overlap["severity"] == "warning"
        [claim] = (await call("check_claims", paths=[str(shop.root / "shop/cart.py")], task="SHOP-2"))["claims"]
        assert claim["task"]["id"] == "task:SHOP-1"
        assert (await call("next_task", claim=True, holder="me"))["tasks"][0]["lease"]["task"] == "task:SHOP-2"
        assert (await call("find_contention", severity="critical"))["total"] == 1
        assert "claimed by me" in await call("claim_task", id="shop-2", holder="you")
        assert (await call("claim_task", id="shop-2", holder="me"))["lease"]["holder"] == "me"
        assert (await call("get_context", id="SHOP-2"))["values"][0]["value"] == "euro"
        assert (await call("release_task", id="SHOP-2"))["released"] is True

        assert "unknown field `pathz`" in await call("check_claims", pathz=["a"])
        assert "<= 100" in await call("find_contention", limit=1000)

    session(shop, script)


def test_an_agent_finds_notes_code_and_answers(shop):
    async def script(_, call):
        first = await call("search", query="basket total", top_k=1)
        second = await call("search", query="basket total", top_k=1, offset=first["next_offset"])
        assert {page["hits"][0]["path"] for page in (first, second)} == {"Round totals.md", "Add vouchers.md"}
        passages = (await call("search", query="voucher path:Security", expand_chunks=True))["hits"]
        assert {hit["path"] for hit in passages} == {"Security.md"}
        assert (await call("similar", text="customs forms for parcels"))["hits"][0]["path"] == "Ship abroad.md"
        answer = await call("kag_query", query="List all threat models")
        assert [item["text"] for item in answer["items"]] == ["Stolen card", "Forged voucher"]

        [hit, *_] = (await call("enhanced_search", query="basket_total", type="code", threshold=0.1))["hits"]
        assert (hit["path"], "charge" in {each["node"]["title"] for each in hit["related"]}) == ("shop/cart.py", True)
        steps = (await call("graph_traverse", id="SHOP-3", direction="up"))["steps"]
        assert [step["node"]["id"] for step in steps] == ["task:SHOP-2"]
        impact = await call("graph_dependencies", target="shop/cart.py")
        assert "shop/till.py" in {each["node"]["path"] for each in impact["dependents"]}
        related = (await call("graph_context", seeds=["basket_total"], relations=["callers"]))["related"]
        assert [each["node"]["title"] for each in related] == ["charge"]
        callers = (await call("graph_search", query="callers of basket_total"))["found"]["hits"]
        assert [hit["path"] for hit in callers] == ["shop/till.py"]
        assert "server" in await call("graph_search", cypher="MATCH (t:Task) RETURN count(t)")

    session(shop, script)


def test_a_huge_finding_is_cut_and_the_sidecar_ends_with_the_agent(vault):
    vault.write({f"{n}.md": task(f"T-{n}", files=["x.py"]) for n in range(150)})
    sidecars = []

    async def script(client, _):
        result = await client.call_tool("find_contention", {})
        assert len(result.structured_content["findings"][0]["subjects"]) == 100
        assert result.content[1].text == "`subjects` was cut to a length of 100."
        sidecars.append(psutil.Process(json.loads(vault.place.endpoint_file.read_text())["pid"]))

    session(vault, script)
    until(lambda: not sidecars[0].is_running() or sidecars[0].status() == psutil.STATUS_ZOMBIE)


def test_the_hook_warns_of_a_claim_and_never_blocks(shop):
    def hook(event, *arguments):
        done = shop.run("hook", *arguments, input=json.dumps(event))
        assert done.returncode == 0
        return done.stdout and json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]

    def edit(path):
        return {"tool_name": "Edit", "cwd": str(shop.root), "tool_input": {"file_path": str(shop.root / path)}}

    warning = hook(edit("shop/cart.py"), "--task", "SHOP-2")
    assert ("SHOP-1, in progress (Round totals.md:4)" in warning, "SHOP-2" in warning) == (True, False)
    assert (
        hook(edit("shop/till.py"))
        == hook({"tool_input": {"command": "ls"}})
        == hook([])
        == hook(edit("a"), "--task", "GONE")
        == ""
    )
