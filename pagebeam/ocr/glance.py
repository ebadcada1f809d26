"""Whether a page's images show text, told without Tesseract, NumPy or OpenCV in a few milliseconds."""

import io
import math
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import cython
import pypdfium2

from pagebeam.content.items import Shape
from pagebeam.content.page import PageContent
from pagebeam.content.turning import turn_boxes
from pagebeam.ocr.render import POINTS_PER_INCH, hidden, images_of, render, texts_of

if TYPE_CHECKING:
    from PIL.Image import Image

DPI = 90  # The strokes of 7-point letters still stand apart,
LONGEST_SIDE = 1400  # but no image gets more pixels than these across.
STRIP = cython.declare(cython.int, 64)  # Pixels: a word or two, and so narrow that skew does not matter.
SWING = 36  # Grey levels from paper to a stroke, or back;
FAINT_SWING = 10  # in faint print;
BOLD_SWING = 90  # and more than dithered paper has.
BUSY = cython.declare(cython.int, 5)  # Swings in a row of pixels that crosses letters.
LETTERS = cython.declare(cython.int, 8)  # And in the average row of a line.
LOWEST_LINE = cython.declare(cython.int, 3)  # Pixels, as is
TALLEST_LINE = cython.declare(cython.int, 32)  # this.
THINNING = 3  # In every third pixel, lines are found up to an inch high. Taller letters are a logo.
LEAST_TEXT = 2000  # Square pixels of lines; fewer are a word or two, as in a logo.
TEXT_DETAIL = 0.6  # Of an image's swings are in lines of letters if it is a text or a table, and fewer in a chart.
CLEAR_DETAIL = 0.8  # Hatched bars look like sideways lines, and grain like faint ones, so those must be clearer.
MUCH_TEXT = 40_000  # A long paragraph is worth reading
MUCH_TEXT_DETAIL = 0.35  # beside a picture too.
GROUND_LEVELS = 64  # The range of greys that paper spans, with its print blurred,
GROUND_SHARE = 0.5  # and the least of an image that it fills. Most photographs have no such ground.
LARGE = 0.05  # Of the page. A smaller image may be one tile of a scan,
LAYER = 0.6  # and one this large may be one of its layers.
UNDER_MASK = 0.3  # Of an image is pure black if its ground is transparent,
FLAT = 0.99  # or else nearly all of it is one colour.


