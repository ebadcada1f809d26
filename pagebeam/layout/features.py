# cython: infer_types=True
"""Measures a block, its neighbours and its page, for the classifier. It decides nothing.

Lengths are in ems of the body, or shares of the page. After any change here, run `make classifier`.
"""

from typing import TYPE_CHECKING

import cython
from cython.cimports.pagebeam.content.items import Rect, Shape, Word
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle, TextRow
from cython.cimports.pagebeam.text.boxes import grow, x_overlap, y_overlap
from cython.cimports.pagebeam.text.markers import opens_division, section_number

from pagebeam.content.page import PageContent
from pagebeam.records.page import BlockKind

_PARAGRAPH = BlockKind.PARAGRAPH
_KINDS = {BlockKind.FIGURE: 1, BlockKind.TABLE: 2, BlockKind.CAPTION: 3, BlockKind.FOOTNOTE: 4, BlockKind.CODE: 5}
_FAR = cython.declare(cython.double, 99)  # The distance to what is not there.
_NEAR = cython.declare(cython.double, 6)
_SAMPLE = cython.declare(cython.int, 80)  # About so many of a page's rows, shapes or a block's letters are looked at.


@cython.final
@cython.cclass
class Features:
    """One page's measuring stick. It holds the features of the block that it measured last."""

    if TYPE_CHECKING:
        values: list[float]
        count: int
        names: list[str] | None  # If this is set to a list, it gets the name of each feature.
        block: BlockCandidate

    def __init__(self, rows: list[TextRow], body: BodyStyle, content: PageContent) -> None:
        self.body, self.width, self.height = body, content.width, content.height
        self.rows, self.rules, self.fills = _sample(rows), _sample(content.rules), _sample(content.fills)
        self.pictures = _sample(content.images + content.curves)
        self.text_area = Rect(self.width, self.height, -self.width, 0)
        self.length, self.largest, self.entries = 1, body.size, 0
        for row in self.rows:
            if not row.turn:
                grow(self.text_area, row)
                self.length += len(row.text)
                self.largest = max(self.largest, row.size)
                self.entries, self.mirrored = self.entries + row.contents_entry, row.mirrored

    def as_list(self) -> list[float]:
        return [self.values[index] for index in range(self.count)]

    def is_by_picture(self, block: BlockCandidate) -> bool:
        """Whether an image or a curve lies within a few lines of its height."""
        for shape in self.pictures:  # noqa: SIM110 - A loop compiles to C.
            if y_overlap(shape, block) > -_NEAR * self.body.size:
                return True
        return False

    def measure(self, block: BlockCandidate, before: BlockCandidate | None, after: BlockCandidate | None) -> None:
        """In a margin, the order is from the page's edge inwards."""
        self.block, self.count, self.group = block, 0, ""
        self._add("cue words", 0)  # The classifier fills this in, since it learns the words.
        self._add_type(block)
        self._add_letters(block.text)
        self._add_form(block)
        self._add_place(block)
        self._add_company(block)
        self._add_shapes("rule ", self.rules, block)
        self._add_shapes("fill ", self.fills, block)
        self._add_shapes("picture ", self.pictures, block)
        self._add_neighbour("before ", before, block)
        self._add_neighbour("after ", after, block)

    def _add(self, name: str, value: float) -> None:
        self.values[self.count] = value
        self.count += 1
        if self.names is not None:
            self.names.append(self.group + name)

    def _add_type(self, block: BlockCandidate) -> None:
        row, last, plain = block.rows[0], block.rows[-1], self.body.style
        start: Word = row.words[min(1, len(row.words) - 1)]  # After any number.
        end: Word = last.words[-1]
        self._add("points", row.size)
        self._add("size", row.size / plain.size)
        self._add("size by largest", row.size / self.largest)
        self._add("bold", row.bold + last.bold)
        self._add("tolerance", self.body.tolerance)
        self._add("italic", start.style.italic + end.style.italic)
        self._add("mono", row.mono and not self.body.typewritten)
        self._add("small capitals", row.style.smallcaps)
        self._add("own font", (start.style.font != plain.font) + (end.style.font != plain.font))
        self._add("own colour", (start.style.color != plain.color) + (end.style.color != plain.color))
        self._add("uniform", start.style.font == end.style.font and start.style.color == end.style.color)

    @cython.locals(letters=cython.int, capitals=cython.int, digits=cython.int, commas=cython.int)
    @cython.locals(stops=cython.int, colons=cython.int, signs=cython.int, addresses=cython.int)
    def _add_letters(self, text: str) -> None:
        letters = capitals = digits = commas = stops = colons = signs = addresses = 0
        seen = text[:_SAMPLE]
        for char in seen:
            if "a" <= char <= "z":  # Far quicker than the general test.
                letters += 1
            elif char != " " and char.isalpha():
                letters += 1
                capitals += char.isupper()
            elif char != " ":
                digits += char.isdigit()
                commas += char in ",;，、"
                stops += char in ".。"
                colons += char in ":："
                signs += char in "|•·–—©"
                addresses += char in "@/_=$€£%"
        self._add("length", len(text))
        self._add("letters", letters / len(seen))
        self._add("capitals", capitals / max(letters, 1))
        self._add("digits", digits)
        self._add("commas", commas)
        self._add("stops", stops)
        self._add("colons", colons)
        self._add("separators", signs)
        self._add("symbols", addresses)
        self._add("first character", _character_class(text, 0))
        self._add("last character", _character_class(text, -1))

    @cython.locals(words=cython.int, lower=cython.int, numbers=cython.int)
    def _add_form(self, block: BlockCandidate) -> None:
        text, first, last = block.text, block.rows[0], block.rows[-1]
        words = lower = numbers = 0
        tab, opening, closing = 0.0, -1.0, -1.0
        for row in block.rows:
            tab = max(tab, row.widest_gap / row.size)
            for word in row.words:
                words += 1
                lower += len(word.text) > 3 and word.text[0].islower()
                numbers += _is_number(word)
            opening, closing = max(opening, _number_gap(row, 0, 1)), max(closing, _number_gap(row, -1, -2))
        number = section_number(text)
        self._add("rows", len(block.rows))
        self._add("words", words)
        self._add("lower-case words", lower / words)
        self._add("numbers", numbers)
        self._add("gap after opening number", opening)
        self._add("gap before closing number", closing)
        self._add("tab", tab)
        self._add("section depth", number.count(".") + 1 if number else 0)
        self._add("division", opens_division(text))
        self._add("contents entry", last.contents_entry)
        self._add("opening script", first.words[0].script)
        self._add("closing script", last.words[-1].script)

    def _add_place(self, block: BlockCandidate) -> None:
        em, area = self.body.size, self.text_area
        left = (block.x0 + (self.width if self.mirrored else 0)) / self.width
        width = (block.x1 - block.x0) / self.width
        self._add("top", block.top / self.height)
        self._add("depth", min(block.bottom, self.height - block.top) / self.height)
        self._add("height", (block.bottom - block.top) / block.rows[0].size)
        self._add("left", left)
        self._add("width", width)
        self._add("off centre", abs(left + width / 2 - 0.5))
        self._add("indent", (block.x0 - area.x0) / em)
        self._add("room", (area.x1 - block.x1) / em)
        self._add("page's contents entries", self.entries)
        self._add("page length", self.length)

    @cython.locals(alike=cython.int, alike_length=cython.int, larger=cython.int, aligned=cython.int, over=cython.int)
    def _add_company(self, block: BlockCandidate) -> None:
        """How it compares with the page's other rows, in whatever order they are read."""
        own = block.rows[0]
        alike = alike_length = larger = aligned = over = 0
        above = below = _FAR * self.body.size
        for row in self.rows:
            larger += row.size > self.body.tolerance * own.size
            over += len(row.text) if row.bottom < block.top else 0
            if min(row.bottom, block.bottom) - max(row.top, block.top) > 0.3 * row.size:
                continue
            aligned += abs(row.x0 - block.x0) < 1
            if row.style is own.style:
                alike += 1
                alike_length += len(row.text)
            if row.x0 < block.x1 and block.x0 < row.x1:
                if row.top < block.top:
                    above = min(above, block.top - row.bottom)
                else:
                    below = min(below, row.top - block.bottom)
        self._add("rows alike", alike)
        self._add("share alike", alike_length / self.length)
        self._add("length of rows alike", alike_length / max(alike, 1))
        self._add("larger rows", larger)
        self._add("share aligned", aligned / len(self.rows))
        self._add("share above", over / self.length)
        self._add("space above", above / self.body.size - self.body.leading)
        self._add("space below", below / self.body.size - self.body.leading)
        self._add("more space above", (above - below) / self.body.size)

    def _add_shapes(self, group: str, shapes: list[Shape], block: BlockCandidate) -> None:
        """The nearest shape above it and below it, and the height of any that it lies on."""
        em, middle = self.body.size, (block.top + block.bottom) / 2
        x0, x1 = (-block.x1, -block.x0) if self.mirrored else (block.x0, block.x1)
        above = below = around = _FAR * em
        reach = 0.0
        for shape in shapes:
            if shape.x0 < x1 and x0 < shape.x1 and shape.x1 - shape.x0 > em:
                if shape.bottom < middle:
                    above = min(above, block.top - shape.bottom)
                elif shape.top < middle:
                    around = min(around, shape.bottom - shape.top)
                elif shape.top - block.bottom < below:
                    below, reach = shape.top - block.bottom, (shape.x1 - shape.x0) / max(x1 - x0, em)
        self.group = group
        self._add("above", above / em)
        self._add("around", around / em)
        self._add("below", below / em)
        self._add("width below", reach)

    def _add_neighbour(self, group: str, other: BlockCandidate | None, block: BlockCandidate) -> None:
        """One that is not there stands in as the block itself, far away."""
        self.group = group
        self._add("kind", -1 if other is None else 0 if other.kind is _PARAGRAPH else _KINDS.get(other.kind, 0))
        self._add("gap", _FAR if other is None else -y_overlap(other, block) / self.body.size)
        other = block if other is None else other
        own = block.rows[0]
        row = other.rows[-1 if other.top < block.top else 0] if other.rows else own
        text = other.text or " "
        self._add("indent", (other.x0 - block.x0) / self.body.size)
        self._add("off centre", abs(other.x0 + other.x1 - block.x0 - block.x1) / self.body.size)
        self._add("width", (other.x1 - other.x0) / self.width)
        self._add("length", len(other.text))
        self._add("size", row.size / own.size)
        self._add("bold", row.bold - own.bold)
        self._add("style", 2 * (row.style is own.style) + (row.style is self.body.style))
        self._add("first character", _character_class(text, 0))
        self._add("last character", _character_class(text, -1))


