"""Split a news programme, podcast or meeting into titled stories."""
