"""What the trainers of the papers' systems share."""
