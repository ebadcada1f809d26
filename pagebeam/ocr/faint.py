"""Find text however faint it is, as pencil, a carbon copy or a faded receipt is, and make it black."""

import cv2
import numpy as np

from pagebeam.ocr.marks import WHITE, Image, ink_of, paint, patches
from pagebeam.ocr.paper import Whitened, has_lines
from pagebeam.ocr.pose import GLANCE_HEIGHT, Pose, find_pose

NEIGHBOURHOOD = 31  # Pixels. A mark is darker than the mean of so wide a square
FAINTEST = 5  # by these grey levels.
FEWEST_GLYPHS = 16  # Fewer stand in runs by chance, in the paper's grain.
INK_AND_PAPER = (5, 80)  # Percentiles of the grey levels in letters' boxes.


def deepened(image: Image) -> tuple[Whitened, Pose] | None:
    """The image with most of its text black on white, and that text's pose. None if it has no lines of text."""
    smooth = cv2.GaussianBlur(image, (3, 3), 0)
    marked = cv2.adaptiveThreshold(
        smooth, WHITE, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, NEIGHBOURHOOD, FAINTEST
    )
    rough = find_pose(patches(marked))
    if rough is None or len(rough.glyphs) < FEWEST_GLYPHS:
        return None
    ink, paper = np.percentile(image[paint(np.zeros_like(image), rough.glyphs) > 0], INK_AND_PAPER)
    deep = cv2.LUT(image, np.interp(np.arange(WHITE + 1), [ink - 1, paper], [0, WHITE]).astype(np.uint8))
    pose = find_pose(patches(ink_of(deep)))
    if pose is None or len(pose.glyphs) < FEWEST_GLYPHS or not has_lines(deep, GLANCE_HEIGHT / pose.x_height):
        return None
    return Whitened(deep, [], faint=True), pose
