"""The classification service's contract."""
