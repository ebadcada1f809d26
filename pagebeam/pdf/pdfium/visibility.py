"""Decides which of the texts that `hidden_text` noted are hidden. Where geometry cannot tell, they are rendered."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pypdfium2 import raw

from pagebeam.content.items import Rect
from pagebeam.content.page import PageContent
from pagebeam.content.shapes import MAX_COMPARISONS, MIN_OUTLINE_SEGMENTS, is_paper, touching
from pagebeam.pdf.pdfium.bitmaps import OPAQUE_WHITE, TRANSPARENT, RegionBitmap
from pagebeam.pdf.pdfium.drawing import list_objects
from pagebeam.pdf.pdfium.hidden_text import HiddenTextCandidates, remove_texts, set_active

# Past this limit the texts stay in, since dropping visible text is the worse mistake.
MAX_BITMAPS = 300  # For each way of being hidden.

NEARBY = 20.0  # Points. Texts this close share a bitmap.
MIN_LETTER_ROWS = 4  # Rules and gradients give fewer different rows of uneven pixels than letters do.

_Texts = dict[int, Rect]


def remove_hidden_text(page: raw.FPDF_PAGE, content: PageContent, candidates: HiddenTextCandidates) -> None:
    """Takes from the loaded page the texts that leave no mark on it, except those that tell what a scan says."""
    hidden = list(candidates.outside)
    if candidates.layers:
        hidden += _in_hidden_layers(page, content, candidates.layers.values())
    if candidates.unpainted:
        outlines = [curve for curve in content.curves if curve.segments >= MIN_OUTLINE_SEGMENTS]
        if texts := _clear_of(candidates.unpainted, content.images + outlines):
            hidden += _over_nothing(page, content, texts)
    remove_texts(hidden)
    if candidates.white:
        tinted = [fill for fill in content.fills if not is_paper(fill.color)]
        for texts in islice(_clusters(_clear_of(candidates.white, content.images + tinted)), MAX_BITMAPS):
            remove_texts(_without_effect(page, content, texts))


def _clear_of(texts: _Texts, shapes: Sequence[Rect]) -> _Texts:
    """The texts that overlap none of the shapes."""
    if len(texts) * len(shapes) > MAX_COMPARISONS:
        return {}
    others = list(shapes)
    return {text: box for text, box in texts.items() if not touching(box, others)}


def _clusters(texts: _Texts) -> Iterator[_Texts]:
    cluster: _Texts = {}
    reach: list[Rect] = []
    for text, box in texts.items():
        if cluster and not touching(box, reach):
            yield cluster
            cluster = {}
        cluster[text] = box
        reach = [Rect(box.x0 - NEARBY, box.top - NEARBY, box.x1 + NEARBY, box.bottom + NEARBY)]
    if cluster:
        yield cluster


def _over_nothing(page: raw.FPDF_PAGE, content: PageContent, texts: _Texts) -> list[int]:
    """The unpainted texts with nothing like letters under them. A pattern or a mask may hold a scan, or their image."""
    hidden: list[int] = []
    all_texts = list_objects(page, only_texts=True)
    set_active(all_texts, False)
    for cluster in islice(_clusters(texts), MAX_BITMAPS):
        bitmap = RegionBitmap(page, content, cluster.values(), OPAQUE_WHITE)
        for text, box in cluster.items():
            if bitmap.uneven_rows(box) < MIN_LETTER_ROWS:
                hidden.append(text)
    set_active(all_texts, True)
    return hidden


def _without_effect(page: raw.FPDF_PAGE, content: PageContent, texts: _Texts) -> list[int]:
    """The texts that change no pixel. PDFium reports gradients as white, be they a text's paint or what is under it."""
    drawn = RegionBitmap(page, content, texts.values(), OPAQUE_WHITE)
    if drawn.is_all(0xFF):
        return list(texts)
    set_active(texts, False)
    bare = RegionBitmap(page, content, texts.values(), OPAQUE_WHITE)
    set_active(texts, True)
    return [text for text, box in texts.items() if drawn.is_same(bare, box)]


def _in_hidden_layers(page: raw.FPDF_PAGE, content: PageContent, layers: Iterable[_Texts]) -> list[int]:
    """PDFium does not tell whether a layer is on, but it draws only those that are."""
    hidden: list[int] = []
    everything = list_objects(page)
    set_active(everything, False)
    for texts in islice(layers, MAX_BITMAPS):
        sample = dict(islice(texts.items(), 1))
        if not _has_ink(page, content, sample) and not _has_ink(page, content, texts):
            hidden += texts
    set_active(everything, True)
    return hidden


def _has_ink(page: raw.FPDF_PAGE, content: PageContent, texts: _Texts) -> bool:
    set_active(texts, True)
    bitmap = RegionBitmap(page, content, texts.values(), TRANSPARENT)
    set_active(texts, False)
    return not bitmap.is_all(0)
