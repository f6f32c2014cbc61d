"""The files that books, vocabularies and subjects travel in."""
