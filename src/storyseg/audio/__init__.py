"""Decoding, transcription, alignment and acoustic features."""
