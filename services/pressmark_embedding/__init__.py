"""The embedding service: topic proportions of new books."""
