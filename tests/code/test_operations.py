import json

import networkx
import pytest

from crosswire.errors import InvalidRequestError, UnavailableError, UnknownEntityError
from tests.code.projects import files_in, with_code
from tests.git.repos import Repo
from tests.support import Vault, task, until

SHOP = files_in(
    '''
    --- shop/money.py
    RATE = "quarterly surcharge"
    def round_cents(amount):
        """Round to the nearest coin."""
    --- shop/cart.py
    import decimal
    from shop.money import round_cents
    class Cart:
        def total(self, tax: float = 0) -> int:
            return round_cents(1)
        def clear(self): ...
    --- shop/checkout.py
    from shop.cart import Cart
    def pay(cart: Cart):
        return cart.total()
    --- web/view.py
    from shop.checkout import pay
    def post(): pay()
    --- mail/send.py
    from mail import layout
    def clear(): ...
    --- mail/layout.py
    --- Pricing.md
    Totals come from `Cart.total`, and rounding from money.py.
    Neither `clear()` nor `missing.py` is one thing.
    ```
    shop/checkout.py
    ```
    '''
) | {
    "T-1.md": task("T-1", "doing", files=["Shop/Money.py", "shop/new.py"]),
    "T-2.md": task("T-2", files=["web/"]),
    "T-3.md": task("T-3", "done", files=["shop/cart.py"]),
    "T-4.md": task("T-4", files=["shop/c*.py"]),
}


@pytest.fixture
def shop(vault):
    return with_code(vault, SHOP)


def depths(steps):
    return {step["node"]["id"].partition(":")[2]: step["depth"] for step in steps}


def test_impact_of_a_file(shop):
    reply = shop.ask("impact", target="cart.py")
    assert depths(reply["dependents"]) == {"shop/checkout.py": 1, "web/view.py": 2}
    assert depths(reply["dependencies"]) == {"shop/money.py": 1, "python/decimal": 1}
    assert reply["dependent_count"] == {"direct": 1, "transitive": 1, "capped": False}
    assert [(each["task"]["id"], each["depth"], each["files"]) for each in reply["affected"]] == [
        ("task:T-4", 0, ["shop/cart.py", "shop/checkout.py"]),
        ("task:T-2", 2, ["web/view.py"]),
    ]
    scores = [shop.ask("impact", target=each)["score"] for each in ("view.py", "checkout.py", "money.py")]
    assert 0 == scores[0] < scores[1] < scores[2] <= 1


def test_impact_of_a_symbol_a_task_a_folder_and_a_module(shop):
    reply = shop.ask("impact", target="Cart.total")
    assert depths(reply["dependents"]) == {"shop/checkout.py#pay": 1, "web/view.py#post": 2, "web/view.py": 2}
    assert reply["definition"]["signature"] == "def total(self, tax: float = 0) -> int"
    assert (reply["definition"]["line"], reply["definition"]["end_line"]) == (4, 5)
    reply = shop.ask("impact", target="T-1", depth=2)
    assert depths(reply["dependents"]) == {"shop/cart.py": 1, "shop/checkout.py": 2}
    assert [each["task"]["id"] for each in reply["affected"]] == ["task:T-4"]
    assert depths(shop.ask("impact", target="shop/")["dependents"]) == {"web/view.py": 1}
    assert depths(shop.ask("impact", target="decimal", depth=1)["dependents"]) == {"shop/cart.py": 1}
    assert depths(shop.ask("impact", target="shop.checkout")["dependents"]) == {"web/view.py": 1}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("shop/cart.py:5", "function:shop/cart.py#Cart.total"),
        ("cart.py:1", "file:shop/cart.py"),
        ("SHOP/Cart.py", "file:shop/cart.py"),
        ("Shop", "file:shop"),
    ],
)
def test_a_target_as_people_type_it(shop, typed, meant):
    assert shop.ask("impact", target=typed)["target"]["id"] == meant


@pytest.mark.parametrize(
    ("typed", "meant"), [("shop/crat.py", "shop/cart.py"), ("shp/cart.py", "shop/cart.py"), ("Cart.totl", "Cart.total")]
)
def test_a_mistyped_target_gets_the_nearest(shop, typed, meant):
    with pytest.raises(UnknownEntityError, match=f"The nearest:\n.*{meant}"):
        shop.ask("impact", target=typed)


