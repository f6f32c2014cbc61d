"""The training service's contract."""
