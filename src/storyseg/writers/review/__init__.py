"""The review page: one HTML file in which a person checks and corrects a result."""
