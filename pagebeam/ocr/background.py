"""Remove a page's background, so that it is dark ink on white, and note where it was tinted."""

from typing import NamedTuple

import cv2
import numpy as np
from PIL.Image import fromarray

from pagebeam.ocr.features import find_lines
from pagebeam.ocr.image.components import RUN_BLOBS, darker, find_blobs, find_runs, is_bilevel
from pagebeam.ocr.image.geometry import WHITE, Boxes, Pixels, grown, heights, transposed, widths
from pagebeam.ocr.image.orientation import DETECTION_HEIGHT, Orientation
from pagebeam.ocr.text_detection import has_background

THICKEST_STROKE = 1 / 70  # Of the image's longer side: ink that is thicker than this is background.
THICKEST_STROKE_FLOOR = 31  # Pixels, for small images of large letters.
PANEL_LEVELS = (100, 200)  # Light text lies on a dark ground, or on a mid tone.
PANEL_SHARE = 0.3  # The least share of its box that a panel fills, even when it is skewed or has a window.
PANEL_SOLIDITY = 0.8  # The least share of its convex hull that a panel with its letters fills.
PANEL_GROUND = 0.55  # The least share of a panel that is dark. A table's grid or a bold word has less.
PANEL_SIDES = (12, 40)  # Pixels: the least that holds a word.
PANEL_LETTERS = 0.15  # The least share of a panel's holes that stand in rows.
CONNECTOR = np.ones((9, 9), np.uint8)  # Thicker than a line between two panels.
WINDOW = 0.1  # A hole above this share of a panel is no letter, but paper seen through it.
TINT = 10  # Grey levels below the paper's.
BLACK_LIFT = 24  # Keeps a black background from dividing by zero.
PHOTO_SIDE = 1000  # Pixels on the longer side at which an image is searched for lines.
PHOTO_DETAIL = 0.15  # Less of a photograph's detail stands in lines; nearly all of a text's does.
GROUND_TONES = (2, 35, 65, 98)  # Percentiles of the grey round a letter. The middle two span its background.
EVEN_GROUND = 0.05  # On paper, the middle two differ by less than this share of the outer two's range.
SCREEN_DOTS = 0.002  # An image is dithered if this share of its pixels are lone dark dots.
SCREEN_BLUR = 1.3  # Pixels.
HALO = np.ones((15, 15), np.uint8)  # How far a light fringe reaches from ink: across a JPEG block.
HALO_CONTRAST = 64  # Grey levels of an edge that is sharp enough to have a fringe.
COARSE = 4  # One pixel in this many each way shows an image's tones.


class Tint(NamedTuple):
    """An area that is not paper: a shaded cell or a bar if it is `even`, else a picture."""

    box: Boxes
    level: int
    even: bool


class CleanImage(NamedTuple):
    """Dark ink on white paper."""

    image: Pixels
    tints: list[Tint]
    faint: bool = False  # Its ink had to be picked out and made black, and so may be no print at all.


def is_photograph(image: Pixels) -> bool:
    """Whether it has neither paper nor lines of text, unlike a photograph of a document. This is cheap to tell."""
    if has_background(np.bincount(image[::COARSE, ::COARSE].ravel()).tolist()):
        return False
    return not has_lines(image, min(PHOTO_SIDE / max(image.shape), 1))


def is_grain(scan: Pixels, image: Pixels, orientation: Orientation) -> bool:
    """Whether what looks like letters in the clean `image` stands neither in lines nor, in the scan, on paper."""
    if has_lines(image, min(DETECTION_HEIGHT / orientation.x_height, 1)):
        return False
    boxes = grown(orientation.glyphs, round(orientation.x_height)).clip(0)
    tones = np.array([np.percentile(scan[top:bottom, x0:x1], GROUND_TONES) for x0, top, x1, bottom in boxes])
    dark, low, high, light = tones.T
    return bool(np.count_nonzero(high - low < EVEN_GROUND * (light - dark)) < RUN_BLOBS)


def has_lines(image: Pixels, scale: float) -> bool:
    """Whether, at this scale, more of its detail stands in lines than a picture's does by chance."""
    size = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    small = fromarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
    return any(find_lines(small, sideways=sideways)[1] >= PHOTO_DETAIL for sideways in (False, True))


