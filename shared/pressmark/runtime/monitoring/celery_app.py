"""The suite's broker, for Celery's own tools: `celery -A pressmark.runtime.monitoring.celery_app ...`."""

from pressmark.runtime.broker import broker

app = broker().celery
