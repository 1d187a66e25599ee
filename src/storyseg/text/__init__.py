"""Sentences, punctuation and terms."""
