"""Reading ONIX."""
