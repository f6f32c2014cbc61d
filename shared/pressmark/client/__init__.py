"""A Python client for a running suite."""
