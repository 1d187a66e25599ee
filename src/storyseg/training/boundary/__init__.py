"""Training the default architecture."""
