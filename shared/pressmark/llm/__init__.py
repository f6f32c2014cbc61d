"""The second reader: the user's own language model chooses among a vocabulary's subjects.

`reader` is the whole way of a book. It takes its `candidates`, words the `prompt`, and calls the `client`.
"""

MODES = ("off", "unsure", "all")
"""Which books the model reads: none, those that would need review, or every one."""
