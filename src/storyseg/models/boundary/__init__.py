"""The default architecture: a BiLSTM over sentences that predicts where stories start."""

from storyseg.models.boundary.model import BoundaryModel as load

__all__ = ["load"]
