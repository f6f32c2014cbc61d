"""Pressmark tells a catalogue system what a book is about."""

__version__ = "0.3.0"

SERVICES = ("corpus", "training", "embedding", "classification")
