"""Reading and writing the corpus service's records."""
