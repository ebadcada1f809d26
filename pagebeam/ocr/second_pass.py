"""Read again the phrases that an engine skipped or cut badly.

Page segmentation skips page numbers, short cells and text beside pictures, and garbles columns whose lines are not
level. Such phrases are cut out and stacked in one small image, so that all of them cost one more run.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pagebeam.ocr.confidence import STRAY, confident_lines
from pagebeam.ocr.geometry import WHITE, Boxes, Pixels, boxes_of, centred_in, heights, owners, widths
from pagebeam.ocr.orientation import X_HEIGHT
from pagebeam.ocr.segmentation import Segmentation
from pagebeam.ocr.words import OcrLine, OcrWord, confidence_of, filter_words, words_of

ReadRows = Callable[[Pixels], list[OcrLine]]

SMALLEST_TEXT = 0.55 * X_HEIGHT
PADDING = np.array([-5, -3, 5, 4])  # For dots and commas.
ROW_GAP = 2 * X_HEIGHT
COVERED = 0.93  # A phrase is read again if a smaller share of its blobs is in words.
POOR = 0.6  # It is also read again if its words have less confidence than this.
ACCEPTED = 0.55  # The confidence that the second reading needs, since the phrase may be a speck or a flourish.
TALLEST_PHRASE = 3.2  # In heights of its blobs. A drop capital or slanted text links several lines.
MOST_WIDTH = 1500 * X_HEIGHT  # The total width of the phrases that are read again: about half a page of text.


def with_second_pass(image: Pixels, lines: list[OcrLine], segments: Segmentation, read_rows: ReadRows) -> list[OcrLine]:
    """The lines, with each phrase that reads better alone put beside its nearest line."""
    if lines and confidence_of(words_of(confident_lines(lines, segments))) < STRAY:
        return lines  # The image is illegible, and a second pass would not help.
    phrases = segments.phrases[heights(segments.phrases) >= SMALLEST_TEXT]
    phrases = np.clip(phrases + PADDING, 0, image.shape[::-1] * 2)
    suspects = _suspects(lines, phrases, segments.glyphs)
    if not suspects:
        return lines
    found: list[OcrLine] = []
    replaced: set[int] = set()
    readings = _read_crops(image, np.array([box for box, _ in suspects]), read_rows)
    for (_, first), again in zip(suspects, readings, strict=True):
        if confidence_of(words_of(again)) >= ACCEPTED and _score(words_of(again)) > _score(first):
            found += again
            replaced.update(map(id, first))
    kept = filter_words(lines, [id(word) not in replaced for word in words_of(lines)])
    doubled = centred_in(boxes_of(words_of(found)), boxes_of(words_of(kept)))  # A crop may hold a neighbour too.
    return _merged(kept, filter_words(found, ~doubled))


def _suspects(lines: list[OcrLine], phrases: Boxes, glyphs: Boxes) -> list[tuple[Boxes, list[OcrWord]]]:
    """The phrases that were read in part, poorly, or torn between lines: each one's box and words."""
    boxes = boxes_of(words := words_of(lines))
    numbers = np.repeat(np.arange(len(lines)), [len(line.words) for line in lines])
    word_owners, glyph_owners = owners(boxes, phrases), owners(glyphs, phrases)
    covered = centred_in(glyphs, boxes + PADDING)
    suspects, width = [], 0
    for index, box in enumerate(phrases):
        held, blobs = np.flatnonzero(word_owners == index), glyph_owners == index
        if not blobs.any() or box[3] - box[1] > TALLEST_PHRASE * np.median(heights(glyphs[blobs])):
            continue
        held = held[np.argsort(boxes[held, 0])]
        torn = (np.diff(numbers[held]) != 0) & (boxes[held[1:], 0] - boxes[held[:-1], 2] < X_HEIGHT)
        reading = [words[at] for at in held]
        if covered[blobs].mean() < COVERED or confidence_of(reading) < POOR or torn.any():
            box[0], box[2] = boxes[held, 0].min(initial=box[0]), boxes[held, 2].max(initial=box[2])  # With its quotes.
            if (width := width + box[2] - box[0] + ROW_GAP) <= MOST_WIDTH:
                suspects.append((box, reading))
    return suspects


def _score(words: list[OcrWord]) -> float:
    return sum(word.confidence * len(word.text) for word in words)


def _read_crops(image: Pixels, crops: Boxes, read_rows: ReadRows) -> list[list[OcrLine]]:
    ends = np.cumsum(heights(crops) + ROW_GAP)
    stack = np.full((ends[-1] + ROW_GAP, widths(crops).max() + 2 * ROW_GAP), WHITE, np.uint8)
    for (x0, top, x1, bottom), end in zip(crops, ends, strict=True):
        stack[end - (bottom - top) : end, ROW_GAP : ROW_GAP + x1 - x0] = image[top:bottom, x0:x1]
    found: list[list[OcrLine]] = [[] for _ in crops]
    for line in read_rows(stack):
        row = min(int(np.searchsorted(ends, (line.words[0].top + line.words[0].bottom - ROW_GAP) / 2)), len(ends) - 1)
        dx, dy = float(crops[row, 0] - ROW_GAP), float(crops[row, 3] - ends[row])
        line.words = [
            replace(w, x0=w.x0 + dx, top=w.top + dy, x1=w.x1 + dx, bottom=w.bottom + dy, baseline=w.baseline + dy)
            for w in line.words
        ]
        found[row].append(line)
    return found


def _merged(lines: list[OcrLine], found: list[OcrLine]) -> list[OcrLine]:
    """Each found line joins the line that it continues, or else goes before or after its nearest."""
    extents = [_extent(line) for line in lines]
    for line in sorted(found, key=lambda line: line.words[0].baseline):
        left, right, y, _ = extent = _extent(line)
        at = 0
        if extents:
            x0, x1, baselines, sizes = np.array(extents).T
            down = np.where(np.abs(y - baselines) < sizes / 2, 0, y - baselines)
            across = np.maximum(x0 - right, left - x1).clip(0)
            nearest = int(np.argmin(across / 4 + np.abs(down)))
            if down[nearest] == 0 and across[nearest] < sizes[nearest] / 2 and not lines[nearest].turn:
                lines[nearest].words = sorted(lines[nearest].words + line.words, key=lambda word: word.x0)
                extents[nearest] = _extent(lines[nearest])
                continue
            at = nearest + int(down[nearest] > 0 or (down[nearest] == 0 and left > x0[nearest]))
        lines.insert(at, line)
        extents.insert(at, extent)
    return lines


def _extent(line: OcrLine) -> tuple[float, float, float, float]:
    return line.words[0].x0, line.words[-1].x1, line.words[0].baseline, line.height
