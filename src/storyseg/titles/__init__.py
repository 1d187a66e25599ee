"""Titles and keywords."""
