"""Passages → concepts, relations and lists; questions → what they ask for. Knows nothing of the index."""
