"""The model that matches an agenda's items with a programme's sentences."""