def descreened(scan: Pixels) -> Pixels:
    """The image, blurred if it shows greys as dots, which would be taken for very small print."""
    dark = darker(scan, WHITE // 2)
    lone = cv2.countNonZero(cv2.bitwise_and(dark, darker(cv2.blur(dark, (3, 3)), WHITE // 4)))
    return cv2.GaussianBlur(scan, (0, 0), SCREEN_BLUR) if lone > SCREEN_DOTS * scan.size else scan


def remove_background(scan: Pixels) -> CleanImage:
    """Remove tints, shadows and a scanner's black borders, and turn light text on dark into dark on light."""
    image, grounds = cv2.convertScaleAbs(scan, alpha=WHITE / max(scan.max(), 1)), np.full_like(scan, WHITE)
    for level in PANEL_LEVELS:
        _invert_panels(image, grounds, level)
    side = max(round(max(scan.shape) * THICKEST_STROKE), THICKEST_STROKE_FLOOR) | 1
    background = cv2.morphologyEx(_without_halos(image), cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    tones = np.minimum(background, grounds)
    if background.min() < WHITE:
        lift = np.linspace(BLACK_LIFT, WHITE, WHITE + 1).astype(np.uint8)
        image = cv2.divide(cv2.LUT(image, lift), cv2.LUT(background, lift), scale=WHITE)
    return CleanImage(image, _tints(tones))


def _without_halos(image: Pixels) -> Pixels:
    """JPEG and sharpening put light fringes round letters, which would cut a shaded row to pieces."""
    if is_bilevel(image):
        return image
    beside_ink = ~darker(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, HALO), HALO_CONTRAST)
    return cv2.copyTo(cv2.min(image, cv2.blur(image, (5, 5))), beside_ink, image.copy())


def _invert_panels(image: Pixels, grounds: Pixels, level: int) -> None:
    """Invert each solid dark area whose holes stand in rows, and paint its grey level into `grounds`."""
    dark = darker(image, level)
    for shapes in (dark, cv2.morphologyEx(dark, cv2.MORPH_OPEN, CONNECTOR)):  # The second parts a flow chart's shapes.
        _invert_shapes(image, grounds, dark, shapes)


def _invert_shapes(image: Pixels, grounds: Pixels, dark: Pixels, shapes: Pixels) -> None:
    boxes = 2 * find_blobs(shapes[::2, ::2])
    short, long = np.minimum(widths(boxes), heights(boxes)), np.maximum(widths(boxes), heights(boxes))
    for x0, top, x1, bottom in boxes[(short >= PANEL_SIDES[0]) & (long >= PANEL_SIDES[1])].tolist():
        area = np.s_[top:bottom, x0:x1]
        if (panel := _lettered_panel(dark[area], shapes[area])) is not None:
            ground = int(cv2.mean(image[area], cv2.bitwise_and(panel, dark[area]))[0])
            contrast = np.interp(np.arange(WHITE + 1), [ground - max(ground, 100), ground, WHITE], [0, WHITE, 0])
            cv2.copyTo(cv2.LUT(image[area], contrast.astype(np.uint8)), panel, image[area])
            grounds[area][panel > 0] = ground
            dark[area][panel > 0] = 0


def _lettered_panel(dark: Pixels, shapes: Pixels) -> Pixels | None:
    """The mask of the largest of the shapes, if it is solid and has light letters in it."""
    if cv2.countNonZero(dark) < PANEL_SHARE * dark.size:
        return None
    outlines, _ = cv2.findContours(shapes, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outline = max(outlines, key=cv2.contourArea)
    size = cv2.contourArea(outline)
    if size <= PANEL_SOLIDITY * cv2.contourArea(cv2.convexHull(outline)):
        return None
    panel = cv2.drawContours(np.zeros_like(dark), [outline], 0, (WHITE,), cv2.FILLED)
    holes, _ = cv2.findContours(panel & ~dark, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(panel, [hole for hole in holes if cv2.contourArea(hole) > WINDOW * size], -1, (0,), cv2.FILLED)
    if cv2.countNonZero(panel & dark) < PANEL_GROUND * cv2.countNonZero(panel):
        return None
    letters = find_blobs(panel & ~dark)
    in_runs = max(len(find_runs(blobs).glyphs) for blobs in (letters, transposed(letters)))
    return panel if in_runs > PANEL_LETTERS * len(letters) else None


def _tints(tones: Pixels) -> list[Tint]:
    boxes = find_blobs(darker(tones, float(np.percentile(tones[::COARSE, ::COARSE], 75)) - TINT))
    tints = []
    for box in boxes[widths(boxes) * heights(boxes) >= PANEL_SIDES[0] * PANEL_SIDES[1]]:
        x0, top, x1, bottom = box
        low, level, high = np.percentile(tones[top:bottom:COARSE, x0:x1:COARSE], [15, 50, 85])
        tints.append(Tint(box, int(level), bool(high - low <= TINT)))
    return tints
