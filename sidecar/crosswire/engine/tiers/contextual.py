"""Vectors from a transformer, which are better and take a thousand times as long."""

from crosswire.engine.vector_tier import VectorTier


class ContextualTier(VectorTier):
    name = kind = "contextual"

    async def catch_up(self) -> None:
        await super().catch_up()
        # So that no search has to wait for the model or the matrix.
        if self.engine.is_sidecar and self.model.files:
            await self.index()


TIER = ContextualTier
