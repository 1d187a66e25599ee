"""Training the default architecture."""

from storyseg.training.boundary.trainer import train

__all__ = ["train"]
