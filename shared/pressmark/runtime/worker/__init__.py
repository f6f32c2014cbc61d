"""The Celery worker, which runs jobs and chores."""
