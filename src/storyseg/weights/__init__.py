"""The bundled models, and opening a model folder."""
