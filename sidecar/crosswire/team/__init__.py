"""The team's graph server: this vault's mirror on it, the other vaults' work, and users' queries."""
