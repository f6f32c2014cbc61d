"""Finding books by their words."""
