"""A page drawn as a grey image, at the resolution of the scan on it."""

import math
from collections.abc import Sequence

import numpy as np
import pypdfium2

from pagebeam.content.items import Rect
from pagebeam.content.page import PageContent
from pagebeam.ocr.image.geometry import WHITE, Matrix, Pixels, boxes_of, mapped, rotation, scaling, shift
from pagebeam.ocr.render import POINTS_PER_INCH, displayed_size, images_of, render

FINEST_DPI = 300  # Enough for 4-point text.
FINEST_SIDE = 3300  # Pixels on the longer side that are allowed anyway: a page may claim to be smaller than it was.
COARSEST_DPI = 150  # Coarser images are enlarged, so that their letters stand apart.
COARSEST_SIDE = 1650  # Pixels on the longer side at which enlarging stops: a page may claim to be larger than it was.


def to_displayed(content: PageContent) -> Matrix:
    """The map from reading space to the displayed page."""
    width, height = displayed_size(content)
    turning = rotation(content.turn * math.pi / 2 + content.skew)
    return shift(width / 2, height / 2) @ turning @ shift(-content.width / 2, -content.height / 2)


def draw(
    page: pypdfium2.PdfPage, content: PageContent, regions: Sequence[Rect], scale: float, max_pixels: float
) -> tuple[Pixels, Matrix]:
    """Draw the regions, or else the page, with `scale` pixels to a point. The map leads back to the displayed page."""
    width, height = displayed_size(content)
    boxes = mapped(boxes_of(regions, float), to_displayed(content)) if regions else np.array([[0, 0, width, height]])
    (x0, top), (x1, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    scale = min(scale, math.sqrt(max_pixels / max((x1 - x0) * (bottom - top), 1)))
    left, above = round(x0 * scale), round(top * scale)
    image = render(page, content, (x0, top, x1, bottom), scale).to_numpy()
    shown = np.full_like(image, WHITE)
    for x0, top, x1, bottom in np.rint(boxes * scale - [left, above, left, above]).clip(0).astype(int).tolist():
        shown[top:bottom, x0:x1] = image[top:bottom, x0:x1]
    return shown, scaling(1 / scale) @ shift(left, above)


def resolution(page: pypdfium2.PdfPage, content: PageContent, *, vector: bool) -> float:
    """Pixels to a point: unless `vector` text is to be read, those of the largest image, as resampling blurs."""
    side = max(content.width, content.height)
    finest = max(FINEST_DPI / POINTS_PER_INCH, FINEST_SIDE / side)
    coarsest = min(COARSEST_DPI / POINTS_PER_INCH, COARSEST_SIDE / side)
    images = [] if vector else [(math.prod(image.get_px_size()), area) for image, area in images_of(page, content)]
    if not images:
        return FINEST_DPI / POINTS_PER_INCH
    pixels, area = max(images)
    return min(max(math.sqrt(pixels / area) if area else 0.0, coarsest), finest)
