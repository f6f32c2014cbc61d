"""Pressmark tells a catalogue system what a book is about."""

__version__ = "0.2.0"

SERVICES = ("corpus", "training", "embedding", "classification")
