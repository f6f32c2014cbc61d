"""A Python client for a running suite."""

from pressmark.client.client import Client
from pressmark.client.job import Job, JobError
from pressmark.client.transport import ApiError, UnreachableError

__all__ = ["ApiError", "Client", "Job", "JobError", "UnreachableError"]
