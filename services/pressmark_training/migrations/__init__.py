"""The history of the training service's own tables."""
