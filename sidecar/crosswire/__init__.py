"""Crosswire keeps a graph of notes, plans and code, and says when two plans are about to collide."""

__version__ = "0.1.0"
