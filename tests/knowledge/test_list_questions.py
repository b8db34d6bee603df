import json

import pytest

from crosswire.notes.note import Note
from crosswire.notes.passages import passages_of

THREATS = [
    "Stolen laptop",
    "Malicious insider",
    "Supply chain compromise",
    "Credential stuffing",
    "Rogue access point",
    "Backup exposure",
    "Session fixation",
]
DETAIL = "Someone gains a foothold and keeps it for long enough to matter, which the team must plan for. " * 6
OTHER_LISTS = """
## Mitigations for threat models

- Encrypt every disk
- Rotate keys

## Threat model reviews

To keep these threat models current, we hold the following meetings:

1. Quarterly review
2. Yearly audit

## Data models

- Customer
- Invoice

## Rejected threat models

- Meteor strike
"""
STYLES = {
    "bullets": lambda n, name: f"- **{name}**: {DETAIL}\n  - Seen last spring\n  - Owner is unknown\n",
    "numbers": lambda n, name: f"{n}. {name}. {DETAIL}\n\n   A second paragraph of it.\n",
    "headings": lambda n, name: f"### {name}\n\n{DETAIL}\n\n- Likelihood is low\n- Impact is high\n",
    "series": lambda n, name: f"### Threat model {n}: {name}\n\n{DETAIL}\n\n- Likelihood is low\n",
    "paragraphs": lambda n, name: f"**{name}.** {DETAIL}\n",
    "plain paragraphs": lambda n, name: f"{name} comes next. {DETAIL}\n",
    "table": lambda n, name: "| Name | Notes |\n|---|---|\n" * (n in (1, 5)) + f"| {name} | {DETAIL} |",
}


def texts(vault, question, **params):
    return [item["text"] for item in vault.ask("ask", question=question, **params)["items"]]


def threat_notes(first, second):
    def written(style, numbers):
        return "\n".join(STYLES[style](n, THREATS[n - 1]) for n in numbers)

    return {
        "a/Security.md": f"# Security\n\n## Threat models\n\n{written(first, range(1, 5))}\n{OTHER_LISTS}",
        "b/Remote work.md": f"## Goals\n- Roam\n## Threat models (continued)\n\n{written(second, range(5, 8))}",
        "c/Threat analysis.md": "## Models\n\nWe compared these language models:\n\n- Small\n- Large\n",
    }


@pytest.mark.parametrize(
    ("first", "second"), [*zip(STYLES, STYLES, strict=True), *zip(STYLES, list(STYLES)[1:], strict=False)]
)
def test_seven_long_items_across_passages_and_notes_come_back_whole_and_alone(vault, first, second):
    notes = threat_notes(first, second)
    assert sum(DETAIL[:20] in each.text for each in passages_of(Note("a.md", notes["a/Security.md"]))) > 1
    items = vault.write(notes).ask("ask", question="List all threat models")["items"]
    assert len(items) == len(THREATS)
    for item, name in zip(items, THREATS, strict=True):
        assert name in item["text"]
        assert DETAIL.strip() in item["text"]
        assert name in notes[item["path"]].split("\n")[item["line"] - 1]


@pytest.mark.parametrize(
    "question",
    [
        "What are the threat models?",
        "which threat models do we have",
        "Please enumerate every threat model in the vault.",
        "What threat models are there?",
        "Show me all the threat models we consider",
        "What are the seven threat models?",
        "How many threat models are there?",
        "threat models",
        "Can you give me a complete list of the threat models we've documented?",
        "Summarize all threat models mentioned in my notes",
    ],
)
def test_the_wording_of_a_list_question_does_not_matter(vault, question):
    found = texts(vault.write(threat_notes("bullets", "numbers")), question)
    assert [name for text in found for name in THREATS if name in text] == THREATS
    assert len(found) == len(THREATS)


