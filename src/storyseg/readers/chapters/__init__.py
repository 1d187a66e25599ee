"""Chapter files. Each parser returns stories, or None for text that is not of its format."""

from storyseg.story import KINDS, Kind


def kind_of(text: str | None) -> Kind:
    """Return the kind that `text` names. Other programs' labels count as stories."""
    return next((kind for kind in KINDS if kind == (text or "").strip().lower()), "story")