def test_pages_add_up(shop):
    first = shop.ask("impact", target="money.py", limit=2)
    rest = shop.ask("impact", target="money.py", limit=2, offset=first["next_offset"])
    assert first["dependents"] + rest["dependents"] == shop.ask("impact", target="money.py")["dependents"]
    assert rest["next_offset"] is None


def test_what_cannot_be_answered_says_why(shop, tmp_path):
    with pytest.raises(UnknownEntityError, match=r"(?s)could mean.*mail/send\.py#clear.*Cart\.clear"):
        shop.ask("impact", target="clear")
    assert shop.ask("impact", target="send.py#clear")["target"]["id"] == "function:mail/send.py#clear"
    with pytest.raises(UnknownEntityError, match="Nothing is called"):
        shop.ask("impact", target="nowhere.py")
    with pytest.raises(UnknownEntityError, match="Attached: vault"):
        shop.ask("hotspots", repository="other")
    with pytest.raises(InvalidRequestError, match="is no file"):
        shop.ask("impact", target="Pricing.md")
    with pytest.raises(UnavailableError, match="--repo"):
        Vault(tmp_path / "bare").ask("impact", target="a.py")


def test_trace_follows_code_by_relation_and_repository(vault, tmp_path):
    other = Vault(tmp_path / "till").write({"till.py": "from shop.cart import Cart"})
    with_code(vault, SHOP | {"shop/__init__.py": ""}, other.root)

    def down(id, **params):
        return set(depths(vault.ask("trace", id=id, direction="down", depth=1, **params)["steps"]))

    assert down("shop/cart.py") == {"shop/checkout.py", "/till/till.py", "T-3"}
    assert down("shop/cart.py", relations=["IMPORTS"], repository="till") == {"/till/till.py"}
    assert down("shop/cart.py", relations=["CALLS"]) == {"shop/checkout.py#pay"}
    assert down("Cart.total", relations=["REFERENCES"]) == {"Pricing.md"}
    assert depths(vault.ask("trace", id="post", direction="up")["steps"])["shop/money.py#round_cents"] == 3


def test_notes_refer_to_the_code_that_they_name_without_doubt(shop):
    def referred():
        edges = shop.ask("export")["edges"]
        return {e["target"] for e in edges if e["type"] == "REFERENCES" and e["source"] == "note:Pricing.md"}

    assert referred() == {"function:shop/cart.py#Cart.total", "file:shop/money.py"}
    shop.write({"missing.py": "", "mail/money.py": ""})
    assert referred() == {"function:shop/cart.py#Cart.total", "file:missing.py"}


def test_related(shop):
    found = shop.ask("related", seeds=["Cart.total"])["related"]
    assert {each["node"]["id"].partition(":")[2]: (each["relation"], each["reason"]) for each in found} == {
        "shop/checkout.py#pay": ("callers", "calls Cart.total"),
        "shop/money.py#round_cents": ("callees", "called by Cart.total"),
        "Pricing.md": ("documentation", "names Cart.total on line 1"),
        "shop/cart.py#Cart.clear": ("siblings", "also in Cart"),
        "shop/money.py": ("imports", "imported by cart.py"),
        "python/decimal": ("imports", "imported by cart.py"),
    }
    relevances = [each["relevance"] for each in found]
    assert relevances == sorted(relevances, reverse=True)
    further = shop.ask("related", seeds=["round_cents"], relations=["callers"], depth=2)["related"]
    assert depths(further) == {"shop/cart.py#Cart.total": 1, "shop/checkout.py#pay": 2}


def test_hotspots_and_communities(shop):
    spots = shop.ask("hotspots")["hotspots"]
    assert (spots[0]["file"]["path"], spots[0]["score"], spots[0]["centrality"]) == ("shop/money.py", 1, 1)
    assert [each["id"] for each in spots[0]["tasks"]] == ["task:T-1"]
    assert spots[-1]["file"]["path"] == "mail/layout.py", "the only one that no task claims"
    groups = shop.ask("communities")["communities"]
    mail = next(each for each in groups if each["name"].startswith("mail/"))
    assert ({file["path"] for file in mail["files"]}, mail["cohesion"]) == ({"mail/send.py", "mail/layout.py"}, 1)
    assert sum(each["size"] for each in groups) == 6


