"""The history of the classification service's own tables."""
