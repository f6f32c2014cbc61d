"""From a book's text to terms."""
