"""The choice of boundaries: arrays in, indices out."""