class Glimpse(NamedTuple):
    """Grey pixels, each `across` bytes after its left neighbour and `down` after the one above."""

    pixels: bytes
    width: int
    height: int
    across: int
    down: int

    def sideways(self) -> "Glimpse":
        return Glimpse(self.pixels, self.height, self.width, self.down, self.across)

    def thinned(self, by: int) -> "Glimpse":
        return Glimpse(self.pixels, self.width // by, self.height // by, self.across * by, self.down * by)


def shows_letters(page: pypdfium2.PdfPage, content: PageContent) -> bool:
    """Whether anything on the page but its native text may be even one word."""
    with hidden(texts_of(page)):
        fine = _glimpse(page, content, Shape(0, 0, content.width, content.height))
    tries = (fine, SWING), (fine, FAINT_SWING), (fine.thinned(THINNING), SWING)
    return any(find_lines(way, swing)[0] for glimpse, swing in tries for way in (glimpse, glimpse.sideways()))


def with_text(page: pypdfium2.PdfPage, content: PageContent, regions: list[Shape]) -> list[Shape]:
    """Those of the regions that are not photographs, charts or ornaments."""
    images, whole = images_of(page, content), content.width * content.height
    # `content` leaves out images that cannot be seen, and then which box is whose is not known.
    boxes = content.images if len(content.images) == len(images) else regions[:1] * len(images)
    needless = [
        item
        for (item, area), box in zip(images, boxes, strict=True)
        if not _lies_in(box, regions) or (area >= LARGE * whole and _is_picture(item, area, whole))
    ]
    if len(needless) == len(images):
        return []
    with hidden(needless + texts_of(page)):
        return [region for region in regions if _is_text(_glimpse(page, content, region))]


def _lies_in(box: Shape, regions: list[Shape]) -> bool:
    return any(r.x0 <= box.x0 and r.top <= box.top and box.x1 <= r.x1 and box.bottom <= r.bottom for r in regions)


def _is_picture(item: pypdfium2.PdfImage, area: float, page_area: float) -> bool:
    """Whether its own samples show that it is no text, for a tenth of the cost of drawing it in its true colours."""
    width, height = item.get_px_size()
    scale = min(DPI / POINTS_PER_INCH * math.sqrt(area / max(width * height, 1)), LONGEST_SIDE / max(width, height, 1))
    if not scale or (samples := _samples(item, scale)) is None:
        return False
    grey = samples.convert("L")
    levels = grey.histogram()
    layer = area >= LAYER * page_area and has_ground(levels)
    transparent = levels[0] > UNDER_MASK * sum(levels) and samples.mode != "CMYK"  # There, 0 may be white.
    if layer or transparent or max(levels) > FLAT * sum(levels):
        return False  # What it shows may be in its mask.
    grey = grey.resize((math.ceil(width * scale), math.ceil(height * scale)), reducing_gap=1)
    return not _is_text(Glimpse(grey.tobytes(), grey.width, grey.height, 1, grey.width))


def _samples(item: pypdfium2.PdfImage, scale: float) -> "Image | None":
    """A JPEG or an RGB image, at no less than this scale. None for one that only PDFium can draw."""
    from PIL import Image, JpegImagePlugin

    (width, height), filters = item.get_px_size(), item.get_filters(skip_simple=True)
    if filters == ["DCTDecode"]:
        with suppress(OSError, SyntaxError):  # PDFium may yet draw it.
            jpeg = JpegImagePlugin.JpegImageFile(io.BytesIO(item.get_data(decode_simple=True)))
            jpeg.draft("L", (int(width * scale) + 1, int(height * scale) + 1))
            return jpeg.copy() if jpeg.width <= width and jpeg.height <= height else None  # Copying decodes it.
    elif not filters and len(data := item.get_data(decode_simple=True)) == 3 * width * height:
        return Image.frombytes("RGB", (width, height), data)
    return None


def has_ground(levels: list[int]) -> bool:
    """Whether an image with this histogram has paper, or a screen's background."""
    return max([sum(levels[low : low + GROUND_LEVELS]) for low in range(0, 200, 8)]) >= GROUND_SHARE * sum(levels)


def _glimpse(page: pypdfium2.PdfPage, content: PageContent, region: Shape) -> Glimpse:
    box = Shape(region.x0, region.top, region.x1, region.bottom)
    turn_boxes([box], content.turn, content.width, content.height)
    scale = min(DPI / POINTS_PER_INCH, LONGEST_SIDE / max(box.x1 - box.x0, box.bottom - box.top))
    area = round(box.x0 * scale), round(box.top * scale), round(box.x1 * scale), round(box.bottom * scale)
    bitmap = render(page, content, area, scale)
    return Glimpse(bytes(bitmap.buffer), bitmap.width, bitmap.height, 1, bitmap.stride)


def _is_text(glimpse: Glimpse) -> bool:
    """Whether it is mainly lines of letters: upright ones, or else clearly sideways, faint or speckled ones."""
    area, detail = find_lines(glimpse)
    if area >= LEAST_TEXT and detail >= (MUCH_TEXT_DETAIL if area >= MUCH_TEXT else TEXT_DETAIL):
        return True
    others = find_lines(glimpse.sideways()), find_lines(glimpse, FAINT_SWING), find_lines(glimpse, BOLD_SWING)
    return any(area >= LEAST_TEXT and detail >= CLEAR_DETAIL for area, detail in others)


def find_lines(glimpse: Glimpse, swing: cython.int = SWING) -> tuple[int, float]:
    """The area of the low bands of busy rows between quiet ones, and their share of all swings."""
    pixels: bytes = glimpse.pixels
    rows: cython.int = glimpse.height
    across: cython.int = glimpse.across
    down: cython.int = glimpse.down
    area: cython.int = 0
    in_lines: cython.int = 0
    in_all: cython.int = 0
    left: cython.int
    row: cython.int
    for left in range(0, glimpse.width, STRIP):
        width: cython.int = min(STRIP, glimpse.width - left)
        band: cython.int = 0
        in_band: cython.int = 0
        for row in range(rows + 1):
            swings: cython.int = _swings(pixels, row * down + left * across, across, width, swing) if row < rows else 0
            in_all += swings
            if swings >= BUSY:
                band, in_band = band + 1, in_band + swings
                continue
            if LOWEST_LINE <= band <= TALLEST_LINE and in_band >= LETTERS * band:
                area, in_lines = area + band * width, in_lines + in_band
            band = in_band = 0
    return area, in_lines / max(in_all, 1)


@cython.cfunc
def _swings(data: bytes, first: cython.int, step: cython.int, count: cython.int, swing: cython.int) -> cython.int:
    """How often a row of pixels turns from lighter to darker or back."""
    pixels = cython.cast(cython.p_uchar, data)
    swings: cython.int = 0
    low: cython.int = pixels[first]
    high: cython.int = low
    direction: cython.int = 0
    index: cython.int
    for index in range(count):
        level: cython.int = pixels[first + index * step]
        low, high = min(low, level), max(high, level)
        if (direction <= 0 and level - low >= swing) or (direction >= 0 and high - level >= swing):
            direction = 1 if level - low >= swing and direction <= 0 else -1
            swings += 1
            low = high = level
    return swings
