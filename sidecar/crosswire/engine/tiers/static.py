"""Vectors from a static model, which covers a whole vault in seconds."""

from crosswire.engine.vector_tier import VectorTier


class StaticTier(VectorTier):
    name = kind = "static"


TIER = StaticTier
