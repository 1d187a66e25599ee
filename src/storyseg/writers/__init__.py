"""A result in, text of one format out."""
