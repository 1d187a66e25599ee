"""Training the papers' systems. docs/papers.md explains every setting."""
