"""Put what OCR read on the page, beside the native words that are sound."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from pagebeam.content.items import Shape, Style, Word
from pagebeam.content.page import PageContent
from pagebeam.content.scripts import is_unspaced
from pagebeam.content.turning import DESCENT
from pagebeam.ocr.hocr import ReadLine, ReadWord, boxes_of
from pagebeam.ocr.marks import Boxes, centred_in
from pagebeam.ocr.pose import Matrix, mapped
from pagebeam.ocr.raster import corners, to_displayed
from pagebeam.ocr.render import displayed_size
from pagebeam.ocr.sheet import Reading, Sheet
from pagebeam.ocr.styles import measure
from pagebeam.records.page import ConfidenceSource

FONT = "OCR"
GREY = 0x010101  # Times a grey level is its colour.
WATERMARK_SIZE = 3  # Times that of the text under it.


def place(reading: Reading, to_page: Matrix, page: PageContent, native: list[Word]) -> PageContent:
    """The reading's words and graphics and the `native` words, in the reading space of whichever words are more."""
    content = PageContent(page.width, page.height, page.turn)
    if len(reading.words) > len(native):
        pose, (width, height) = reading.sheets[0].pose, displayed_size(page)
        content = PageContent(*((height, width) if pose.turn % 2 else (width, height)), pose.turn, pose.skew)
    from_page = np.linalg.inv(to_displayed(content))
    from_raster = from_page @ to_page
    _move(native, from_page @ to_displayed(page), page.turn - content.turn)
    read: list[Word] = []
    for sheet in reading.sheets:
        from_sheet = from_raster @ np.linalg.inv(sheet.from_raster)
        read += _words(sheet, from_sheet, sheet.pose.turn - content.turn)
        content.rules += _shapes(sheet.scene.rules, from_sheet)
        content.images += _shapes(sheet.scene.pictures, from_sheet)
    content.words = _in_order(native, _uncovered(read, native))
    for tint in reading.paper.tints:
        if tint.even:
            content.fills += _shapes(tint.box[None], from_raster, tint.level * GREY)
    return content


def with_native_graphics(content: PageContent, page: PageContent) -> PageContent:
    """Add the page's own paths, and those of its images that did not turn out to be text."""
    matrix = np.linalg.inv(to_displayed(content)) @ to_displayed(page)
    shapes = page.rules + page.fills + page.curves + page.images
    for shape, box in zip(shapes, mapped(corners(shapes), matrix), strict=True):
        shape.x0, shape.top, shape.x1, shape.bottom = box
    read = corners([word for word in content.words if word.style.source is ConfidenceSource.OCR])
    x, y = (read[:, 0] + read[:, 2]) / 2, (read[:, 1] + read[:, 3]) / 2
    unread = [i for i in page.images if not np.any((i.x0 < x) & (x < i.x1) & (i.top < y) & (y < i.bottom))]
    rules, fills, images = page.rules + content.rules, page.fills + content.fills, unread + content.images
    return replace(content, rules=rules, fills=fills, curves=page.curves, images=images)


def _words(sheet: Sheet, from_sheet: Matrix, turn: int) -> list[Word]:
    points_per_pixel = float(np.hypot(*from_sheet[0, :2]))
    styles: dict[tuple[float, bool], Style] = {}
    words = []
    for line, (size, bold) in zip(sheet.lines, measure(sheet.lines, sheet.image), strict=True):
        if (size, bold) not in styles:
            styles[size, bold] = Style(FONT, size * points_per_pixel, ConfidenceSource.OCR)
            styles[size, bold].bold = bold
        words += [_word(read, line, size, styles[size, bold]) for read in line.words]
    for last, word in pairwise(words):  # Tesseract parts these scripts into words of its own.
        word.spaced = not (is_unspaced(ord(last.text[-1])) and is_unspaced(ord(word.text[0])))
    _move(words, from_sheet, turn)
    return words


def _word(read: ReadWord, line: ReadLine, size: float, style: Style) -> Word:
    if line.turn:
        x0, _, x1, _ = boxes_of(line.words[:1])[0]
        word = Word(read.text, x0, read.top, x1, read.bottom, style)
    else:
        bottom = read.baseline + DESCENT * size
        word = Word(read.text, read.x0, bottom - size, read.x1, bottom, style)
    word.confidence, word.turn = read.confidence, line.turn
    return word


def _move(words: list[Word], matrix: Matrix, turn: int) -> None:
    for word, box in zip(words, mapped(corners(words), matrix).tolist(), strict=True):
        word.x0, word.top, word.x1, word.bottom = box
        word.baseline = word.bottom - DESCENT * word.style.size
        word.turn = (word.turn + turn) % 4


def _uncovered(read: list[Word], native: list[Word]) -> list[Word]:
    """Native text wins where both have a word; a watermark lies over other words, and hides none."""
    usual = np.median([word.style.size for word in read] or [0])
    rivals = [word for word in native if not word.slanted and word.style.size < WATERMARK_SIZE * usual]
    covered = centred_in(corners(read).clip(0).astype(np.int32), np.rint(corners(rivals)).astype(np.int32))
    return [word for word, hidden in zip(read, covered, strict=True) if not hidden]


def _in_order(native: list[Word], read: list[Word]) -> list[Word]:
    """What was read is drawn before the first native word below its start."""
    at = next((index for index, word in enumerate(native) if read and word.top > read[0].top), len(native))
    words = [*native[:at], *read, *native[at:]]
    for order, word in enumerate(words):
        word.order = order
    return words


def _shapes(boxes: Boxes, matrix: Matrix, color: int = 0) -> list[Shape]:
    return [Shape(x0, top, x1, bottom, color) for x0, top, x1, bottom in mapped(boxes, matrix).tolist()]
