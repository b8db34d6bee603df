"""Text to vectors. A vector is stored as one signed byte a dimension, which makes every dot product exact."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crosswire.search.models import ModelFiles

Floats = NDArray[np.float32]

MAX_TOKENS = 256
MAX_CHARS = 4000
_UNRELATED_TEXTS = (
    "Add a retry with backoff to the upload client.",
    "The soup needs two onions and an hour on low heat.",
    "Quarterly rents rose faster than wages in most cities.",
    "She rehearsed the second movement until midnight.",
    "Glaciers carve valleys over thousands of years.",
    "Renew the passport before booking the ferry.",
)


class _Encoder(NamedTuple):
    encode: Callable[[Sequence[str]], Floats]
    token_id: Callable[[str], int | None]


def _static_encoder(files: ModelFiles) -> _Encoder:
    from model2vec import StaticModel

    model = StaticModel.from_pretrained(files.folder, force_download=False)
    return _Encoder(lambda texts: model.encode(texts).astype(np.float32), model.tokenizer.token_to_id)


def _contextual_encoder(files: ModelFiles) -> _Encoder:
    # Read on import, which otherwise makes a device id and starts an uploader.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime  # type: ignore[import-untyped]
    from tokenizers import Tokenizer

    # For the Windows builds that trace through the system, and ignore the variable.
    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(os.path.join(files.folder, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(os.path.join(files.folder, files.weights), options, ["CPUExecutionProvider"])
    wanted = [each.name for each in session.get_inputs()]

    # One text a call is quickest, and a quantised model's answer would depend on the rest of a batch.
    def encode(text: str) -> Floats:
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output: Floats = session.run(None, {name: inputs[name] for name in wanted})[0][0]
        return output.mean(axis=0) if output.ndim == 2 else output

    return _Encoder(lambda texts: np.array([encode(text) for text in texts]), tokenizer.token_to_id)


class Embedder:
    """Safe to use from several threads."""

    def __init__(self, files: ModelFiles) -> None:
        self._encoder = _static_encoder(files) if files.kind == "static" else _contextual_encoder(files)
        unrelated = unit_vectors(self.embed(_UNRELATED_TEXTS))
        # Models differ in how alike they find texts that have nothing in common.
        self.baseline = float((unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)].mean())
        self.dimensions: int = unrelated.shape[1]
        self.query = lru_cache(64)(self._query)

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        if not texts:
            return []
        vectors = self._encoder.encode([text[:MAX_CHARS] for text in texts])
        largest = np.abs(vectors).max(axis=1, keepdims=True).clip(1e-12)
        return [row.tobytes() for row in np.rint(vectors * (127 / largest)).astype(np.int8)]

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be a token of its own."""
        return self._encoder.token_id(word) is not None

    def _query(self, text: str) -> Floats:
        vector: Floats = unit_vectors(self.embed([text]))[0]
        return vector


@lru_cache(2)
def embedder_for(files: ModelFiles) -> Embedder:
    return Embedder(files)


def embed(files: ModelFiles, texts: Sequence[str]) -> list[bytes]:
    """For a worker process or thread."""
    return embedder_for(files).embed(texts)


def as_matrix(vectors: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1).astype(np.float32)


def normalized(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
    return unit


def unit_vectors(vectors: Sequence[bytes]) -> Floats:
    return normalized(as_matrix(vectors))
