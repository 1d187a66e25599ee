"""The pipeline over a stream that may never end."""
