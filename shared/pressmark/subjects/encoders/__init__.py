"""Sentence encoders: fetching one, making it fast, and turning texts into vectors."""
