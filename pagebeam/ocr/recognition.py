"""Have the engine read an image in each orientation that its text has."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pagebeam.ocr.accents import LostAccents, accented_language, lost_accents
from pagebeam.ocr.background import PANEL_LEVELS, CleanImage
from pagebeam.ocr.confidence import STRAY, confident_lines
from pagebeam.ocr.correction import correct
from pagebeam.ocr.engines import engine_for
from pagebeam.ocr.image.geometry import WHITE, Boxes, Matrix, Pixels, boxes_of, centred_in, grown, mapped, paint, shift
from pagebeam.ocr.image.orientation import X_HEIGHT, Orientation, facing_pages, straighten
from pagebeam.ocr.image.segmentation import SIDEWAYS_LETTERS, Segmentation, segment
from pagebeam.ocr.lines.words import GOOD_READING, OcrLine, confidence_of, filter_words, words_of
from pagebeam.ocr.low_contrast import FEWEST_GLYPHS, darkened, stretch_contrast
from pagebeam.ocr.sampling import Sample, sample_of, try_sample
from pagebeam.ocr.tesseract.word_lists import lexicon
from pagebeam.records.options import OcrEngineName, Options

SETTLED = 0.7  # Mean confidence. Text that is turned another way, or shows through the paper, gets less.
SETTLED_LINE = 0.75  # One line needs more, since one that is upside down may get that much by chance.
PALE = 160  # A grey level. Where there is black text too, OCR reads only bits of ink lighter than this.
SETTLED_PALE = 0.94  # The confidence that a line in such ink needs.


@dataclass(slots=True)
class OcrImage:
    """An upright image, and what OCR found in it, in its pixels."""

    source: CleanImage  # The image before it was put upright.
    image: Pixels
    orientation: Orientation
    from_raster: Matrix
    lines: list[OcrLine]
    segments: Segmentation
    sample: Sample
    incomplete: bool = False  # It has more that looks like text, and could not be read.
    lost_accents: LostAccents | None = None

    @property
    def confidence(self) -> float:
        return confidence_of(words_of(self.lines))


def read_image(clean: CleanImage, orientation: Orientation, options: Options) -> list[OcrImage]:
    """One result for most pages, and more where parts of the text differ in orientation or in ink."""
    sides = facing_pages(clean.image, orientation)
    pages = [_read_either_way(clean._replace(image=image), own, options) for image, own in sides]
    return [result for page in pages for result in _with_labels(_with_rest(page, options), options)]


def _with_rest(result: OcrImage, options: Options) -> list[OcrImage]:
    """The result, and one for any lines that are left when what was read is erased: fainter ones, or turned ones."""
    settled = boxes_of(words_of([line for line in result.lines if _is_settled(line, result.image)]))
    known = np.vstack([grown(settled, X_HEIGHT // 2), result.segments.pictures, result.segments.clutter])
    if not len(settled) or not (left := stretch_contrast(paint(result.image.copy(), known))):
        return [result]
    clean, orientation = left
    words = boxes_of(words_of(result.lines))
    if not orientation.turn and np.count_nonzero(~centred_in(orientation.glyphs, words)) < FEWEST_GLYPHS:
        return [result]  # It was read, and its confidence says how well.
    rest = _read_either_way(clean, orientation, options, remnant=True)
    if rest.confidence < GOOD_READING:
        return [replace(result, incomplete=True)]
    rest = _as_part_of(result, rest)
    return [replace(result, lines=filter_words(result.lines, ~centred_in(words, _words_in(result, rest)))), rest]


def _with_labels(results: list[OcrImage], options: Options) -> list[OcrImage]:
    """The results, and more for the sideways lines on the first that are too short to show their own orientation."""
    page, labels, unclear = results[0], results[0].segments.sideways, []
    for turn in (3, 1) if page.lines else ():  # Most labels read upwards.
        if not len(labels := _unread(labels, results)):
            break
        padded = grown(labels, X_HEIGHT // 2).clip(0)
        (x0, top), (x1, bottom) = padded[:, :2].min(axis=0), padded[:, 2:].max(axis=0)
        alone = (page.image | ~paint(np.zeros_like(page.image), padded))[top:bottom, x0:x1]
        turned = _upright(CleanImage(alone, []), Orientation(turn, 0.0, X_HEIGHT, labels), options)
        lines = engine_for(options).read(turned.image, turned.segments, options)
        turned = _as_part_of(page, replace(turned, from_raster=turned.from_raster @ shift(-x0, -top)))
        if clear := [line for line in lines if _is_label(line, GOOD_READING)]:
            results = [*results, replace(turned, lines=clear)]
        unclear.append(_words_in(page, replace(turned, lines=[line for line in lines if _is_label(line, STRAY)])))
    if unclear and len(_unread(np.vstack(unclear), results)):
        return [replace(page, incomplete=True), *results[1:]]
    return results


def _unread(boxes: Boxes, results: list[OcrImage]) -> Boxes:
    """Those of the boxes on the first result's image in which none of the other results has a word."""
    for other in results[1:]:
        boxes = boxes[~centred_in(boxes, grown(_words_in(results[0], other), X_HEIGHT))]
    return boxes


