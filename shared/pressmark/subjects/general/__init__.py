"""The built-in vocabulary and its shelf of examples, and what they teach every classifier."""
