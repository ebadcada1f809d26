# cython: infer_types=True
"""What routing measures in a page's pixels, paths and words. These are its loops, so they are compiled."""

import re
from typing import Any

import cython
from cython.cimports.pagebeam.content.items import Shape, Word

from pagebeam.content.page import PageContent

STRIP = cython.declare(cython.int, 64)  # Pixels: a word or two, and so narrow that skew does not matter.
SWING = 36  # A swing is a change of this many grey levels, from paper to a stroke or back.
BUSY = cython.declare(cython.int, 5)  # Swings in a row of pixels that crosses letters.
LETTERS = cython.declare(cython.int, 8)  # The fewest swings in the average row of a line of text.
LOWEST_LINE = cython.declare(cython.int, 3)  # Pixels.
TALLEST_LINE = cython.declare(cython.int, 32)  # Pixels.
GLYPH_SEGMENTS = cython.declare(cython.int, 20)  # In the outline of an average letter.
TALLEST_OUTLINE = cython.declare(cython.double, 72.0)  # Points.
OUTLINED_GLYPHS_ALONE = 4  # The fewest outlines that make a word.
MARGIN = 0.1  # Of the page's sides: where stamps, page numbers and letterheads stand.
TILE_GAP = 1.5  # Points.
TILE_COVER = 0.9  # Tiles of one image fill this share of the box round them.
CAPTION_GAP = cython.declare(cython.double, 4.0)  # In ems.
_FIGURE = re.compile(
    r"(?i)(?:fig(?:ure|ura|uur)?|abb(?:ildung)?|chart|graph|photo|foto|plate|рис(?:унок)?|[图圖図])(?![^\W\d])"
)


def find_lines(image: Any, swing: cython.int = SWING, sideways: bool = False) -> tuple[int, float]:
    """In a grey Pillow image: the area of the low bands of busy rows between quiet ones, and their share of swings."""
    pixels: bytes = image.tobytes()
    columns: cython.int = image.height if sideways else image.width
    rows: cython.int = image.width if sideways else image.height
    across: cython.int = image.width if sideways else 1
    down: cython.int = 1 if sideways else image.width
    area = in_lines = in_all = 0
    for left in range(0, columns, STRIP):
        width: cython.int = min(STRIP, columns - left)
        band = in_band = 0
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
    swings = direction = 0
    low = high = pixels[first]
    for index in range(count):
        level: cython.int = pixels[first + index * step]
        low, high = min(low, level), max(high, level)
        if (direction <= 0 and level - low >= swing) or (direction >= 0 and high - level >= swing):
            direction = 1 if level - low >= swing and direction <= 0 else -1
            swings += 1
            low = high = level
    return swings


def outlined_glyphs(curves: list[Shape]) -> int:
    """About how many letters are drawn as paths: unlike shapes that follow each other in a row, or one long path."""
    count: cython.int = 0
    last: Shape = Shape(0, 0, 0, 0)
    for curve in curves:
        if curve.segments == 0:
            continue
        width, height = curve.x1 - curve.x0, curve.bottom - curve.top
        size = min(width, height)
        longest = max(width, height)
        letters = curve.segments // GLYPH_SEGMENTS
        if letters >= OUTLINED_GLYPHS_ALONE:
            count += letters if longest > 2 * size or size > TALLEST_OUTLINE else 0  # Not one ornate letter or icon.
        elif longest < TALLEST_OUTLINE and curve.segments != last.segments:
            across = max(curve.x0 - last.x1, last.x0 - curve.x1)
            down = max(curve.top - last.bottom, last.top - curve.bottom)
            count += min(across, down) < -size / 2 and -size / 4 < max(across, down) < longest
        last = curve
    return count


def area_of(box: Shape) -> float:
    return (box.x1 - box.x0) * (box.bottom - box.top)


def whole_images(images: list[Shape]) -> list[Shape]:
    """Scanners and printer drivers cut an image into tiles or layers, which most draw one after another."""
    in_rows = sorted(images, key=lambda tile: (round(tile.top), tile.x0))
    return min(_join_tiles(images), _join_tiles(in_rows), key=len)


def _join_tiles(images: list[Shape]) -> list[Shape]:
    """Each run of images that touch and make a rectangle, as one."""
    joined: list[Shape] = []
    for image in images:
        box = Shape(image.x0, image.top, image.x1, image.bottom)
        while joined:
            last: Shape = joined[-1]
            if max(box.x0 - last.x1, last.x0 - box.x1, box.top - last.bottom, last.top - box.bottom) > TILE_GAP:
                break
            x0, top = min(box.x0, last.x0), min(box.top, last.top)
            both = Shape(x0, top, max(box.x1, last.x1), max(box.bottom, last.bottom))
            if area_of(box) + area_of(last) < TILE_COVER * area_of(both):
                break
            box = both
            joined.pop()
        joined.append(box)
    return joined


def body_words(content: PageContent) -> list[Word]:
    """The words that are neither in the margins nor stamped across the page."""
    left: float = MARGIN * content.width
    right: float = content.width - left
    top: float = MARGIN * content.height
    bottom: float = content.height - top
    words: list[Word] = content.words
    return [w for w in words if w.x1 > left and w.x0 < right and w.bottom > top and w.top < bottom and not w.slanted]


def area_of_words_on(image: Shape, words: list[Word]) -> float:
    cover: float = 0.0
    for word in words:
        if image.x0 < (word.x0 + word.x1) / 2 < image.x1 and image.top < (word.top + word.bottom) / 2 < image.bottom:
            cover += (word.x1 - word.x0) * (word.bottom - word.top)
    return cover


def has_figure_caption(image: Shape, words: list[Word]) -> bool:
    """Whether a caption just below or above the image calls it a figure."""
    before: Word = words[-1]
    for word in words:
        near: cython.bint = max(word.top - image.bottom, image.top - word.bottom) < CAPTION_GAP * word.style.size
        opens_line: cython.bint = word.x0 < before.x0 or abs(word.baseline - before.baseline) > word.style.size
        if near and opens_line and image.x0 - (image.x1 - image.x0) < word.x0 < image.x1 and _FIGURE.match(word.text):
            return True
        before = word
    return False
