"""Segmenting a stream that may never end."""
