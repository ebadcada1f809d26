"""Divide an upright image into text, rules, pictures and dirt."""

from typing import NamedTuple

import cv2
import numpy as np

from pagebeam.ocr.image.components import chain, darker, find_blobs, find_runs, glyph_shaped, ink_of
from pagebeam.ocr.image.geometry import (
    WHITE,
    Boxes,
    Pixels,
    centred_in,
    grown,
    heights,
    owners,
    paint,
    transposed,
    widths,
)
from pagebeam.ocr.image.orientation import X_HEIGHT

FAINTEST_RULE = 228  # Rules are often lighter than text.
SHORTEST_ACROSS = 4 * X_HEIGHT + 1  # Longer than a dash.
SHORTEST_DOWN = 3 * X_HEIGHT  # Taller than a bracket.
THICKEST_RULE = 0.55 * X_HEIGHT
RULE_BREAK = 5  # Pixels of a rule that a scanner may lose.
DRAWING_BLOB = 5 * X_HEIGHT  # A blob this wide and high that stands in no run of text is part of a drawing.
SMALLEST_PICTURE = 8 * X_HEIGHT  # Larger than a drop capital.
PICTURE_TEXT = 0.08  # An area with a larger share of text is a frame or a shadow, not a picture.
LONE_GLYPH = (0.9 * X_HEIGHT, 2.5 * X_HEIGHT)  # The heights of a digit or capital that stands in no run.
BLOT = 3 * X_HEIGHT  # A blob this high that is neither text nor a rule is dirt or part of a drawing.
BLOT_REACH = 3 * X_HEIGHT  # A lone blob this near to a blot is most likely dirt too.
WORD_REACH = 0.55  # In heights, to each side.
SIDEWAYS_LETTERS, SIDEWAYS_REACH = 4, 0.2  # The second is in widths, to each side. A column's digits are further apart.
SIDEWAYS_WORD = 2  # In widths: the least height of a sideways word whose letters have run together.
PHOTO_EDGE = X_HEIGHT // 2  # Pixels round a photograph that are erased with it, to remove its frame.
PADDING = np.array([-5, -3, 5, 4])  # Round a phrase, for its dots and commas.
STRIP_MARGIN = X_HEIGHT // 2  # Blank paper round a phrase that is cut out.


class Segmentation(NamedTuple):
    text: Boxes  # Runs of blobs that look like words.
    phrases: Boxes  # Each row of words up to a wide gap, and lone blobs that may be characters.
    glyphs: Boxes  # The blobs of both.
    rules: Boxes
    pictures: Boxes
    clutter: Boxes  # Where a lone blob is more likely dirt than a character.
    sideways: Boxes  # Short lines that may lie on their side, such as the label of a chart's axis.


