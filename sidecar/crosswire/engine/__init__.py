"""The one core: takes in changes, runs the tiers, and carries out operations, all on one asyncio loop."""