def _is_label(line: OcrLine, least_confidence: float) -> bool:
    letters = max(sum(map(str.isalnum, word.text)) for word in line.words)
    return letters >= SIDEWAYS_LETTERS and confidence_of(line.words) >= least_confidence


def _as_part_of(whole: OcrImage, part: OcrImage) -> OcrImage:
    """A result that was read from another's upright image, placed on the raster as that one is."""
    orientation = part.orientation._replace(turn=(part.orientation.turn + whole.orientation.turn) % 4)
    return replace(part, orientation=orientation, from_raster=part.from_raster @ whole.from_raster)


def _words_in(whole: OcrImage, part: OcrImage) -> Boxes:
    """The boxes of one result's words, in the pixels of another."""
    return mapped(boxes_of(words_of(part.lines)), whole.from_raster @ np.linalg.inv(part.from_raster)).astype(np.int32)


def _is_settled(line: OcrLine, image: Pixels) -> bool:
    x0, top, x1, bottom = boxes_of(line.words[:1])[0].clip(0)
    pale = image[top:bottom, x0:x1].min(initial=WHITE) > PALE
    return confidence_of(line.words) >= (SETTLED_PALE if pale else SETTLED_LINE)


def _read_either_way(
    clean: CleanImage, orientation: Orientation, options: Options, *, remnant: bool = False
) -> OcrImage:
    """Read the image in this orientation, or upside down, or not at all, as a few of its lines advise."""
    result = _upright(clean, orientation, options)
    trial = try_sample(result.sample, options)
    if trial.hopeless or (remnant and trial.confidence < SETTLED):
        return replace(result, incomplete=True)
    if trial.flipped:
        result = _upright(clean, orientation._replace(turn=(orientation.turn + 2) % 4), options)
    lines = engine_for(options).read(result.image, result.segments, options)
    correct(lines, result.image, is_word := lexicon(options.ocr_lang))
    lines = confident_lines(lines, result.segments)
    in_english = options.ocr_lang == "eng" and options.ocr_engine is OcrEngineName.TESSERACT  # Its only accent is on é.
    lost = LostAccents.MANY if in_english and accented_language(lines) else lost_accents(lines, result.image, is_word)
    return replace(result, lines=lines, lost_accents=lost)


def _upright(clean: CleanImage, orientation: Orientation, options: Options) -> OcrImage:
    image, from_raster = straighten(clean.image, orientation, options.max_megapixels * 1e6)
    image = darkened(image)
    # Uneven tints may be photographs, and so may dark ones: in black and white, a photograph's shadows are even.
    shaded = np.array([tint.box for tint in clean.tints if not tint.even or tint.level < PANEL_LEVELS[0]])
    segments = segment(image, mapped(shaded.reshape(-1, 4), from_raster).astype(np.int32))
    return OcrImage(clean, image, orientation, from_raster, [], segments, sample_of(image, segments))


cv2.setNumThreads(1)  # Every core has a process of its own.
