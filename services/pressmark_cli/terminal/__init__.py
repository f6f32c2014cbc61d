"""What the commands print, and how they end. Answers go to stdout, and all else to stderr."""
