"""What a trained model shows: its top terms, its map, its quality and its similar books."""
