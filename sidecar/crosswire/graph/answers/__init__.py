"""Answering questions from the facts and lists of notes."""
