import json
import os

import numpy as np
import pytest

from crosswire.errors import UnavailableError
from crosswire.search.models import ModelSettings, download_model, find_model


def choose(home, **settings):
    settings = {"static": "off", "contextual": "off", "download": False, **settings}
    (home / "models.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))


@pytest.fixture(scope="session")
def minilm():
    name = ModelSettings().contextual
    try:
        return find_model("contextual", name) or download_model("contextual", name, lambda done, total: None)
    except UnavailableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(scope="session")
def static_folder(minilm, tmp_path_factory):
    """A real `StaticModel`, distilled from MiniLM for the words of these tests."""
    from model2vec import StaticModel
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

    from crosswire.search.embedding import embed, unit_vectors
    from crosswire.search.words import STOP_WORDS, words
    from tests.search.notes import TOPICS

    vocabulary = ["[UNK]", *sorted({*words(" ".join([*TOPICS, *TOPICS.values()])), "puppy", "automobile"} - STOP_WORDS)]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(vocabulary)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    vectors = unit_vectors(embed(minilm, vocabulary))
    folder = tmp_path_factory.mktemp("static")
    StaticModel(vectors - np.mean(vectors, axis=0), tokenizer, {}, normalize=True).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def models(private_home):
    return lambda **settings: choose(private_home, **settings)


@pytest.fixture
def contextual(models, minilm):
    models(contextual=ModelSettings().contextual)


@pytest.fixture
def embedded(monkeypatch):
    """Every text that this process embeds for the index."""
    from crosswire.search import embedding

    texts, embed = [], embedding.Embedder.embed

    def recording(self, batch):
        texts.extend(batch if batch is not embedding._UNRELATED_TEXTS else [])
        return embed(self, batch)

    monkeypatch.setattr(embedding.Embedder, "embed", recording)
    return texts
