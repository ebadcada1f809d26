"""A glyph's picture and its extent."""

from typing import NamedTuple

EM = 48  # In pixels.


class Extent(NamedTuple):
    """The box round a glyph's ink, in ems from its origin, with y upwards."""

    left: float
    bottom: float
    right: float
    top: float


class GlyphImage(NamedTuple):
    """Rows of ink from 0 to 255, from the top, which lies `top` pixels above the baseline."""

    ink: bytes
    width: int
    top: int

    @property
    def is_blank(self) -> bool:
        return not self.ink.strip(b"\0")
