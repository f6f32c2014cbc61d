"""Reading books from the files that publishers and libraries keep them in."""

from pressmark.formats.books.reading import read_books

__all__ = ["read_books"]
