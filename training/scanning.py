"""Leaves of a page only what OCR would find in a scan of it, at a thousandth of the cost."""

import random

from pagebeam.content.items import Style
from pagebeam.content.page import PageContent
from pagebeam.ocr.font_metrics import SAME_SIZE
from pagebeam.records.page import ConfidenceSource
from pagebeam.text.lines import build_lines

SIZE_ERROR = 0.04  # The standard deviation of a line's measured size, as a share of it.
BOLD_FOUND, BOLD_IMAGINED = 0.85, 0.02


def as_scanned(page: PageContent) -> PageContent:
    """One font and colour, no scripts or curves, and for each line a weight and a size that may be wrong."""
    dice = random.Random(len(page.words))
    styles: dict[tuple[float, bool], Style] = {}
    for line in sorted(build_lines(page.words), key=lambda line: -len(line.words)):
        measured = line.style.size * dice.gauss(1, SIZE_ERROR)
        size = next((size for size, _ in styles if abs(size - measured) < SAME_SIZE * size), measured)
        bold = dice.random() < (BOLD_FOUND if line.style.bold else BOLD_IMAGINED)
        style = styles.setdefault((size, bold), Style("OCR", size, ConfidenceSource.OCR))
        style.bold = bold
        for word in line.words:
            word.style, word.script = style, 0
    return PageContent(page.width, page.height, words=page.words, rules=page.rules, images=page.images)