@cython.cfunc
def _sample(items: list[TextRow] | list[Shape]) -> list:  # type: ignore[type-arg]
    return items if len(items) < 2 * _SAMPLE else items[:: len(items) // _SAMPLE]


@cython.cfunc
def _character_class(text: str, at: cython.int) -> cython.int:
    char = text[at]
    if char.isalnum():
        return 0 if char.isupper() else 2 if char.islower() else 3 if char.isdigit() else 1
    return 5 if char in "?!？！" else 6 if char in ":：" else 7 if char in ".。।" else 8 if char in ",;，、-" else 4


@cython.cfunc
def _is_number(word: Word) -> cython.bint:
    """Whether it could number a page, as 7, vii, 7/9 or -7- could."""
    digits: cython.int = 0
    roman: cython.int = 0
    for char in word.text:
        if char.isdigit():
            digits += 1
        elif char in "ivx":
            roman += 1
        elif char not in "-–—/":
            return False
    return 0 < digits + roman < 6 and not word.script


@cython.cfunc
def _number_gap(row: TextRow, end: cython.int, inner: cython.int) -> cython.double:
    """The space between a number at one end of the row and the next word, or -1 if there is no number."""
    if not _is_number(row.words[end]):
        return -1
    return -x_overlap(row.words[end], row.words[inner]) / row.size if len(row.words) > 1 else _FAR
