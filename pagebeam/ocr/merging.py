"""Merge what OCR found with the page's sound native words, in the page's coordinates."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from pagebeam.content.items import Shape, Style, Word
from pagebeam.content.page import PageContent
from pagebeam.content.rotation import DESCENT
from pagebeam.content.writing_systems import is_unspaced
from pagebeam.ocr.font_metrics import measure_lines
from pagebeam.ocr.image.geometry import Boxes, Matrix, boxes_of, centred_in, mapped
from pagebeam.ocr.lines.words import OcrLine, OcrWord, words_of
from pagebeam.ocr.raster import to_displayed
from pagebeam.ocr.recognition import OcrImage
from pagebeam.records.page import ConfidenceSource

FONT = "OCR"
GREY = 0x010101  # Multiplied by a grey level, this gives its RGB colour.
WATERMARK_SIZE = 3  # A native word this many times as large as OCR's words is a watermark.


def merge(
    results: list[OcrImage], to_page: Matrix, page: PageContent, native: list[Word], *, keep_graphics: bool
) -> PageContent:
    """OCR's words and graphics and the `native` words, in the reading space of whichever words are more."""
    content = PageContent(page.width, page.height, page.turn)
    if sum(len(words_of(result.lines)) for result in results) > len(native):
        turn, skew = results[0].orientation.turn, results[0].orientation.skew
        size = (page.height, page.width) if (turn - page.turn) % 2 else (page.width, page.height)
        content = PageContent(*size, turn, skew)
    from_page = np.linalg.inv(to_displayed(content))
    from_raster, from_native = from_page @ to_page, from_page @ to_displayed(page)
    _move(native, from_native, page.turn - content.turn)
    read: list[Word] = []
    for result in results:
        from_image = from_raster @ np.linalg.inv(result.from_raster)
        read += _words(result, from_image, result.orientation.turn - content.turn)
        content.rules += _shapes(result.segments.rules, from_image)
        content.images += _shapes(result.segments.pictures, from_image)
    content.words = _in_order(native, _uncovered(read, native))
    for tint in results[0].source.tints:
        if tint.even:
            content.fills += _shapes(tint.box[None], from_raster, tint.level * GREY)
    return _with_native_graphics(content, page, from_native) if keep_graphics else content


def _with_native_graphics(content: PageContent, page: PageContent, matrix: Matrix) -> PageContent:
    """Add the page's own paths, and those of its images that did not turn out to be text."""
    shapes = page.rules + page.fills + page.curves + page.images
    for shape, box in zip(shapes, mapped(boxes_of(shapes, float), matrix), strict=True):
        shape.x0, shape.top, shape.x1, shape.bottom = box
    read = boxes_of([word for word in content.words if word.style.source is ConfidenceSource.OCR], float)
    x, y = (read[:, 0] + read[:, 2]) / 2, (read[:, 1] + read[:, 3]) / 2
    unread = [i for i in page.images if not np.any((i.x0 < x) & (x < i.x1) & (i.top < y) & (y < i.bottom))]
    rules, fills, images = page.rules + content.rules, page.fills + content.fills, unread + content.images
    return replace(content, rules=rules, fills=fills, curves=page.curves, images=images)


def _words(result: OcrImage, from_image: Matrix, turn: int) -> list[Word]:
    points_per_pixel = float(np.hypot(*from_image[0, :2]))
    styles: dict[tuple[float, bool], Style] = {}
    words = []
    for line, (size, bold) in zip(result.lines, measure_lines(result.lines, result.image), strict=True):
        if (size, bold) not in styles:
            styles[size, bold] = Style(FONT, size * points_per_pixel, ConfidenceSource.OCR)
            styles[size, bold].bold = bold
        words += [_word(read, line, size, styles[size, bold]) for read in line.words]
    for last, word in pairwise(words):  # An engine may split Chinese or Thai into words, which have no spaces.
        word.spaced = not (is_unspaced(ord(last.text[-1])) and is_unspaced(ord(word.text[0])))
    _move(words, from_image, turn)
    return words


def _word(read: OcrWord, line: OcrLine, size: float, style: Style) -> Word:
    if line.turn:
        x0, _, x1, _ = boxes_of(line.words[:1])[0]
        word = Word(read.text, x0, read.top, x1, read.bottom, style)
    else:
        bottom = read.baseline + DESCENT * size
        word = Word(read.text, read.x0, bottom - size, read.x1, bottom, style)
    word.confidence, word.turn = read.confidence, line.turn
    return word


def _move(words: list[Word], matrix: Matrix, turn: int) -> None:
    for word, box in zip(words, mapped(boxes_of(words, float), matrix).tolist(), strict=True):
        word.x0, word.top, word.x1, word.bottom = box
        word.baseline = word.bottom - DESCENT * word.style.size
        word.turn = (word.turn + turn) % 4


def _uncovered(read: list[Word], native: list[Word]) -> list[Word]:
    """Native text wins where both have a word; a watermark lies over other words, and hides none."""
    usual = np.median([word.style.size for word in read] or [0])
    rivals = [word for word in native if not word.slanted and word.style.size < WATERMARK_SIZE * usual]
    covered = centred_in(boxes_of(read).clip(0), np.rint(boxes_of(rivals, float)).astype(np.int32))
    return [word for word, hidden in zip(read, covered, strict=True) if not hidden]


def _in_order(native: list[Word], read: list[Word]) -> list[Word]:
    """In drawing order, OCR's words go before the first native word that is lower than their first."""
    at = next((index for index, word in enumerate(native) if read and word.top > read[0].top), len(native))
    words = [*native[:at], *read, *native[at:]]
    for order, word in enumerate(words):
        word.order = order
    return words


def _shapes(boxes: Boxes, matrix: Matrix, color: int = 0) -> list[Shape]:
    return [Shape(x0, top, x1, bottom, color) for x0, top, x1, bottom in mapped(boxes, matrix).tolist()]
