"""The corpus service's HTTP API."""
