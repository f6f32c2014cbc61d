"""Reading MARC 21."""
