"""Asking a language model at an OpenAI-compatible endpoint for chapters, titles and summaries."""
