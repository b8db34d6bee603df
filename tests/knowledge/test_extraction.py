import random

import pytest

from crosswire.knowledge.builtin import read_note
from crosswire.knowledge.facts import BUILTIN, Extraction, Mention, Triple
from crosswire.knowledge.names import key_of, pattern_of
from crosswire.knowledge.prose import plain
from crosswire.knowledge.rows import rows_of
from crosswire.knowledge.validation import MAX_ENTITIES, validated
from crosswire.notes.note import Note


def facts_of(text):
    return read_note(Note("Note.md", text)).readings[1].extractions[BUILTIN]


@pytest.mark.parametrize(
    "spellings",
    [
        ["Tier-3", "tier 3", "TIER3", "the tier_3"],
        ["Event Bus", "EventBus", "event-bus", "event buses"],
        ["API", "APIs", "api", "apis"],
        ["authorisation policy", "Authorization Policies"],
        ["Café", "cafe", "Cafe\u0301"],
    ],
)
def test_spellings_of_one_name(spellings):
    assert len(set(map(key_of, spellings))) == 1


@pytest.mark.parametrize(
    "names", [["Tier-3", "Tier-4", "Tier-34", "Tier 3.4"], ["C", "C++", "C#"], ["HTTP", "HTTPS"], ["Plan A", "Plan B"]]
)
def test_names_that_only_look_alike(names):
    assert len(set(map(key_of, names))) == len(names)
    for name in names:
        assert [other for other in names if pattern_of([name]).search(f"See {other}.")] == [name]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The **scheduler** is part of the [[Control Plane]].", [("scheduler", "part_of", "Control Plane")]),
        ("A packet contains a header and a body.", [("packet", "contains", "header"), ("packet", "contains", "body")]),
        ("A packet does not contain secrets.", [("packet", "relates_to", "secrets")]),
        (
            "Kafka feeds Flink and Flink feeds Druid.",
            [("Kafka", "relates_to", "Flink"), ("Flink", "relates_to", "Druid")],
        ),
        ("It uses that, of course.", []),
    ],
)
def test_relations_in_a_sentence(sentence, expected):
    assert [(each.subject, each.predicate, each.object) for each in facts_of(sentence).triples] == expected


def test_markup_is_dropped_and_lines_are_kept():
    marked = "**Bold** _it_ `a_b` [[x/Y#h]] [[Y|z]] [t](u.md) ![i](p.png) snake_case_name <!-- a\nb --> 2 * 3 * 4"
    assert plain(marked) == "Bold it a_b Y z t  snake_case_name \n 2 * 3 * 4"


def test_the_validator_keeps_only_confident_facts_that_the_passage_bears_out():
    names = {
        "Tier-3": 0.7,
        "key ring": 0.9,
        "vault": 0.69,
        "Tier-4": 1,
        "ring": float("nan"),
        "ault": 1,
        "it": 1,
        "Tier": 7,
    }
    triples = [Triple("tier-3", "contains", other, 0.9, "invented") for other in ("key ring", "Tier-4", "Tier-3")]
    triples.append(Triple("key ring", "part_of", "Tier-3", 0.5))
    claimed = Extraction([Mention(*each) for each in names.items()], triples)
    kept = validated(claimed, ["Tier-40 has a vault.", "In it, Tier-3 has a Key\nRing."])
    assert [(each.name, each.sentence) for each in kept.mentions] == [("key ring", 1), ("Tier-3", 1)]
    assert kept.triples == [Triple("Tier-3", "contains", "key ring", 0.9, "", 1)]


def test_a_passage_has_at_most_twenty_entities_and_they_are_the_surest():
    found = facts_of(", ".join(f"Name{n}" for n in range(40)) + " and [[Linked]]").mentions
    assert len(found) == MAX_ENTITIES
    assert found[0].name == "Linked"


def test_any_text_can_be_read():
    pieces = [
        "# ",
        "### ",
        "- ",
        "  - ",
        "1. ",
        "> ",
        "|a|b|\n|-|-|\n|",
        "|",
        "**",
        "`",
        "[[",
        "]]",
        "[x](",
        ")",
        "(AB)",
    ]
    pieces += [
        "\n",
        "\n\n",
        "---\n",
        "tags: [a]\n",
        "Alpha Beta ",
        "uses ",
        "is a ",
        ": ",
        ", ",
        ". ",
        "，",
        "模型",
        "<!--",
        "İ",
    ]
    rng = random.Random(1)
    for _ in range(600):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 40)))
        note = read_note(Note("a.md", text))
        lines = [each.line for reading in note.readings for each in reading.sentences]
        assert max(lines + [each.line for listing in note.listings for each in listing.members]) <= text.count("\n") + 1
        assert len(rows_of(note).readings) == len(note.readings)
