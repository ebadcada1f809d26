"""Read one image: find how its text lies, put it straight, and have Tesseract read it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from pagebeam.ocr import tesseract
from pagebeam.ocr.belief import SCRAP_LETTERS, STRAY, believable
from pagebeam.ocr.faint import FEWEST_GLYPHS, deepened
from pagebeam.ocr.graphics import Scene, survey
from pagebeam.ocr.hocr import KNOWN_WORD, ReadLine, ReadWord, boxes_of, confidence_of, parse_lines, words_of
from pagebeam.ocr.lexicon import is_word
from pagebeam.ocr.marks import WHITE, Image, centred_in, grown, paint
from pagebeam.ocr.mending import mend
from pagebeam.ocr.paper import Whitened, has_lines
from pagebeam.ocr.pose import GLANCE_HEIGHT, X_HEIGHT, Matrix, Pose, facing_pages, mapped, straighten
from pagebeam.ocr.review import keeping, review
from pagebeam.records.options import Options

GOOD_READING = 0.8  # Mean confidence. Clean print gives 0.9 or more, and text upside down under 0.6.
SETTLED = 0.7  # Text that lies otherwise than Tesseract expects, or shows through the paper, gets less.
FLIP_GAIN = 0.1  # In confidence, for a page to be taken as upside down.
PALE = 160  # Of lighter ink beside black, Tesseract sees only scraps.


@dataclass(slots=True)
class Sheet:
    """An upright image and what is on it, in its pixels."""

    image: Image
    pose: Pose
    from_raster: Matrix
    lines: list[ReadLine]
    scene: Scene
    incomplete: bool = False  # It has more that looks like text, and could not be read.

    @property
    def confidence(self) -> float:
        return confidence_of(words_of(self.lines))


class Reading(NamedTuple):
    """One sheet for most pages, and more where parts of the text differ in pose or in ink."""

    sheets: list[Sheet]
    paper: Whitened  # What they were made from.

    @property
    def words(self) -> list[ReadWord]:
        return [word for sheet in self.sheets for word in words_of(sheet.lines)]

    @property
    def confidence(self) -> float:
        return confidence_of(self.words)

    @property
    def sure_share(self) -> float:
        """Of the characters, those in well-read words of some length."""
        sure = [word for word in self.words if word.confidence >= GOOD_READING and len(word.text) >= SCRAP_LETTERS]
        return sum(len(word.text) for word in sure) / max(sum(len(word.text) for word in self.words), 1)

    @property
    def textless(self) -> bool:
        """Whether what looked like text was only the grain of a picture: it is illegible, and forms no lines."""
        illegible = self.confidence < GOOD_READING and not self.sure_share
        return illegible and not has_lines(self.sheets[0].image, GLANCE_HEIGHT / X_HEIGHT)


def read_image(paper: Whitened, pose: Pose, options: Options) -> Reading:
    """Read the text of an image, most of which has this pose."""
    tesseract.require(options.ocr_lang)
    sides = facing_pages(paper.image, pose)
    pages = [_read_either_way(paper._replace(image=image), own, options) for image, own in sides]
    return Reading([sheet for page in pages for sheet in _with_rest(page, options)], paper)


def _with_rest(sheet: Sheet, options: Options) -> list[Sheet]:
    """The sheet, and one for any lines that are left when what was read is erased: fainter ones, or turned ones."""
    settled = boxes_of(words_of([line for line in sheet.lines if _is_settled(line, sheet.image)]))
    known = np.vstack([grown(settled, X_HEIGHT // 2), sheet.scene.pictures, sheet.scene.clutter])
    if not len(settled) or not (left := deepened(paint(sheet.image.copy(), known))):
        return [sheet]
    paper, pose = left
    words = boxes_of(words_of(sheet.lines))
    if not pose.turn and np.count_nonzero(~centred_in(pose.glyphs, words)) < FEWEST_GLYPHS:
        return [sheet]  # It was read, and its confidence says how well.
    rest = _read_either_way(paper, pose, options)
    if rest.confidence < GOOD_READING:
        return [replace(sheet, incomplete=True)]
    again = mapped(boxes_of(words_of(rest.lines)), np.linalg.inv(rest.from_raster).astype(float)).astype(np.int32)
    rest.from_raster = rest.from_raster @ sheet.from_raster
    rest.pose = rest.pose._replace(turn=(rest.pose.turn + sheet.pose.turn) % 4)
    return [replace(sheet, lines=keeping(sheet.lines, ~centred_in(words, again))), rest]


def _is_settled(line: ReadLine, image: Image) -> bool:
    x0, top, x1, bottom = boxes_of(line.words[:1])[0].clip(0)
    pale = image[top:bottom, x0:x1].min(initial=WHITE) > PALE
    return confidence_of(line.words) >= (KNOWN_WORD if pale else SETTLED)


def _read_either_way(paper: Whitened, pose: Pose, options: Options) -> Sheet:
    """Read the image in this pose, and the other way up only if that goes badly and the pose was in doubt."""
    sheet = _read(paper, pose, options)
    if sheet.confidence >= GOOD_READING or pose.sure:
        return sheet
    other = _read(paper, pose.flipped(), options)
    return other if other.confidence > sheet.confidence + FLIP_GAIN else sheet


def _read(paper: Whitened, pose: Pose, options: Options) -> Sheet:
    image, from_raster = straighten(paper.image, pose, options.max_megapixels * 1e6)
    shaded = mapped(np.array([tint.box for tint in paper.tints if tint.pictorial]).reshape(-1, 4), from_raster)
    scene = survey(image, shaded.astype(np.int32))
    lines = parse_lines(tesseract.read_hocr(image, options.ocr_lang, rows=False))
    # Tesseract takes a column of single digits for one sideways line, which would keep them from being read again.
    lines = [line for line in lines if not line.turn or confidence_of(line.words) >= GOOD_READING]
    if not lines or confidence_of(words_of(believable(lines, scene))) >= STRAY:
        lines = review(image, lines, scene, options.ocr_lang)
    mend(lines, image, partial(is_word, files=tesseract.language_files(options.ocr_lang)))
    return Sheet(image, pose, from_raster, believable(lines, scene), scene)


cv2.setNumThreads(1)  # Every core has a process of its own.
