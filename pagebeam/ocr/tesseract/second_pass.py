"""Read again, each alone, the phrases that Tesseract skipped, cut badly or read poorly.

Its page segmentation skips page numbers, short cells and text beside pictures, and garbles columns whose lines are not
level. Its models misread print that is blurred, or made of dots.
"""

from collections.abc import Callable, Iterator
from math import inf
from string import punctuation

import cv2
import numpy as np

from pagebeam.ocr.image.geometry import WHITE, Boxes, Pixels, boxes_of, centred_in, heights, owners
from pagebeam.ocr.image.orientation import X_HEIGHT
from pagebeam.ocr.image.segmentation import PADDING, Segmentation, strip_of
from pagebeam.ocr.lines.words import IsWord, OcrLine, OcrWord, confidence_of, filter_words, words_of

ReadLine = Callable[[Pixels], list[OcrLine]]

SMALLEST_TEXT = 0.55 * X_HEIGHT
COVERED = 0.93  # A phrase is read again if a smaller share of its blobs is in words.
POOR = 0.8  # It is also read again if its words have less confidence than this.
ACCEPTED = 0.55  # The confidence that the second reading needs, since the phrase may be a speck or a flourish.
KNOWN_GAIN = 0.3  # What it is worth in confidence that a word is in the language.
TALLEST_PHRASE = 3.2  # In heights of its blobs. A drop capital or slanted text links several lines.
MOST_WIDTH = 1000 * X_HEIGHT  # The total width of the phrases that are read again: about half a page of text.


def with_second_pass(
    image: Pixels, lines: list[OcrLine], segments: Segmentation, read_line: ReadLine, is_word: IsWord
) -> list[OcrLine]:
    """The lines, with each phrase that reads better alone put beside its nearest line."""
    found: list[OcrLine] = []
    replaced: set[int] = set()
    for box, first in _suspects(lines, segments.phrases[heights(segments.phrases) >= SMALLEST_TEXT], segments.glyphs):
        again = _best_reading(image, box, first, read_line, is_word)
        if again and (first or confidence_of(again.words) >= ACCEPTED):
            found.append(again)
            replaced.update(map(id, first))
    kept = filter_words(lines, [id(word) not in replaced for word in words_of(lines)])
    doubled = centred_in(boxes_of(words_of(found)), boxes_of(words_of(kept)))  # A strip may hold a neighbour too.
    return _merged(kept, filter_words(found, ~doubled))


def _suspects(lines: list[OcrLine], phrases: Boxes, glyphs: Boxes) -> list[tuple[Boxes, list[OcrWord]]]:
    """The phrases that were read in part, poorly, or torn between lines: each one's box and words."""
    boxes = boxes_of(words := words_of(lines))
    numbers = np.repeat(np.arange(len(lines)), [len(line.words) for line in lines])
    word_owners, glyph_owners = owners(boxes, phrases + PADDING), owners(glyphs, phrases)
    covered = centred_in(glyphs, boxes + PADDING)
    suspects, width = [], 0
    for index, box in enumerate(phrases.copy()):
        held, blobs = np.flatnonzero(word_owners == index), glyph_owners == index
        if not blobs.any() or box[3] - box[1] > TALLEST_PHRASE * np.median(heights(glyphs[blobs])):
            continue
        held = held[np.argsort(boxes[held, 0])]
        torn = (np.diff(numbers[held]) != 0) & (boxes[held[1:], 0] - boxes[held[:-1], 2] < X_HEIGHT)
        reading = [words[at] for at in held]
        if covered[blobs].mean() < COVERED or confidence_of(reading) < POOR or torn.any():
            box[0], box[2] = boxes[held, 0].min(initial=box[0]), boxes[held, 2].max(initial=box[2])  # With its quotes.
            if (width := width + box[2] - box[0]) <= MOST_WIDTH:
                suspects.append((box, reading))
    return suspects


def _best_reading(
    image: Pixels, box: Boxes, words: list[OcrWord], read_line: ReadLine, is_word: IsWord
) -> OcrLine | None:
    """The first `words`, with each replaced that reads better in some version of the phrase."""
    strip, (dx, dy) = strip_of(image, box)
    best = None
    for version in _versions(strip):
        for line in read_line(version):
            for word in line.words:
                word.x0, word.x1 = word.x0 + dx, word.x1 + dx
                word.top, word.bottom, word.baseline = word.top + dy, word.bottom + dy, word.baseline + dy
            words = _better_words(words, line.words, is_word)
            for word in words:  # A phrase that was torn between lines had their baselines.
                word.baseline = min(line.words, key=lambda other: abs(other.x0 - word.x0)).baseline
            best = OcrLine(words, line.height)
        if confidence_of(words) >= POOR:
            break
    return best


def _better_words(first: list[OcrWord], second: list[OcrWord], is_word: IsWord) -> list[OcrWord]:
    """Of two readings of one line, the better for each stretch between the spaces that both have."""

    def merit(words: list[OcrWord]) -> float:
        known = bool(words) and all(is_word(word.text.strip(punctuation)) for word in words)
        return confidence_of(words) + KNOWN_GAIN * known

    both = sorted([*((word, 0) for word in first), *((word, 1) for word in second)], key=lambda pair: pair[0].x0)
    stretches: list[tuple[list[OcrWord], list[OcrWord]]] = []
    reach = -inf
    for word, reading in both:
        if word.x0 >= reach:
            stretches.append(([], []))
        stretches[-1][reading].append(word)
        reach = max(reach, word.x1)
    words = []
    for stretch in stretches:
        # A narrow space lowers the confidence of the words beside it, and Tesseract is surer when it misses one.
        same_letters = len({"".join(word.text for word in reading) for reading in stretch}) == 1
        words += max(stretch, key=lambda reading: (same_letters * len(reading), merit(reading)))
    return words


def _versions(strip: Pixels) -> Iterator[Pixels]:
    """Sharpened, for blurred print; and blurred and darkened, for broken strokes."""
    yield cv2.addWeighted(strip, 2, cv2.GaussianBlur(strip, (0, 0), 1.5), -1, 0)
    soft = cv2.GaussianBlur(strip, (0, 0), 1.1)
    yield cv2.multiply(soft, soft, scale=1 / WHITE)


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
