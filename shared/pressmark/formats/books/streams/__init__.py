"""A file as a stream of bytes: unpacked within limits, and cut into records."""
