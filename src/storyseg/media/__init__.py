"""Chapters into media, and clips out of it."""