NOTES = {
    "Checkout.md": """---
owners: [Ana, Bo]
---
## Goals
- Pay in one step
## Non-goals
- Loyalty points
## Consequences
### Positive
- Fewer clicks
### Negative
- More fraud
## Rollout
The supported currencies are euro, yen and pound.

We will release in these regions:
- Norway
- Peru

Open questions:
- Who pays the fee?
""",
    "Search.md": "## Goals\n- Answer in a blink\n## Plan\n- Risks\n  - Stale index\n  - Slow disk\n- Dates\n  - May\n",
    "Lens.md": "## Triple lens\n- Near view\n- Far view\n## Costs\n### Paper\n- Ink\n### Screens\n- Power\n",
    "Work.md": "## Implementation notes\n### Key changes:\n- New flag\n",
    "Shelf/Dune.md": "---\ntype: book\n---\n",
    "Emma.md": "---\ntags: [books]\n---\n",
    "Story.md": "The first pillar is trust. It is slow to build.\n\nThe second pillar is speed.\n\nThat is all.",
    "笔记.md": "## 威胁模型\n- 内部人员\n- 供应链\n## 缓解措施\n- 加密\n",
    "Flow.md": "The gateway uses the ledger and the mailer. The gateway does not use Redis. Ivo uses the ledger.",
}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What are the goals of checkout?", ["Pay in one step"]),
        ("List Checkout's goals", ["Pay in one step"]),
        ("List the checkout goals", ["Pay in one step"]),
        ("List all goals", ["Pay in one step", "Answer in a blink"]),
        ("List the non-goals", ["Loyalty points"]),
        ("List the consequences of checkout", ["Fewer clicks", "More fraud"]),
        ("What are the negative consequences?", ["More fraud"]),
        ("Which currencies are supported?", ["euro", "yen", "pound"]),
        ("List the regions", ["Norway", "Peru"]),
        ("What are the open questions?", ["Who pays the fee?"]),
        ("Who are the owners of Checkout?", ["Ana", "Bo"]),
        ("List the risks related to search", ["Stale index", "Slow disk"]),
        ("List the views of the triple lens", ["Near view", "Far view"]),
        ("What are the costs of paper?", ["Ink"]),
        ("List the key changes", ["New flag"]),
        ("List all books", ["Emma", "Dune"]),
        ("Name the pillars", ["The first pillar is trust. It is slow to build.", "The second pillar is speed."]),
        ("列出所有威胁模型", ["内部人员", "供应链"]),
        ("What does the gateway use?", ["ledger", "mailer"]),
        ("What uses the ledger?", ["gateway", "Ivo"]),
        ("What are the goals of invoicing?", []),
        ("List the risks of checkout", []),
        ("List all security goals", []),
        ("List all dragons", []),
    ],
)
def test_each_way_of_writing_a_list_is_told_apart_from_its_neighbours(vault, question, expected):
    assert texts(vault.write(NOTES), question) == expected


def test_an_entity_narrows_a_list_and_a_limit_counts_what_it_leaves_out(vault):
    vault.write(NOTES)
    assert texts(vault, "List the goals", entities=["Search"]) == ["Answer in a blink"]
    reply = vault.ask("ask", question="List all goals", limit=1, include_sources=False)
    assert (len(reply["items"]), reply["omitted"], reply["sources"]) == (1, 1, [])


@pytest.mark.parametrize(
    "question", ['" OR * NEAR(', "???", "the", "how is \0 related to '", "list " + "a-" * 400, "😀"]
)
def test_an_odd_question_gets_a_plain_no(vault, question):
    assert vault.write(NOTES).ask("ask", question=question)["kind"] == "none"


