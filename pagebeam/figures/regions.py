"""The figures of one page. Layout finds each picture and drawing, and a caption says which belong together."""

import re
from typing import NamedTuple

from pagebeam.layout.turning import turned_box, upright
from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind, Box

# In ems of the caption.
CAPTION_GAP = 6.0  # The most space between a caption and its figure,
PANEL_GAP = 3.0  # and between two parts of that.
FURTHEST = 15.0  # Of a picture, if all between is plain rules and fills, which make no block.
LEAST_HEIGHT = 2.5
LEAST_ROOM = 4.0  # More than is left over a heading or a caption.
BODY_WIDTH = 15.0  # A line of prose is wider, and a label is not.

SMALL_PRINT = 0.93  # Of the caption's size.
MARGIN = 0.08  # Of the page, at the least.
LABEL, SENTENCE = 8, 60  # Characters.
_NOT_OF_A_FIGURE = re.compile(
    r"(?i)(?:supplementary )?(?:ta[bu]|cuadro|quadro|bảng|listing|algorithm|табл|πίν|表|표|ا?ل?جدول|טבלה)"
)
_PANEL_LABEL = re.compile(r"\(?[a-z]\)")
_FIGURE, _CAPTION = BlockKind.FIGURE, BlockKind.CAPTION
_OUTSIDE = (_CAPTION, BlockKind.HEADER, BlockKind.FOOTER, BlockKind.FOOTNOTE)


class Region(NamedTuple):
    """`place` is the index of its first block on the page."""

    place: int
    bbox: Box
    caption: str | None
    labels: list[str]


def regions_of(page: Page) -> list[Region]:
    """In reading order."""
    page, turn = upright(page), page.text_rotation // 90
    blocks = {place: block for place, block in enumerate(page.blocks) if block.kind is not BlockKind.WATERMARK}
    captions = {
        at: each for at, each in blocks.items() if each.kind is _CAPTION and not _NOT_OF_A_FIGURE.match(each.text)
    }
    regions, taken = [], set[int]()
    for own_place, caption in captions.items():
        sides = [_parts(caption, blocks, taken, page, side) for side in (1, -1)]
        drawn = [parts for parts in sides if any(blocks[place].kind is _FIGURE for place in parts)]
        parts, em = drawn[0] if drawn else sides[0], _em(caption, page)
        boxes = [blocks[place].bbox for place in parts]
        if not drawn:  # A diagram of rules, fills and words, or a plot taken for a table, whose extent is not known.
            boxes += _room_above(caption, [blocks[place] for place in blocks if place not in parts], page, em)
        if boxes and _height(bbox := _union(boxes)) > LEAST_HEIGHT * em:
            taken.update(parts)
            if bbox[1] - caption.bbox[3] > CAPTION_GAP * em:
                bbox = bbox[0], caption.bbox[3] + em / 2, bbox[2], bbox[3]
            labels = _labels([blocks[place] for place in sorted(parts)])
            regions.append(Region(min(parts, default=own_place), bbox, caption.text, labels))
    for place, block in blocks.items():
        if block.kind is _FIGURE and place not in taken:
            regions.append(Region(place, block.bbox, None, _labels([block])))
    return [each._replace(bbox=turned_box(each.bbox, turn, page.width, page.height)) for each in sorted(regions)]


def _parts(caption: Block, blocks: dict[int, Block], taken: set[int], page: Page, side: int) -> list[int]:
    """The blocks over (side 1) or under (side -1) the caption, up to the nearest that is no part of a figure."""
    em = _em(caption, page)

    def near(box: Box) -> float:
        return box[1] - caption.bbox[3] if side > 0 else caption.bbox[1] - box[3]

    def is_barrier(place: int) -> bool:
        return place in taken or _is_body(blocks[place], page, em)

    left, right = _column(caption, list(blocks.values()), page, em)
    beyond = [
        place
        for place, block in blocks.items()
        if block is not caption and near(block.bbox) + _height(block.bbox) / 2 > 0
        if near(block.bbox) > -em or not _is_body(block, page, em)  # Else it is prose that flows round the figure.
        if left < (block.bbox[0] + block.bbox[2]) / 2 < right or _overlap(block.bbox, caption.bbox) > em
    ]
    parts: list[int] = []
    reach = CAPTION_GAP * em
    for place in sorted(beyond, key=lambda place: near(blocks[place].bbox)):
        box = blocks[place].bbox
        if near(box) > (FURTHEST * em if not parts and side > 0 and blocks[place].kind is _FIGURE else reach):
            break
        if is_barrier(place):
            if _overlap(box, _union([caption.bbox, *(blocks[part].bbox for part in parts)])) > em:
                break
        else:
            reach = max(reach if parts else 0.0, near(box) + _height(box) + PANEL_GAP * em)
            parts.append(place)
    return _without_strays(parts, blocks, page, em)