def segment(image: Pixels, shaded: Boxes) -> Segmentation:
    """Sort out what is in an image with these dark or uneven areas, and erase its rules and photographs."""
    blobs = find_blobs(ink_of(image))
    runs = find_runs(blobs)
    lettered = paint(np.zeros_like(image), runs.boxes[heights(runs.boxes) < DRAWING_BLOB], 1)
    photos = _pictures(shaded, lettered)
    if len(photos):
        text = paint(np.zeros_like(image), runs.boxes + PADDING + PADDING // 2)
        image |= paint(np.zeros_like(image), grown(photos, PHOTO_EDGE)) & ~text
    rules = _erase_rules(image, np.vstack([runs.boxes, _letter_high(blobs[widths(blobs) > 2 * heights(blobs)])]))
    if len(rules) or len(photos):
        blobs = find_blobs(ink_of(image))
    drawn = blobs[np.minimum(widths(blobs), heights(blobs)) >= DRAWING_BLOB]
    pictures = _pictures(np.vstack([drawn, photos]), lettered)
    loose = blobs[~centred_in(blobs, runs.boxes)]
    blots = loose[(heights(loose) >= BLOT) & (widths(loose) > THICKEST_RULE)]
    clutter = grown(np.vstack([_bare(blots, lettered), _bare(shaded, lettered)]), BLOT_REACH)
    upright, sideways = _split_sideways(loose)
    lone = _letter_high(upright)
    glyphs = np.vstack([runs.glyphs, lone[(widths(lone) > 2 * heights(lone)) | ~centred_in(lone, clutter)]])
    small = loose[heights(loose) < LONE_GLYPH[0]]  # Dashes and short words link a phrase up.
    phrases, _ = chain(np.vstack([glyphs, small]), WORD_REACH)
    phrases = phrases[np.unique(owners(glyphs, phrases))]
    return Segmentation(runs.boxes, phrases, glyphs, rules[~centred_in(rules, pictures)], pictures, clutter, sideways)


def strip_of(image: Pixels, phrase: Boxes) -> tuple[Pixels, tuple[int, int]]:
    """A phrase alone on blank paper, and where that strip's corner lies in the image."""
    x0, top, x1, bottom = (phrase + PADDING).clip(0).tolist()
    strip = np.pad(image[top:bottom, x0:x1], STRIP_MARGIN, constant_values=WHITE)
    return strip, (x0 - STRIP_MARGIN, top - STRIP_MARGIN)


def _erase_rules(image: Pixels, text: Boxes) -> Boxes:
    """Find the horizontal and vertical rules, and erase them: OCR reads them as letters, or skips their cells."""
    ink = paint(darker(image, FAINTEST_RULE), text, 0)
    rules = []
    for rows, columns in ((1, SHORTEST_ACROSS), (SHORTEST_DOWN, 1)):
        strokes = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((rows, columns), np.uint8))
        if not cv2.countNonZero(strokes):
            continue
        bridge = np.ones((min(rows, RULE_BREAK), min(columns, RULE_BREAK)), np.uint8)
        boxes = find_blobs(cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, bridge))
        areas = np.array([cv2.countNonZero(strokes[top:bottom, x0:x1]) for x0, top, x1, bottom in boxes])
        thin = areas <= THICKEST_RULE * np.maximum(widths(boxes), heights(boxes))
        image |= cv2.dilate(paint(strokes, boxes[~thin], 0), np.ones((3, 3), np.uint8))
        rules.append(boxes[thin])
    return np.vstack([text[:0], *rules])


def _pictures(parts: Boxes, lettered: Pixels) -> Boxes:
    """The large areas that these parts of photographs or drawings make up."""
    if not len(parts := _bare(parts, lettered)):
        return parts
    boxes = find_blobs(paint(np.zeros_like(lettered), parts))
    return boxes[np.minimum(widths(boxes), heights(boxes)) >= SMALLEST_PICTURE]


def _bare(boxes: Boxes, lettered: Pixels) -> Boxes:
    """The boxes with little text in them."""
    areas = (lettered[top:bottom, x0:x1] for x0, top, x1, bottom in np.maximum(boxes, 0))
    return boxes[[cv2.countNonZero(area) < PICTURE_TEXT * area.size for area in areas]]


def _split_sideways(loose: Boxes) -> tuple[Boxes, Boxes]:
    """Blobs that stand close above each other are the letters of a sideways line. Gives the others, and those lines."""
    letters = np.flatnonzero((widths(loose) >= LONE_GLYPH[0] / 2) & (widths(loose) <= 2 * LONE_GLYPH[1]))
    turned = transposed(loose[letters])
    words, word_of = chain(turned, SIDEWAYS_REACH)
    long = (heights(words) >= LONE_GLYPH[0]) & (widths(words) >= np.maximum(SIDEWAYS_WORD * heights(words), BLOT))
    in_word = ((np.bincount(word_of) >= SIDEWAYS_LETTERS) | long)[word_of]
    if not in_word.any():
        return loose, loose[:0]
    lines, line_of = chain(turned, WORD_REACH)
    return np.delete(loose, letters[in_word], axis=0), transposed(lines[np.unique(line_of[in_word])])


def _letter_high(blobs: Boxes) -> Boxes:
    """The blobs that may be a character, or a word whose letters have run together."""
    return glyph_shaped(blobs[(heights(blobs) >= LONE_GLYPH[0]) & (heights(blobs) <= LONE_GLYPH[1])])
