"""Reading the book itself: its metadata, its contents and a sample of its text."""