def _room_above(caption: Block, others: list[Block], page: Page, em: float) -> list[Box]:
    """The caption's column up to the next block that is no label, if that leaves room for a drawing."""
    left, right = _column(caption, others, page, em)
    text = _union([block.bbox for block in others])
    left = max(left, min(text[0], MARGIN * page.width))
    right = min(right, max(text[2], (1 - MARGIN) * page.width))
    bottom, top = caption.bbox[3], (1 - MARGIN) * page.height
    for block in others:
        is_label = len(block.text) < LABEL and block.kind in (BlockKind.PARAGRAPH, BlockKind.FORMULA)
        if block.bbox[3] > bottom and _overlap(block.bbox, (left, bottom, right, top)) > em and not is_label:
            top = min(top, block.bbox[1])
    return [(left, bottom + em / 4, right, top - em / 4)] if top - bottom > LEAST_ROOM * em else []


def _column(caption: Block, blocks: list[Block], page: Page, em: float) -> tuple[float, float]:
    """The caption's share of the page's width: up to the prose or the caption beside it or its figure."""
    left, right = 0.0, page.width
    x0, y0, x1, y1 = caption.bbox
    for block in blocks:
        box = block.bbox
        if box[1] < y1 + CAPTION_GAP * em and box[3] > y0 - PANEL_GAP * em and _is_body(block, page, em):
            if box[2] <= x0:
                left = max(left, (box[2] + x0) / 2 if block.kind is _CAPTION else box[2])
            elif box[0] >= x1:
                right = min(right, (box[0] + x1) / 2 if block.kind is _CAPTION else box[0])
    if x1 < page.width / 2 + em:
        right = min(right, max(x1, page.width / 2)) if x1 - x0 > BODY_WIDTH * em else right
    elif x0 > page.width / 2 - em:
        left = max(left, min(x0, page.width / 2)) if x1 - x0 > BODY_WIDTH * em else left
    return left, right


def _without_strays(parts: list[int], blocks: dict[int, Block], page: Page, em: float) -> list[int]:
    """Text beyond the furthest picture is the figure's only if it is near and small. Else it is a heading or prose."""
    pictures = [at for at, place in enumerate(parts) if blocks[place].kind is _FIGURE]
    if not pictures:
        return parts
    drawn = _union([blocks[parts[at]].bbox for at in pictures])

    def belongs(block: Block) -> bool:
        apart = max(block.bbox[1] - drawn[3], drawn[1] - block.bbox[3])
        is_label = block.kind is not BlockKind.HEADING and apart < em and not block.text.endswith((".", ":"))
        is_small = _em(block, page) < SMALL_PRINT * em and apart < PANEL_GAP * em
        return apart < 0 or (block.kind not in (BlockKind.TABLE, BlockKind.CODE) and (is_label or is_small))

    return [place for at, place in enumerate(parts) if at <= pictures[-1] or belongs(blocks[place])]


def _is_body(block: Block, page: Page, em: float) -> bool:
    if block.kind in _OUTSIDE:
        return True
    if (
        block.kind in (_FIGURE, BlockKind.TABLE, BlockKind.CODE)
        or _PANEL_LABEL.match(block.text)
        or _em(block, page) < SMALL_PRINT * em
    ):
        return False
    if block.latex or (block.kind is BlockKind.HEADING and block.text[:1].isdigit()):
        return True
    return len(block.text) > SENTENCE and block.bbox[2] - block.bbox[0] > BODY_WIDTH * em


def _em(block: Block, page: Page) -> float:
    spans = [page.spans[index] for index in block.spans if index < len(page.spans)]
    return max(spans, key=lambda span: len(span.text)).size if spans else 10.0


def _labels(blocks: list[Block]) -> list[str]:
    return [label for block in blocks for line in block.text.splitlines() if (label := line.strip())]


def _union(boxes: list[Box]) -> Box:
    x0s, y0s, x1s, y1s = zip(*boxes, strict=True)
    return min(x0s), min(y0s), max(x1s), max(y1s)


def _height(box: Box) -> float:
    return box[3] - box[1]


def _overlap(first: Box, second: Box) -> float:
    return min(first[2], second[2]) - max(first[0], second[0])
