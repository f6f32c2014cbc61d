"""Subject hierarchies, and finding a book's place in one."""
