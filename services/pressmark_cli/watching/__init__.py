"""The drop folder: which files have arrived whole, what is made of each, and the journal of that."""