def test_the_command_answers_from_the_files_as_they_are_with_or_without_a_sidecar(vault):
    vault.write({"a.md": "\ufeff## Risks\r\n\r\n- Flood \x1b[31m\r\n- Fire\r\n"})
    shown = vault.run("ask", "List the risks").stdout
    assert "a.md:3" in shown
    assert "- Fire" in shown
    assert "\x1b" not in shown
    vault.serve()
    vault.write({"a.md": "## Risks\n- Drought\n"})
    reply = json.loads(vault.run("ask", "List the risks", "--json").stdout)
    assert reply["items"] == [{"text": "Drought", "path": "a.md", "line": 2, "group": "Risks"}]
    assert reply["sources"] == [{"path": "a.md", "line": 2, "quote": "Drought"}]


@pytest.mark.parametrize(
    "notes",
    [
        {
            "a.md": "We face three threat models. The first two are:\n- Theft\n- Fraud",
            "b.md": "## Threat models\n- Flood",
        },
        {"a.md": "This lists our threat models.\n\n- Theft\n- Fraud", "b.md": "## Threat models\n- Flood"},
        {"a.md": "Our threat models are theft, fraud and flood."},
        {"a.md": "# Threat models I\n- Theft\n- Fraud", "b.md": "# Threat models II\n- Flood"},
        {"a.md": "# Threat model catalogue\n- Theft\n- Fraud", "b.md": "## Threat models\n- Flood"},
        {f"{n}.md": f"**Threat model:** {name}" for n, name in enumerate(("Theft", "Fraud", "Flood"))},
        {"a.md": "## Threat models\n**Theft**\n\nA.\n\n**Fraud**\n\nB.\n\n**Flood**\n\nC."},
        {"a.md": "## Threat models\n- Theft\n- Fraud\n- Flood\n\nSee also:\n- Ops"},
        {"a.md": "## Threat models\n- Theft\n- Fraud\n- Flood", "b.md": "- [ ] Review threat models\n  - Ask Ana"},
        {"a.md": "Threat models: Theft, Fraud", "b.md": "## Threat models\n- Flood"},
        {f"{name}.md": "#threat-model\n\nText." for name in ("Theft", "Fraud", "Flood")},
        {"a.md": "".join(f"## {name} threat model\nText.\n- Low\n" for name in ("Theft", "Fraud", "Flood"))},
        {"a.md": "## Threat models\n### Physical\n- Theft\n- Flood\n### Money\n- Fraud"},
        {"a.md": "## Threat models\n- Theft\n- Fraud\n## Continued\n- Flood\n## Owners\n- Ana"},
        {"a.md": "- Lunch\n- Threat model 1: Theft\n- Threat model 2: Fraud\n- Threat model 3: Flood"},
        {"a.md": "| Owner | Threat model |\n|-|-|\n| Ana | Theft |\n| Bo | Fraud |\n| Cy | Flood |"},
        {"a.md": "# Threat models\n## 1. Theft\nA.\n## 2. Fraud\nB.\n## 3. Flood\nC.\n## Review schedule\nD."},
    ],
)
def test_further_shapes_of_one_list(vault, notes):
    vault.write({"Ops.md": "## Deployment models\n- Blue\n- Green\n\n## Reviews\nWe review each threat yearly."})
    assert texts(vault, "List all threat models") == []
    found = texts(vault.write(notes), "List all threat models")
    assert len(found) == 3
    assert all(name in " ".join(found).lower() for name in ("theft", "fraud", "flood"))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How do I deploy the API?", ["Test", "Push", "Test"]),
        ("Which formats does the importer support?", ["CSV"]),
        ("Who attended the kickoff?", ["Ana"]),
        ("Give me examples of social gating", ["Stigma"]),
    ],
)
def test_a_question_need_not_use_the_label(vault, question, expected):
    vault.write({"a.md": "# Deploying the API\n## Steps\n1. Test\n2. Push\n3. Test\n## Rollback\n1. Revert"})
    vault.write({"b.md": "The importer supports:\n- CSV\n\nIt does not support:\n- XML"})
    vault.write({"Kickoff.md": "## Attendees\n- Ana\n## Social gating\n- Stigma"})
    assert texts(vault, question) == expected
