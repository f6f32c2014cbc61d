"""The corpus service: corpora, documents, imports and vocabularies."""
