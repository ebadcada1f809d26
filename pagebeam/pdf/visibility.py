"""Decides which doubtful texts a reader cannot see. Where geometry cannot tell, PDFium draws them and we look."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pypdfium2 import raw

from pagebeam.content.items import Rect
from pagebeam.content.page import PageContent
from pagebeam.pdf.doubts import Doubts, is_paper, overlaps_any, remove_texts, switch
from pagebeam.pdf.drawing import list_objects
from pagebeam.pdf.picture import OPAQUE_WHITE, TRANSPARENT, Picture

# Past these limits the texts stay in, since dropping visible text is the worse mistake.
MAX_COMPARISONS = 20_000_000  # Of texts with shapes.
MAX_PICTURES = 300  # For each kind of doubt.

NEARBY = 20.0  # Points. Texts this close share a picture.
MIN_OUTLINE_SEGMENTS = 10  # A filled curve with fewer is no letter drawn as outlines.
MIN_LETTER_ROWS = 4  # Rules and gradients give fewer different rows of uneven pixels than letters do.

_Texts = dict[int, Rect]


def remove_hidden_text(page: raw.FPDF_PAGE, content: PageContent, doubts: Doubts) -> None:
    """Takes from the loaded page the texts that leave no mark on it, except those that tell what a scan says."""
    hidden = list(doubts.outside)
    if doubts.layers:
        hidden += _in_hidden_layers(page, content, doubts.layers.values())
    if doubts.unpainted:
        outlines = [curve for curve in content.curves if curve.segments >= MIN_OUTLINE_SEGMENTS]
        if texts := _clear_of(doubts.unpainted, content.images + outlines):
            hidden += _over_nothing(page, content, texts)
    remove_texts(hidden)
    if doubts.white:
        tinted = [fill for fill in content.fills if not is_paper(fill.color)]
        for texts in islice(_clusters(_clear_of(doubts.white, content.images + tinted)), MAX_PICTURES):
            remove_texts(_without_effect(page, content, texts))


def _clear_of(texts: _Texts, shapes: Sequence[Rect]) -> _Texts:
    """The texts that overlap none of the shapes."""
    if len(texts) * len(shapes) > MAX_COMPARISONS:
        return {}
    others = list(shapes)
    return {text: box for text, box in texts.items() if not overlaps_any(box, others)}


def _clusters(texts: _Texts) -> Iterator[_Texts]:
    cluster: _Texts = {}
    reach: list[Rect] = []
    for text, box in texts.items():
        if cluster and not overlaps_any(box, reach):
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
    switch(all_texts, False)
    for cluster in islice(_clusters(texts), MAX_PICTURES):
        picture = Picture(page, content, cluster.values(), OPAQUE_WHITE)
        for text, box in cluster.items():
            if picture.uneven_rows(box) < MIN_LETTER_ROWS:
                hidden.append(text)
    switch(all_texts, True)
    return hidden


def _without_effect(page: raw.FPDF_PAGE, content: PageContent, texts: _Texts) -> list[int]:
    """The texts that change no pixel. PDFium reports gradients as white, be they a text's paint or what is under it."""
    drawn = Picture(page, content, texts.values(), OPAQUE_WHITE)
    if drawn.is_all(0xFF):
        return list(texts)
    switch(texts, False)
    bare = Picture(page, content, texts.values(), OPAQUE_WHITE)
    switch(texts, True)
    return [text for text, box in texts.items() if drawn.crop(box) == bare.crop(box)]


def _in_hidden_layers(page: raw.FPDF_PAGE, content: PageContent, layers: Iterable[_Texts]) -> list[int]:
    """PDFium does not tell whether a layer is on, but it draws only those that are."""
    hidden: list[int] = []
    everything = list_objects(page)
    switch(everything, False)
    for texts in islice(layers, MAX_PICTURES):
        sample = dict(islice(texts.items(), 1))
        if not _has_ink(page, content, sample) and not _has_ink(page, content, texts):
            hidden += texts
    switch(everything, True)
    return hidden


def _has_ink(page: raw.FPDF_PAGE, content: PageContent, texts: _Texts) -> bool:
    switch(texts, True)
    picture = Picture(page, content, texts.values(), TRANSPARENT)
    switch(texts, False)
    return not picture.is_all(0)
