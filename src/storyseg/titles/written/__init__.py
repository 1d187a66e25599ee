"""`--titles written`: a small language model writes titles, and each is checked against its story."""
