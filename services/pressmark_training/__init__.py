"""The training service: topic models and their topics."""
