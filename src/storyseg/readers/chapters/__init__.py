"""Chapter files. Each parser returns stories, or None for text that is not of its format."""
