"""Bytes in, a transcript or chapters out."""
