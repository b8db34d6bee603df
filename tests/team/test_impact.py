"""`impact` beyond the repositories that this vault has."""

import json

from tests.support import task

LIBRARY = {"prices/__init__.py": "", "prices/tax.py": "", "prices/total.py": "import prices.tax\n"}
SHOP = {"cart.py": "import prices.total\n", "page.py": "import cart\n", "other.py": ""}


def test_a_change_reaches_a_teammates_repository_and_tasks(clone, either_url):
    ana = clone("ana", LIBRARY, "git@example.com:acme/prices.git")
    library = clone("library", LIBRARY, "https://example.com/acme/prices")
    ben = clone("ben", SHOP | {"b.md": task("B", "in progress", files=["page.py", "other.py"])})
    cem = clone("cem", {"c.md": task("C", files=["prices/"])}, "https://example.com/acme/prices")
    assert ben.run("sync", "--server", either_url, "--repo", ben.root, "--repo", library.root).returncode == 0
    cem.ask("sync", server=either_url)

    def reached(reply):
        return [
            (each["depth"], each["repository"], each["path"], [task["id"].partition("@")[0] for task in each["tasks"]])
            for each in reply["team"]
        ]

    done = ana.run("impact", "prices/tax.py", "--server", either_url, "--json")
    assert reached(json.loads(done.stdout)) == [
        (0, "example.com/acme/prices", "prices/tax.py", ["task:C"]),
        (1, "example.com/acme/prices", "prices/total.py", ["task:C"]),
        (2, "example.com/acme/shop", "cart.py", []),
        (3, "example.com/acme/shop", "page.py", ["task:B"]),
    ]
    assert len(ana.ask("impact", target="prices/tax.py", depth=2, team=True, server=either_url)["team"]) == 3
    assert ana.ask("impact", target="prices/tax.py")["team"] == []
