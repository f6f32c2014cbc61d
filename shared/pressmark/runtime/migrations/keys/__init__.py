"""The history of the API keys' table."""
