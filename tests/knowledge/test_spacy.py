"""A trained model is a download of its own, which `scripts/try_extractors.py` runs. These need none."""

import pytest
import spacy
from spacy.tokens import Doc

from crosswire.errors import UnavailableError
from crosswire.knowledge.choice import Choice
from crosswire.knowledge.extractors import open_extractor
from crosswire.knowledge.extractors.with_spacy import triples_in


def test_subjects_and_objects_come_from_the_parse():
    tokens = [
        ("The", "DET", "det", 1),
        ("box", "NOUN", "nsubj", 2),
        ("contains", "VERB", "ROOT", 2),
        ("nails", "NOUN", "dobj", 2),
        ("and", "CCONJ", "cc", 3),
        ("glue", "NOUN", "conj", 3),
        ("and", "CCONJ", "cc", 2),
        ("rests", "VERB", "conj", 2),
        ("on", "ADP", "prep", 7),
        ("wood", "NOUN", "pobj", 8),
    ]
    words, pos, deps, heads = map(list, zip(*tokens, strict=True))
    lemmas = [word.removesuffix("s") for word in words]
    doc = Doc(spacy.blank("en").vocab, words, pos=pos, deps=deps, heads=heads, lemmas=lemmas)
    assert [(each.subject, each.predicate, each.wording, each.object) for each in triples_in(doc)] == [
        ("box", "contains", "contains", "nails"),
        ("box", "contains", "contains", "glue"),
        ("box", "relates_to", "rests on", "wood"),
    ]


def test_a_model_is_never_taken_from_the_current_folder_nor_used_without_a_parser(tmp_path, monkeypatch):
    spacy.blank("en").to_disk(tmp_path / "planted")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UnavailableError, match="spacy download planted"):
        open_extractor(Choice("spacy", "planted"))
    with pytest.raises(UnavailableError, match="no dependency parser"):
        open_extractor(Choice("spacy", str(tmp_path / "planted")))
