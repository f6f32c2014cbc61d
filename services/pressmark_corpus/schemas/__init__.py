"""The corpus service's contract."""