def test_ranks_are_worked_out_again_only_when_dependencies_change(shop, monkeypatch):
    runs, pagerank = [], networkx.pagerank
    monkeypatch.setattr(networkx, "pagerank", lambda *a, **k: runs.append(1) or pagerank(*a, **k))
    first = shop.ask("hotspots")
    assert (shop.write({"alone.py": "x = 1"}).ask("hotspots"), len(runs)) == (first, 1)
    assert shop.write({"alone.py": "import mail.send"}).ask("hotspots") != first


def test_footprint(shop):
    shop.write({"T-5.md": task("T-5", files=["shop/money.py"])})
    money, new = shop.ask("footprint", id="T-1.md")["files"]
    assert money["location"] == str(shop.root / "shop/money.py")
    assert [each["id"] for each in money["others"]] == ["task:T-5"]
    assert [(d["file"]["path"], d["line"], [t["id"] for t in d["tasks"]]) for d in money["dependents"]] == [
        ("shop/cart.py", 2, ["task:T-4"])
    ]
    assert (new["file"]["path"], new["location"]) == ("shop/new.py", None)
    assert shop.ask("footprint", id="Pricing.md")["work"] == []


def test_search_finds_code_only_when_asked_and_expands_hits(shop):
    def hits(query, **params):
        return shop.ask("search", query=query, type="code", **params)["hits"]

    assert hits("Cart.total")[0]["id"] == "function:shop/cart.py#Cart.total"
    assert hits("nearest coin")[0]["id"] == hits("roundCents")[0]["id"] == "function:shop/money.py#round_cents"
    assert [(each["id"], each["line"]) for each in hits("surcharge")] == [("chunk:shop/money.py#1", 1)]
    assert [each["path"] for each in hits("clear path:mail type:function")] == ["mail/send.py"]
    assert hits('") OR * NEAR(') == hits("") == []
    related = hits("total", **{"with": ["CALLS", "IMPORTS"]})[0]["related"]
    assert {each["node"]["title"] for each in related} == {
        "pay",
        "round_cents",
        "money.py",
        "checkout.py",
        "python/decimal",
    }

    (note,) = shop.ask("search", query="rounding", **{"with": ["REFERENCES"]})["hits"]
    assert (note["path"], {each["node"]["title"] for each in note["related"]}) == ("Pricing.md", {"total", "money.py"})


def test_the_commands(shop):
    def output(*arguments):
        done = shop.run(*arguments, "--vault", shop.root, "--repo", shop.root, cwd=shop.root / "shop")
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "file:web/view.py  via shop/checkout.py" in output("impact", "./cart.py")
    assert "calls Cart.total" in output("related", "Cart.total", "--relation", "callers")
    assert "CALLS function:shop/checkout.py#pay" in output("trace", "Cart.total", "--repository", "vault")
    assert "task:T-1" in output("hotspots")
    assert json.loads(output("communities", "--json"))["total"] >= 2


def test_a_path_typed_in_a_worktree_means_the_same_file(shop, tmp_path):
    worktree = Repo(shop.root).commit().worktree(tmp_path / "agent", "-b", "agent")
    done = shop.run("impact", "cart.py", "--json", cwd=worktree.root / "shop")
    assert json.loads(done.stdout)["target"]["id"] == "file:shop/cart.py"


def test_a_sidecar_answers_from_the_code_as_it_is_now(shop):
    client = shop.serve("--repo", shop.root).client()
    assert depths(client.ask("impact", target="layout.py")["dependents"]) == {"mail/send.py": 1}
    shop.write({"web/new/page.py": "import mail.layout", "mail/send.py": ""})
    assert depths(client.ask("impact", target="layout.py")["dependents"]) == {"web/new/page.py": 1}
    assert "mail/layout.py" in [each["file"]["path"] for each in client.ask("hotspots")["hotspots"]]
    (shop.root / "shop/cart.py").unlink()
    until(lambda: client.ask("footprint", id="T-1")["files"][0]["dependent_count"] == 0)
