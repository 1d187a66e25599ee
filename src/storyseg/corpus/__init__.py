"""Labelled programmes."""
