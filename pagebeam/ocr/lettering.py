"""Find a few words that stand on no paper, or hardly stand out from it: a cover's title, a faded stamp."""

import numpy as np

from pagebeam.ocr.marks import Boxes, Image, darker, find_runs, grown, heights, owners, paint, patches
from pagebeam.ocr.paper import Whitened
from pagebeam.ocr.pose import Pose, plain_pose

TONE = 0.25  # Lettering is within this share of the way from an image's darkest level, or its lightest, to its median.
CONTRAST = 18  # Grey levels of that way.
SMALLEST_LETTER = 1 / 170  # Of the image's longer side. Smaller marks are its texture.
BASELINE = 0.05  # Of a word's height: its letters' feet are so level, unlike marks that stand in a row by chance.
WORD_LETTERS = 5  # One word must have so many on its baseline.


def lettering(image: Image) -> tuple[Whitened, Pose] | None:
    """Only the upright words in the image's darkest or lightest tone, black on white, and their pose."""
    found = filter(None, (_darkest_words(image), _darkest_words(~image)))
    return max(found, key=lambda words: np.count_nonzero(~words[0].image), default=None)


def _darkest_words(image: Image) -> tuple[Whitened, Pose] | None:
    darkest, median = float(image.min()), float(np.median(image[::4, ::4]))
    if median - darkest < CONTRAST:
        return None
    ink = darker(image, darkest + TONE * (median - darkest))
    marks = patches(ink)
    runs = find_runs(marks[heights(marks) >= SMALLEST_LETTER * max(image.shape)])
    run_of = owners(runs.glyphs, runs.boxes)
    words = [runs.glyphs[run_of == index] for index in np.unique(run_of)]
    surest = max(words, key=_on_baseline, default=None)
    if surest is None or _on_baseline(surest) < WORD_LETTERS:
        return None
    pose = plain_pose(surest, 0)
    near = grown(runs.boxes, round(pose.x_height))  # For dots, and words too short to make a run.
    return Whitened(~(ink & paint(np.zeros_like(ink), near)), [], faint=True), pose


def _on_baseline(letters: Boxes) -> int:
    feet = letters[:, 3]
    return int(np.count_nonzero(np.abs(feet - np.median(feet)) <= BASELINE * heights(letters).max()))
