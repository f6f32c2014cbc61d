"""The embedding service's records: only its jobs."""

from pressmark.runtime.resources import Resources

resources = Resources("embedding")
