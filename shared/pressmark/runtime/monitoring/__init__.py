"""What an operator sees: metrics, and the app for Celery's own tools."""
