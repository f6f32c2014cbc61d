"""The history of the corpus service's tables."""
