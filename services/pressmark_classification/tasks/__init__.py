"""The classification service's slow work."""
