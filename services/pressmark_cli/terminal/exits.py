"""Exit codes. docs/command-line.md promises them."""

from enum import IntEnum


class Exit(IntEnum):
    REFUSED = 1
    """2 is click's, for a wrong command line."""
    SOME_REJECTED = 3
    JOB_FAILED = 4
    UNAVAILABLE = 5
    NOT_ALLOWED = 6
    TIMED_OUT = 7
    INTERRUPTED = 130
    PIPE_CLOSED = 141


class StopError(Exception):
    def __init__(self, code: Exit, message: str) -> None:
        super().__init__(message)
        self.code = code
