"""Linear models of books, learnt from examples: their features, and their training."""
