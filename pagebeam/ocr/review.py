"""A second look at what Tesseract's page segmentation passed over or cut badly.

It skips page numbers, short cells and text beside pictures, and garbles columns whose lines are not level. Such
phrases are cut out and set in rows on one small sheet, so that all of them cost one more run.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pagebeam.ocr.graphics import Scene
from pagebeam.ocr.hocr import ReadLine, ReadWord, boxes_of, confidence_of, parse_lines, words_of
from pagebeam.ocr.marks import WHITE, Boxes, Image, centred_in, heights, owners, widths
from pagebeam.ocr.pose import X_HEIGHT
from pagebeam.ocr.tesseract import read_hocr

SMALLEST_TEXT = 0.55 * X_HEIGHT
PADDING = np.array([-5, -3, 5, 4])  # For dots and commas.
ROW_GAP = 2 * X_HEIGHT
COVERED = 0.93  # A phrase is read again if fewer of its marks are in words,
POOR = 0.6  # or if they have less confidence.
BELIEVED = 0.55  # It may be a speck or a flourish, so it must then be read with this confidence.
TALLEST_PHRASE = 3.2  # In heights of its marks. A drop capital or slanted text links several lines.
MOST_WIDTH = 1500 * X_HEIGHT  # Of all the phrases that are read again: half a page.


def review(image: Image, lines: list[ReadLine], scene: Scene, languages: str) -> list[ReadLine]:
    """The lines, with each phrase that reads better alone put beside its nearest line."""
    phrases = scene.phrases[heights(scene.phrases) >= SMALLEST_TEXT]
    phrases = np.clip(phrases + PADDING, 0, image.shape[::-1] * 2)
    suspects = _suspects(lines, phrases, scene.glyphs)
    if not suspects:
        return lines
    found: list[ReadLine] = []
    replaced: set[int] = set()
    readings = _read_pieces(image, np.array([box for box, _ in suspects]), languages)
    for (_, first), again in zip(suspects, readings, strict=True):
        if confidence_of(words_of(again)) >= BELIEVED and _worth(words_of(again)) > _worth(first):
            found += again
            replaced.update(map(id, first))
    kept = keeping(lines, [id(word) not in replaced for word in words_of(lines)])
    doubled = centred_in(boxes_of(words_of(found)), boxes_of(words_of(kept)))  # A cutting may catch a neighbour.
    return _merged(kept, keeping(found, ~doubled))


def keeping(lines: list[ReadLine], wanted: Iterable[bool]) -> list[ReadLine]:
    """The lines with the words that are `wanted`, one flag for each."""
    flags = iter(wanted)
    thinned = [replace(line, words=[word for word in line.words if next(flags)]) for line in lines]
    return [line for line in thinned if line.words]


def _suspects(lines: list[ReadLine], phrases: Boxes, glyphs: Boxes) -> list[tuple[Boxes, list[ReadWord]]]:
    """The phrases that were read in part, poorly, or torn between lines: each one's box and words."""
    boxes = boxes_of(words := words_of(lines))
    numbers = np.repeat(np.arange(len(lines)), [len(line.words) for line in lines])
    word_owners, glyph_owners = owners(boxes, phrases), owners(glyphs, phrases)
    covered = centred_in(glyphs, boxes + PADDING)
    suspects, width = [], 0
    for index, box in enumerate(phrases):
        held, marks = np.flatnonzero(word_owners == index), glyph_owners == index
        if not marks.any() or box[3] - box[1] > TALLEST_PHRASE * np.median(heights(glyphs[marks])):
            continue
        held = held[np.argsort(boxes[held, 0])]
        torn = (np.diff(numbers[held]) != 0) & (boxes[held[1:], 0] - boxes[held[:-1], 2] < X_HEIGHT)
        reading = [words[at] for at in held]
        if covered[marks].mean() < COVERED or confidence_of(reading) < POOR or torn.any():
            box[0], box[2] = boxes[held, 0].min(initial=box[0]), boxes[held, 2].max(initial=box[2])  # With its quotes.
            if (width := width + box[2] - box[0] + ROW_GAP) <= MOST_WIDTH:
                suspects.append((box, reading))
    return suspects


def _worth(words: list[ReadWord]) -> float:
    return sum(word.confidence * len(word.text) for word in words)


def _read_pieces(image: Image, pieces: Boxes, languages: str) -> list[list[ReadLine]]:
    ends = np.cumsum(heights(pieces) + ROW_GAP)
    sheet = np.full((ends[-1] + ROW_GAP, widths(pieces).max() + 2 * ROW_GAP), WHITE, np.uint8)
    for (x0, top, x1, bottom), end in zip(pieces, ends, strict=True):
        sheet[end - (bottom - top) : end, ROW_GAP : ROW_GAP + x1 - x0] = image[top:bottom, x0:x1]
    found: list[list[ReadLine]] = [[] for _ in pieces]
    for line in parse_lines(read_hocr(sheet, languages, rows=True)):
        row = min(int(np.searchsorted(ends, (line.words[0].top + line.words[0].bottom - ROW_GAP) / 2)), len(ends) - 1)
        dx, dy = float(pieces[row, 0] - ROW_GAP), float(pieces[row, 3] - ends[row])
        line.words = [
            replace(w, x0=w.x0 + dx, top=w.top + dy, x1=w.x1 + dx, bottom=w.bottom + dy, baseline=w.baseline + dy)
            for w in line.words
        ]
        found[row].append(line)
    return found


def _merged(lines: list[ReadLine], found: list[ReadLine]) -> list[ReadLine]:
    """Each found line joins the line that it continues, or else goes before or after its nearest."""
    spots = [_spot(line) for line in lines]
    for line in sorted(found, key=lambda line: line.words[0].baseline):
        left, right, y, _ = spot = _spot(line)
        at = 0
        if spots:
            x0, x1, baselines, sizes = np.array(spots).T
            down = np.where(np.abs(y - baselines) < sizes / 2, 0, y - baselines)
            across = np.maximum(x0 - right, left - x1).clip(0)
            nearest = int(np.argmin(across / 4 + np.abs(down)))
            if down[nearest] == 0 and across[nearest] < sizes[nearest] / 2 and not lines[nearest].turn:
                lines[nearest].words = sorted(lines[nearest].words + line.words, key=lambda word: word.x0)
                spots[nearest] = _spot(lines[nearest])
                continue
            at = nearest + int(down[nearest] > 0 or (down[nearest] == 0 and left > x0[nearest]))
        lines.insert(at, line)
        spots.insert(at, spot)
    return lines


def _spot(line: ReadLine) -> tuple[float, float, float, float]:
    return line.words[0].x0, line.words[-1].x1, line.words[0].baseline, line.height
