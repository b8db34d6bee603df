"""Source file → facts, by tree-sitter; facts → edges, by resolving names. Only `scan` and `reading` see the disk."""
