"""Slow work. A row in SQL is the truth about a job; Redis only wakes the workers."""
