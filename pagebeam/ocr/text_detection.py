"""Whether a page's images show text, told without an OCR engine, NumPy or OpenCV in a few milliseconds."""

import io
import math
from contextlib import suppress

import pypdfium2
from PIL import Image, JpegImagePlugin

from pagebeam.content.items import Shape
from pagebeam.content.page import PageContent
from pagebeam.content.rotation import turn_boxes
from pagebeam.ocr.features import SWING, find_lines
from pagebeam.ocr.render import POINTS_PER_INCH, hidden, images_of, render, texts_of

DPI = 90  # Enough for the strokes of 7-point letters to stand apart.
LONGEST_SIDE = 1400  # Pixels. It bounds the cost of a large image.
FAINT_SWING = 10  # Grey levels between paper and a stroke in faint print.
BOLD_SWING = 90  # More grey levels than the specks of dithered paper have.
THINNING = 3  # In every third pixel, lines are found up to an inch high. Taller letters are a logo.
TITLE_DPI = 36
TITLE_SWING = 60  # A title stands out more than most of a photograph's detail.
LEAST_TEXT = 2000  # Square pixels of lines; fewer are a word or two, as in a logo.
TEXT_DETAIL = 0.6  # The share of swings that are in lines of letters in a text or a table. A chart has less.
CLEAR_DETAIL = 0.8  # Hatched bars look like sideways lines, and grain like faint ones, so those must be clearer.
MUCH_TEXT = 40_000  # Square pixels of lines: a long paragraph, which is worth reading even beside a picture.
MUCH_TEXT_DETAIL = 0.35  # It replaces TEXT_DETAIL for an image with that much text.
GROUND_LEVELS = 64  # The range of greys that a background spans, with its print blurred.
GROUND_SHARE = 0.5  # The least share of an image that a background fills. Most photographs have none.
LARGE = 0.05  # Share of the page. A smaller image may be one tile of a scan, so it is not judged alone.
LAYER = 0.6  # Share of the page. An image this large may be one layer of a scan.
UNDER_MASK = 0.3  # An image with this share of pure black may have a transparent background.
FLAT = 0.99  # An image with this share in one colour may have its picture in its mask.


def shows_letters(page: pypdfium2.PdfPage, content: PageContent) -> bool:
    """Whether anything on the page but its native text may be even one word."""
    with hidden(texts_of(page)):
        fine = _thumbnail(page, content, Shape(0, 0, content.width, content.height))
    size = fine.width // THINNING, fine.height // THINNING
    coarse = fine.transform(size, Image.Transform.AFFINE, (THINNING, 0, -1, 0, THINNING, -1))  # Every third pixel.
    tries = (fine, SWING), (fine, FAINT_SWING), (coarse, SWING)
    return any(find_lines(image, swing, sideways)[0] for image, swing in tries for sideways in (False, True))


def shows_title(page: pypdfium2.PdfPage, content: PageContent) -> bool:
    """Whether the page, without its native text, is a photograph with what may be a line of large letters."""
    with hidden(texts_of(page)):
        coarse = _thumbnail(page, content, Shape(0, 0, content.width, content.height), TITLE_DPI)
    return not has_background(coarse.histogram()) and find_lines(coarse, TITLE_SWING)[0] > 0


def regions_with_text(page: pypdfium2.PdfPage, content: PageContent, regions: list[Shape]) -> list[Shape]:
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
        return [region for region in regions if _is_text(_thumbnail(page, content, region))]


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
    layer = area >= LAYER * page_area and has_background(levels)
    transparent = levels[0] > UNDER_MASK * sum(levels) and samples.mode != "CMYK"  # There, 0 may be white.
    if layer or transparent or max(levels) > FLAT * sum(levels):
        return False  # What it shows may be in its mask.
    return not _is_text(grey.resize((math.ceil(width * scale), math.ceil(height * scale)), reducing_gap=1))


def _samples(item: pypdfium2.PdfImage, scale: float) -> Image.Image | None:
    """A JPEG or an RGB image, at no less than this scale. None for one that only PDFium can draw."""
    (width, height), filters = item.get_px_size(), item.get_filters(skip_simple=True)
    if filters == ["DCTDecode"]:
        with suppress(OSError, SyntaxError):  # PDFium may yet draw it.
            jpeg = JpegImagePlugin.JpegImageFile(io.BytesIO(item.get_data(decode_simple=True)))
            jpeg.draft("L", (int(width * scale) + 1, int(height * scale) + 1))
            return jpeg.copy() if jpeg.width <= width and jpeg.height <= height else None  # Copying decodes it.
    elif not filters and len(data := item.get_data(decode_simple=True)) == 3 * width * height:
        return Image.frombytes("RGB", (width, height), data)
    return None


def has_background(levels: list[int]) -> bool:
    """Whether an image with this histogram has paper, or a screen's background."""
    return max([sum(levels[low : low + GROUND_LEVELS]) for low in range(0, 200, 8)]) >= GROUND_SHARE * sum(levels)


def _thumbnail(page: pypdfium2.PdfPage, content: PageContent, region: Shape, dpi: int = DPI) -> Image.Image:
    box = Shape(region.x0, region.top, region.x1, region.bottom)
    turn_boxes([box], content.turn, content.width, content.height)
    scale = min(dpi / POINTS_PER_INCH, LONGEST_SIDE / max(box.x1 - box.x0, box.bottom - box.top))
    image: Image.Image = render(page, content, (box.x0, box.top, box.x1, box.bottom), scale).to_pil()
    return image


def _is_text(image: Image.Image) -> bool:
    """Whether it is mainly lines of letters: upright ones, or else clearly sideways, faint or speckled ones."""
    area, detail = find_lines(image)
    if area >= LEAST_TEXT and detail >= (MUCH_TEXT_DETAIL if area >= MUCH_TEXT else TEXT_DETAIL):
        return True
    others = find_lines(image, sideways=True), find_lines(image, FAINT_SWING), find_lines(image, BOLD_SWING)
    return any(area >= LEAST_TEXT and detail >= CLEAR_DETAIL for area, detail in others)
