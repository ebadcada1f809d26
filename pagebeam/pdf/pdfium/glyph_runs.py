# cython: infer_types=True
"""Joins glyphs that a page shows one by one into runs, before PDFium parses it.

Browsers, and many programs built on them, print `7.41 0 Td <0046> Tj` for each glyph. PDFium makes an object of each,
which takes it three times as long as reading the same glyphs, in the same places, from one `[<0046> -12 <004F>] TJ`.
It also drops each object that is only a space.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

import cython
from cython.cimports.libc.math import lround
from cython.cimports.libc.string import memcpy
from cython.cimports.pagebeam.pdf.file.node import Node
from cython.cimports.pagebeam.pdf.file.syntax import Parser

from pagebeam.pdf.file.objects import Objects

MOVE = cython.declare(bytes, b" 0 Td <")
SHOW = cython.declare(bytes, b"> Tj")
FONT_CHANGES = cython.declare(set[bytes], {b"Tf", b"Q", b"gs"})
# An image's data is not syntax, and the other operators change how far a glyph moves the pen.
UNJOINABLE = cython.declare(set[bytes], {b"BI", b"Tc", b"Tz", b'"'})
# Content with fewer such glyphs is not worth a pass.
MIN_GLYPHS = 50
MAX_BYTES_PER_GLYPH = 200
MAX_CONTENT_BYTES = 512 << 10  # Some 18,000 glyphs. A range's pages are held together.
MAX_OBJECTS = 100_000  # PDFium is opened anew for each range that has such pages, and then reads the whole index.

PLAIN_COMPOSITE = "Font", "Type0", "Identity-H", 1  # Its type, subtype, encoding and number of descendants.
LAST_CODE = 0xFFFF
REMEMBERED_FONTS = 32
# In thousandths of an em. A glyph that is moved further starts a new run, so that PDFium judges that gap as before.
MAX_BACKWARDS = cython.declare(cython.int, 150)
MAX_FORWARDS = cython.declare(cython.int, 500)
MAX_MOVE = cython.declare(cython.double, 1e5)  # Beyond it, PDFium's own sums are coarse.
MAX_RUN_BYTES = cython.declare(cython.int, 1000)  # With one more adjustment, they fit in `shown`.
_ADJUSTMENTS = cython.declare(
    list[bytes], [b">%d<" % -gap if gap else b"" for gap in range(-MAX_BACKWARDS, MAX_FORWARDS + 1)]
)


class GlyphJoiner:
    """For the pages of one document."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._widths: dict[int, list[int]] = {}  # By the font's number.

    def joined(self, page: Node, content: bytes) -> bytes | None:
        """The page's content with its glyphs in runs, if that is worth having."""
        if len(content) > MAX_CONTENT_BYTES or len(self._objects.index) > MAX_OBJECTS or self._objects.key:
            return None
        if content.count(MOVE) < max(MIN_GLYPHS, len(content) // MAX_BYTES_PER_GLYPH):
            return None
        fonts = page.holder("Resources").node("Resources").node("Font")
        joined = join_glyphs(content, cache(lambda name: self._widths_of(fonts.node(name))))
        return joined if len(joined) < len(content) else None

    def _widths_of(self, font: Node) -> list[int]:
        if not font.number or font.number not in self._widths:
            if len(self._widths) > REMEMBERED_FONTS:
                self._widths.clear()
            self._widths[font.number] = _read_widths(font)
        return self._widths[font.number]


@cython.cfunc
def _read_widths(font: Node) -> list[int]:
    """By code, as PDFium takes them. The last is that of all later codes. Empty unless codes are glyphs' numbers."""
    descendants = font.nodes("DescendantFonts")
    if (font.name("Type"), font.name("Subtype"), font.name("Encoding"), len(descendants)) != PLAIN_COMPOSITE:
        return []
    descendant: Node = descendants[0]
    items = iter([font.resolve(item) for item in descendant.array("W")])
    ranges: list[tuple[object, object, object]] = []
    for first in items:
        if type(second := next(items, None)) is list and type(first) is int:
            ranges += [(code, code, width) for code, width in enumerate(second, first)]
        else:
            ranges.append((first, second, next(items, None)))
    widths = [descendant.integer("DW", 1000)]
    for first, last, width in reversed(ranges):  # Where they overlap, the earlier one counts.
        if not (type(first) is int and type(last) is int and 0 <= first <= last <= LAST_CODE):
            return []
        if not ((type(width) is int or type(width) is float) and 0 <= width <= LAST_CODE):
            return []
        widths += widths[-1:] * (last + 2 - len(widths))
        widths[first : last + 1] = [int(cython.cast(cython.float, width))] * (last + 1 - first)
    return widths


def join_glyphs(content: bytes, widths_of: Callable[[str], list[int]]) -> bytes:
    """Content that shows the same, to a thousandth of an em. `widths_of` takes a font's name in the resources."""
    parser: Parser = Parser(content, 0, len(content))
    writer: _RunWriter = _RunWriter(parser)
    chars = parser.chars  # The NUL that follows any bytes ends each look ahead.
    with suppress(EOFError):
        while parser.at < parser.end:
            start: cython.Py_ssize_t = parser.at
            byte: cython.uchar = chars[start]
            if byte == ord("%"):
                parser._peek()
            elif byte in b"(/":
                if type(name := parser._value(0)) is str and parser._peek() in b"123456789":
                    size = writer.number()
                    if parser.take(b"Tf"):
                        writer.widths, writer.size = widths_of(name), size
            elif byte <= ord(" ") or byte in b")<>[]":
                parser.at += 1
            elif not (byte in b"0123456789" and writer.widths and writer.add_run()):
                end: cython.Py_ssize_t = start + 1
                while chars[end] > ord(" ") and chars[end] not in b"/<>[]()%":
                    end += 1
                parser.at = end
                if byte in b'TQgB"':
                    if (operator := content[start:end]) in UNJOINABLE:
                        return content
                    if operator in FONT_CHANGES:
                        writer.widths = []
    return b"".join([writer.joined, content[writer.copied :]])


@cython.final
@cython.cclass
class _RunWriter:
    """Writes each run to `joined`, after the content that comes before it."""

    parser: Parser
    joined: bytearray
    copied: cython.Py_ssize_t  # `joined` stands for so much of the content.
    widths: list[int]  # Empty while the font is not known.
    size: float

    def __init__(self, parser: Parser) -> None:
        self.parser, self.joined, self.widths = parser, bytearray(), []

    @cython.cfunc
    def add_run(self) -> cython.bint:
        """Passes over the run that comes next, if one does."""
        parser: Parser = self.parser
        shown = cython.declare(cython.char[1024])  # type: ignore[misc, valid-type]
        length: cython.Py_ssize_t = 0
        start: cython.Py_ssize_t = parser.at
        end: cython.Py_ssize_t = start
        first: float = 0  # Where the first string and the latest lie, from the start of the line before the run.
        latest: float = 0
        pen: cython.long = 0  # In thousandths of an em from the first.
        while (place := latest + self.number()) < MAX_MOVE and parser.at > end and self.take(MOVE):
            first = first if length else place
            gap: cython.long = lround((place - first) * 1000 / self.size) - pen
            digits: cython.Py_ssize_t = parser.at
            width: cython.long = self.string_width()
            count: cython.Py_ssize_t = parser.at - digits
            if not (width >= 0 and self.take(SHOW) and parser.chars[parser.at] in b" \r\n"):
                break
            if not -MAX_BACKWARDS <= gap <= MAX_FORWARDS or length + count > MAX_RUN_BYTES:
                break
            adjustment: bytes = _ADJUSTMENTS[gap + MAX_BACKWARDS]
            memcpy(shown + length, cython.cast(cython.p_char, adjustment), len(adjustment))
            memcpy(shown + length + len(adjustment), cython.address(parser.chars[digits]), count)
            length += len(adjustment) + count
            parser.at += 1
            latest, pen, end = place, pen + gap + width, parser.at
        parser.at = end
        if length:
            # What follows is placed from the last string. So the line's start moves there, and the run steps back.
            back: cython.long = lround((latest - first) * 1000 / self.size)
            move: cython.long = lround(latest * 10_000)
            self.joined += parser.data[self.copied : start]
            self.joined += b"%d.%04d 0 Td[%d<%s>]TJ " % (move // 10_000, move % 10_000, back, shown[:length])
            self.copied = end
        return length > 0

    @cython.cfunc
    def take(self, text: bytes) -> cython.bint:
        """Passes over exactly these bytes, if they come next."""
        at: cython.Py_ssize_t = self.parser.at
        letter: cython.uchar
        for letter in text:
            if self.parser.chars[at] != letter:
                return False
            at += 1
        self.parser.at = at
        return True

    @cython.cfunc
    def number(self) -> cython.double:
        """One without a sign. Unlike the parser's, it makes no Python object."""
        chars, at = self.parser.chars, self.parser.at
        digits: float = 0
        scale: float = 0  # Until the point.
        while chars[at] in b"0123456789" or (chars[at] == ord(".") and scale == 0):
            if chars[at] == ord("."):
                scale = 1
            else:
                digits, scale = 10 * digits + chars[at] - ord("0"), 10 * scale
            at += 1
        self.parser.at = at
        return digits / max(scale, 1)

    @cython.cfunc
    def string_width(self) -> cython.long:
        """Passes over hexadecimal digits, and gives their glyphs' width. Negative unless they make whole codes."""
        count: cython.Py_ssize_t = 0
        width: cython.long = 0
        code: cython.Py_ssize_t = 0
        while self.parser.chars[self.parser.at] in b"0123456789ABCDEFabcdef":
            digit: cython.int = self.parser.chars[self.parser.at]
            code = code << 4 | (digit & 0xF) + 9 * (digit > ord("9"))
            self.parser.at += 1
            count += 1
            if count % 4 == 0:
                width += cython.cast(cython.long, self.widths[min(code, len(self.widths) - 1)])
                code = 0
        return width if count and count % 4 == 0 else -1
