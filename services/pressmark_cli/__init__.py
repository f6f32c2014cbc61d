"""The `pressmark` command, the one place that puts the services together."""
