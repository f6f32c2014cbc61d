"""The classification service's records."""

from pressmark.runtime.resources import Resources

resources = Resources("classification")
