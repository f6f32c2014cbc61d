"""Learning from a user's labelled books. `learn.py` has the steps."""
