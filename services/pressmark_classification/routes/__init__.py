"""The classification service's HTTP API."""
