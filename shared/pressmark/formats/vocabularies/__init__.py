"""Subject vocabularies in and out, in the forms in which their makers publish them."""

from pressmark.formats.vocabularies.reading import read_vocabulary

__all__ = ["read_vocabulary"]
