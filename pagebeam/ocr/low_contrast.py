"""Make black the text that hardly stands out: pencil, a carbon copy, a faded stamp, a title on a photograph."""

import cv2
import numpy as np

from pagebeam.ocr.background import CleanImage, has_lines
from pagebeam.ocr.image.components import FAINTEST_INK, darker, find_blobs, find_runs, ink_of
from pagebeam.ocr.image.geometry import WHITE, Boxes, Pixels, grown, heights, owners, paint
from pagebeam.ocr.image.orientation import DETECTION_HEIGHT, Orientation, find_orientation, known_orientation

NEIGHBOURHOOD = 31  # Pixels: the side of the square whose mean a pixel is compared with.
FAINTEST = 5  # Grey levels by which ink is darker than that mean.
FEWEST_GLYPHS = 16  # The paper's grain can form runs of fewer blobs by chance.
INK_AND_PAPER = (5, 80)  # Percentiles of the grey levels in letters' boxes.
PALEST = 130  # A grey level. It becomes black, since a lighter one would bring out the grain of the paper too.
TONE = 0.25  # A title's grey is within this share of the range from the darkest (or lightest) level to the median.
CONTRAST = 18  # The fewest grey levels in that range.
SMALLEST_LETTER = 1 / 170  # Of the image's longer side. Smaller blobs are its texture.
BASELINE = 0.05  # Of a word's height: its letters' feet are so level, unlike blobs that stand in a row by chance.
WORD_LETTERS = 5  # One word must have so many on its baseline.


def darkened(image: Pixels) -> Pixels:
    """The image with more contrast, if even its darkest print is pale, as on a faded receipt."""
    sample = image[::2, ::2]
    ink = sample[sample < FAINTEST_INK]
    darkest = np.percentile(ink, INK_AND_PAPER[0]) if len(ink) else 0
    if darkest < PALEST:
        return image
    return cv2.LUT(image, np.interp(np.arange(WHITE + 1), [PALEST, WHITE], [0, WHITE]).astype(np.uint8))


def stretch_contrast(image: Pixels) -> tuple[CleanImage, Orientation] | None:
    """The image with most of its text black on white, and that text's orientation. None if it has no lines of text."""
    smooth = cv2.GaussianBlur(image, (3, 3), 0)
    marked = cv2.adaptiveThreshold(
        smooth, WHITE, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, NEIGHBOURHOOD, FAINTEST
    )
    if not (rough := _orientation(marked)):
        return None
    ink, paper = np.percentile(image[paint(np.zeros_like(image), rough.glyphs) > 0], INK_AND_PAPER)
    deep = cv2.LUT(image, np.interp(np.arange(WHITE + 1), [ink - 1, paper], [0, WHITE]).astype(np.uint8))
    if not (found := _orientation(ink_of(deep))) or not has_lines(deep, DETECTION_HEIGHT / found.x_height):
        return None
    return CleanImage(deep, [], faint=True), found


def _orientation(ink: Pixels) -> Orientation | None:
    found = find_orientation(find_blobs(ink))
    return found if found and len(found.glyphs) >= FEWEST_GLYPHS else None


def isolate_title(image: Pixels) -> tuple[CleanImage, Orientation] | None:
    """Only the upright words in the darkest, lightest or flattest tone, black on white, and their orientation."""
    found = filter(None, map(_darkest_words, (image, ~image, _from_flat_tone(image))))
    return max(found, key=lambda words: np.count_nonzero(~words[0].image), default=None)


def _from_flat_tone(image: Pixels) -> Pixels:
    """How far each pixel is from the grey that most often lies flat beside a sharp edge, as inside a large letter."""
    near, far = (cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)) for side in (3, 7))
    tone = np.bincount(image[(near <= FAINTEST) & (far >= 2 * CONTRAST)], minlength=1).argmax()
    return cv2.absdiff(image, np.full_like(image, tone))


def _darkest_words(image: Pixels) -> tuple[CleanImage, Orientation] | None:
    darkest, median = float(image.min()), float(np.median(image[::4, ::4]))
    if median - darkest < CONTRAST:
        return None
    ink = darker(image, darkest + TONE * (median - darkest))
    blobs = find_blobs(ink)
    runs = find_runs(blobs[heights(blobs) >= SMALLEST_LETTER * max(image.shape)])
    run_of = owners(runs.glyphs, runs.boxes)
    words = [runs.glyphs[run_of == index] for index in np.unique(run_of)]
    surest = max(words, key=_on_baseline, default=None)
    if surest is None or _on_baseline(surest) < WORD_LETTERS:
        return None
    orientation = known_orientation(surest, 0)
    near = grown(runs.boxes, round(orientation.x_height))  # For dots, and words too short to make a run.
    return CleanImage(~(ink & paint(np.zeros_like(ink), near)), [], faint=True), orientation


def _on_baseline(letters: Boxes) -> int:
    feet = letters[:, 3]
    return int(np.count_nonzero(np.abs(feet - np.median(feet)) <= BASELINE * heights(letters).max()))
