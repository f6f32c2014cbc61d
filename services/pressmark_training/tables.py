"""The training service's records."""

from pressmark.runtime.resources import Resources

resources = Resources("training")
