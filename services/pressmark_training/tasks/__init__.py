"""The training service's slow work."""
