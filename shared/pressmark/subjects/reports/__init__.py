"""What a classifier says of a whole collection."""
