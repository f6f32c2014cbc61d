"""From scores to answers: the options of a request, the choice, its acceptance and its evidence."""
