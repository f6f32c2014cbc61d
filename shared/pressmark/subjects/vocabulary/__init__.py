"""Subject hierarchies: their shape, their terms, and their codes in other schemes."""
