import pytest

NOTES = {
    "one.md": "The billing service depends on the Token Vault.\n\nUnrelated words follow here.",
    "two.md": "Some words first.\n\nThe token-vault writes to the audit log.",
    "three.md": "The audit log feeds the Fraud Monitor.\n",
    "four.md": "The Fraud Monitor notifies the duty officer.\n",
    "tiers.md": "Tier-3 requires hardware keys.\n\nTier-4 requires an air gap.\n\nTier-30 requires a miracle.\n",
    "terms.md": "A write-ahead log (WAL) is a file of pending changes.\n",
    "disk.md": "The WAL protects the page cache.\n",
    "Raft.md": "---\naliases: [raft consensus]\n---\nIt needs a [[Quorum]] and [[Leader election|elections]].\n",
    "Paxos.md": "Also rests on a [[Quorum]]. Has [[Ballots]].\n",
    "Quorum.md": "More than half of the nodes.\n",
    "people.md": "Maria Santos founded Harbour Labs. The board includes Research and Development.\n",
    "near.md": "- Hyperion\n  - Runs on Kestrel\n\nWe have Lambda. It copies things. Its trigger is SNS.\n",
    "中文.md": "向量数据库依赖倒排索引。\n",
}


@pytest.fixture
def ask(vault):
    vault.write(NOTES)
    return lambda question, **params: vault.ask("ask", question=question, **params)


def cited(reply):
    return [
        [(reply["relations"][at]["path"], reply["relations"][at]["line"]) for at in path] for path in reply["paths"]
    ]


@pytest.mark.parametrize(
    "question",
    [
        "How is the billing service related to the token vault?",
        "how are BillingService and TokenVaults connected",
        "What is the relationship between Token Vault and billing service?",
        "Does the billing service depend on the Token Vault?",
        "What does the billing service have to do with the Token Valut?",
    ],
)
def test_a_direct_relation_comes_with_its_verb_and_quotation(ask, question):
    (relation,) = ask(question)["relations"]
    assert (relation["subject"], relation["wording"], relation["object"]) == (
        "billing service",
        "depends on",
        "Token Vault",
    )
    assert (relation["path"], relation["line"]) == ("one.md", 1)
    assert relation["quote"] == "The billing service depends on the Token Vault."


def test_a_path_crosses_notes_as_far_as_it_may(ask):
    chain = [("one.md", 1), ("two.md", 3), ("three.md", 1), ("four.md", 1)]
    for hops, goal in ((2, "audit log"), (3, "fraud monitor"), (4, "duty officer")):
        question = f"How is the billing service related to the {goal}?"
        assert cited(ask(question, max_hops=hops)) == [chain[:hops]]
        assert ask(question, max_hops=hops - 1)["kind"] == "none"


def test_a_nested_item_or_a_nearby_sentence_is_evidence_too(ask):
    assert cited(ask("How is Hyperion related to Kestrel?")) == [[("near.md", 1)]]
    assert cited(ask("How is SNS related to Lambda?")) == [[("near.md", 4)]]


def test_numbered_names_stay_apart(ask):
    assert cited(ask("How is tier 3 related to hardware keys?")) == [[("tiers.md", 1)]]
    assert ask("How is Tier-3 related to the air gap?", max_hops=1)["kind"] == "none"
    assert ask("How is Tier-3 related to a miracle?", max_hops=1)["kind"] == "none"
    assert "no note mentions “Tier-5”" in ask("How is Tier-5 related to the air gap?")["answer"]


def test_abbreviations_aliases_and_link_labels_are_the_thing_itself(ask):
    assert cited(ask("How is the write ahead log related to the page cache?")) == [[("disk.md", 1)]]
    assert cited(ask("How is raft consensus related to leader election?")) == [[("Raft.md", 4)]]
    assert "the same thing" in ask("How is WAL related to write-ahead logs?")["answer"]


def test_a_short_form_with_two_meanings_stands_for_neither(vault, ask):
    vault.write({"other.md": "The wide area link (WAL) is slow."})
    assert ask("How is the write ahead log related to the page cache?", max_hops=1)["kind"] == "none"


def test_what_two_things_share(ask):
    reply = ask("What do Raft and Paxos have in common?")
    assert [item["text"] for item in reply["items"]] == ["Quorum"]
    assert cited(reply) == [[("Raft.md", 4), ("Paxos.md", 1)]]
    assert ask("What do Raft and the audit log share?")["kind"] == "none"


def test_people_organisations_and_names_with_and_in_them(ask):
    types = {each["name"]: each["type"] for each in ask("How is Maria Santos related to Harbour Labs?")["entities"]}
    assert types == {"Maria Santos": "person", "Harbour Labs": "organisation"}
    assert cited(ask("What is the link between Research and Development and the board?")) == [[("people.md", 1)]]


def test_entities_can_be_named_beside_the_question(ask):
    assert cited(ask("How are they related?", entities=["audit log", "Fraud Monitor"])) == [[("three.md", 1)]]
    assert cited(ask("How is it related to the audit log?", entities=["Fraud Monitor"])) == [[("three.md", 1)]]


def test_a_definition_and_a_question_in_chinese(ask):
    assert ask("What is a WAL?")["answer"] == NOTES["terms.md"].strip()
    assert ask("What is a quorum?")["answer"] == NOTES["Quorum.md"].strip()
    assert cited(ask("向量数据库和倒排索引有什么关系？")) == [[("中文.md", 1)]]


def test_with_no_evidence_it_says_so(ask):
    reply = ask("How is Paxos related to the billing service?")
    assert (reply["kind"], reply["relations"], reply["sources"]) == ("none", [], [])
    assert reply["answer"].startswith("No evidence")
