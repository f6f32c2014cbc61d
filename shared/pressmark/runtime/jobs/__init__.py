"""Slow work. A row in SQL is the truth about a job, and a Celery task carries its id to a worker."""
