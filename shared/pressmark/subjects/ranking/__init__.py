"""From the views of a book to its shares and their confidence."""
