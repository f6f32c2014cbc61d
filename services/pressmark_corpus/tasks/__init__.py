"""The corpus service's slow work."""
