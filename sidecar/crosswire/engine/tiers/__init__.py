"""The stages of indexing that follow the findings. Each module here defines one `Tier`, and names it `TIER`."""
