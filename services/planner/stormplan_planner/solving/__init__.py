"""Finding a sequence of actions for any classical task."""
