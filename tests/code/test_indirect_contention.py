import pytest

from tests.code.projects import with_code
from tests.support import git, task

MONEY = "def used():\n    return 1\n\n\ndef unused():\n    return 2\n"


@pytest.fixture
def shop(vault):
    return with_code(
        vault,
        {
            "money.py": MONEY,
            "cart.py": "from money import used\n\ndef total():\n    return used()\n",
            "T-1.md": task("T-1", "doing", files=["money.py"]),
            "T-2.md": task("T-2", "doing", files=["cart.py"]),
        },
    )


def found(vault):
    return vault.findings("indirect_contention")


def committed(vault):
    git(vault.root, "init")
    git(vault.root, "add", ".")
    git(vault.root, "commit", "-m", "First")


def test_one_task_changes_what_another_imports(shop):
    (finding,) = found(shop)
    assert (finding["severity"], finding["files"]) == ("info", ["money.py", "cart.py"])
    assert [each["id"] for each in finding["subjects"]] == ["task:T-1", "task:T-2"]
    assert finding["message"] == "T-1 changes money.py, which T-2, also in progress, relies on at cart.py:1."
    assert found(shop.write({"cart.py": "\n\nimport money"}))[0]["id"] == finding["id"]


@pytest.mark.parametrize(
    "change",
    [
        {"T-1.md": task("T-1", "todo", files=["money.py"])},
        {"T-2.md": task("T-2", "done", files=["cart.py"])},
        {"cart.py": "def total(x): x.used()"},
        {"T-1.md": task("T-1", "doing", files=["money.py", "cart.py"])},
        {f"other{number}.py": "import money" for number in range(8)},
        {".crosswire/config.toml": "[ignore]\nfiles = ['money.py']"},
    ],
    ids=["not started", "finished", "no import", "a file overlap", "a hub", "ignored"],
)
def test_it_goes_away(shop, change):
    assert found(shop)
    assert found(shop.write(change)) == []


def test_a_changed_symbol_that_is_used_makes_it_a_warning(shop):
    committed(shop)
    assert found(shop.write({"money.py": MONEY.replace("2", "3")}))[0]["severity"] == "info"
    (finding,) = found(shop.write({"money.py": MONEY.replace("1", "3")}))
    assert finding["severity"] == "warning"
    assert finding["message"].startswith("T-1 has changed used in money.py (")


def test_a_change_on_the_tasks_branch_counts_even_in_a_hub(shop):
    committed(shop.write({f"other{number}.py": "import money" for number in range(8)}))
    git(shop.root, "switch", "-c", "T-1-rounding")
    shop.write({"money.py": MONEY.replace("used():\n    return 1", "used(places):\n    return 1")})
    git(shop.root, "commit", "-am", "Round")
    git(shop.root, "switch", "main")
    (finding,) = found(shop)
    assert (finding["severity"], "T-1-rounding" in finding["message"]) == ("warning", True)


@pytest.mark.parametrize(
    ("change", "severity"),
    [
        ({"money.py": "import os\ndef used():\n    return 1\n"}, "info"),
        ({"money.py": "def used():\n    return 1\ndef more():\n    pass\n"}, "info"),
        ({"money.py": "def used():\n    print()\n    return 1\n"}, "warning"),
        ({"money.py": "def used():\n    return 1\n    print()\n"}, "warning"),
        ({"cash.py": "def used():\n    return 1\n"}, "warning"),
    ],
)
def test_what_a_branch_adds_beside_a_symbol_is_no_change_of_it(shop, change, severity):
    committed(shop.write({"money.py": "def used():\n    return 1\n"}))
    git(shop.root, "switch", "-c", "T-1-rounding")
    git(shop.root, "rm", "money.py")
    git(shop.write(change).root, "add", "-A")
    git(shop.root, "commit", "-m", "Round")
    git(shop.root, "switch", "main")
    assert [each["severity"] for each in found(shop)] == [severity]


def test_a_change_on_a_branch_follows_the_file_to_its_new_name(shop):
    committed(shop)
    git(shop.root, "switch", "-c", "T-1-rounding")
    shop.write({"money.py": MONEY.replace("used():", "used(places):")})
    git(shop.root, "commit", "-am", "Round")
    git(shop.root, "switch", "main")
    (shop.root / "src").mkdir()
    git(shop.root, "mv", "money.py", "src")
    shop.write({"T-1.md": task("T-1", "in progress", files=["src/money.py"])})
    git(shop.root, "commit", "-am", "Move")
    assert [each["severity"] for each in found(shop)] == ["warning"]


def test_many_tasks_on_the_same_files_make_one_finding(shop):
    shop.write({f"M-{n}.md": task(f"M-{n}", "doing", files=["cart.py" if n % 2 else "money.py"]) for n in range(40)})
    assert [len(each["subjects"]) for each in found(shop)] == [42]


def test_health_reads_no_code_until_two_tasks_are_in_progress(shop):
    assert shop.write({"T-2.md": task("T-2", files=["cart.py"])}).ask("health")["incomplete"] == []
    assert "function" not in shop.ask("stats")["entities"]


def test_a_sidecar_pushes_it_when_code_is_saved(shop):
    client = shop.write({"cart.py": ""}).serve("--repo", shop.root).client()
    assert client.ask("health")["findings"] == []
    shop.write({"cart.py": "import money"})
    (finding,) = client.push("findings.changed", lambda news: news["added"])["added"]
    assert finding["kind"] == "indirect_contention"
    shop.write({"T-1.md": task("T-1", "done", files=["money.py"])})
    assert client.push("findings.changed", lambda news: news["removed"])["removed"] == [finding["id"]]
