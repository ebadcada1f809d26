"""Reads the glyphs whose font gives no character, or one that they do not look like: by name, table or shape."""

import ctypes
from functools import partial
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from pagebeam.content.characters import is_named
from pagebeam.content.fonts import plain_name
from pagebeam.content.glyph_classifier import classify
from pagebeam.content.glyph_image import Extent, GlyphImage
from pagebeam.content.glyph_reading import SPACE, SUREST, FontGlyph, Reading, bears_out, read_shapes
from pagebeam.content.glyphs import Glyph, Pen, substituted
from pagebeam.content.symbol_fonts import SYMBOL, SYMBOL_AREA, TICKED_BOX, WINGDINGS, is_dingbats, symbol_table
from pagebeam.pdf.catalog.font_tables import PageFonts
from pagebeam.pdf.pdfium.glyph_images import GlyphPainter, likest
from pagebeam.pdf.pdfium.raw_codes import MIRRORED, doubled, in_line_order

SAME_EXTENT = 0.03  # In ems, summed over the four sides.
WORD_GAP = 0.18  # In ems.
MAX_CANDIDATES = 300  # Of the codes that share a character.
MAX_GLYPHS = 1000  # Of one font on a page. No alphabet that is known here has as many.
MAX_TWINS = 200  # Each takes a rendering.
UNREAD = Reading("\ufffd", 0.0)


class Use(NamedTuple):
    """Tells a font's glyphs apart. An unmapped one has its code. Another has its character, which several may share."""

    code: int
    extent: tuple[float, ...] | None  # Empty if its character is not in doubt.


class DoubtfulFont(NamedTuple):
    handle: int
    name: str  # With its subset's tag.
    matrix: tuple[float, ...]  # Sets its glyphs upright, an em high.
    is_drawn: bool  # Whether its shapes are its own, and are seen.
    is_suspect: bool  # Whether its map is to be checked too.
    glyphs: list[Glyph]  # All that the page draws in it.
    uses: list[Use]  # One for each of those.


def mend(glyphs: list[Glyph], fonts: list[DoubtfulFont], tables: PageFonts, page: pypdfium2.PdfPage) -> list[Glyph]:
    """A page's glyphs, with the characters that those of these fonts show."""
    added: dict[Glyph, list[Glyph]] = {}
    reversed_ones: set[Glyph] = set()
    for font in fonts:
        with _painter(font, page) as painter:
            reversed_ones.update(_restore_codes(font, tables, painter))
            _tell_twins_apart(font, tables, painter, page)
            readings = _read(font, tables, painter)
        if readings:
            added |= _apply(font, readings)
    if added:
        glyphs = substituted(glyphs, added)
    return in_line_order(glyphs, reversed_ones) if reversed_ones else glyphs


def looks_right(tables: PageFonts, page: pypdfium2.PdfPage, font: DoubtfulFont) -> bool:
    """Whether the glyphs of these uses all look like their characters, as far as they can be found."""
    with _painter(font, page) as painter:
        for code, extent in dict.fromkeys(font.uses):
            for key in _keys(Use(code, extent), font, tables, painter):
                image = _image(key, font, tables, painter)
                if image is None or image.is_blank or not bears_out(classify(image), chr(code)):
                    return False
    return True


def _painter(font: DoubtfulFont, page: pypdfium2.PdfPage) -> GlyphPainter:
    return GlyphPainter(page.pdf.raw, ctypes.cast(font.handle, raw.FPDF_FONT), font.matrix)


def _restore_codes(font: DoubtfulFont, tables: PageFonts, painter: GlyphPainter) -> list[Glyph]:
    """In a font with no map at all, marks as unmapped the glyphs that PDFium has reversed, and returns them."""
    places = [place for place, (_, extent) in enumerate(font.uses) if extent is not None]
    if 2 * len(places) > len(font.uses) or not (places and tables.is_composite(font.name)) or tables.has_map(font.name):
        return []
    for place in places:
        glyph, (code, extent) = font.glyphs[place], font.uses[place]
        if code in MIRRORED:
            code = min(MIRRORED[code], code, key=lambda key: _misfit(extent or (), font, painter.extent(key)))
        glyph.code, glyph.pen, font.uses[place] = code, glyph.pen.doubting(0), Use(code, None)
    return [font.glyphs[place] for place in places]


def _tell_twins_apart(font: DoubtfulFont, tables: PageFonts, painter: GlyphPainter, page: pypdfium2.PdfPage) -> None:
    """Two glyphs, such as fi and fl, may share a wrong character and an extent. The page tells them apart."""
    for code, extent in dict.fromkeys(font.uses):
        if not extent or len(keys := _keys(Use(code, extent), font, tables, painter)) < 2:
            continue
        images = {key: _image(key, font, tables, painter) for key in keys if isinstance(key, int)}
        codes = {image: key for key, image in images.items() if image and image.width}
        if len(codes) > 1:
            for place in [place for place, use in enumerate(font.uses) if use == (code, extent)][:MAX_TWINS]:
                best = likest(page, font.glyphs[place], extent[0] * font.matrix[0], list(codes))
                font.uses[place] = Use(list(codes.values())[best], None)


def _apply(font: DoubtfulFont, readings: dict[Use, Reading]) -> dict[Glyph, list[Glyph]]:
    """Gives the glyphs their characters. Returns those that stand for several, each with all that spell them."""
    draws_spaces = SPACE in readings.values()  # Or else such a gap may be a space.
    twice = doubled(font.glyphs) if draws_spaces and readings.get(Use(32, None), UNREAD).text.isalnum() else []
    added = {}
    pens: dict[tuple[Pen, float], Pen] = {}
    for glyph, use in zip(font.glyphs, font.uses, strict=True):
        if reading := readings.get(use):
            key = glyph.pen, reading.confidence
            glyph.pen = pen = pens.get(key) or pens.setdefault(key, glyph.pen.doubting(reading.confidence))
            glyph.code = ord(reading.text[0])
            if rest := reading.text[1:]:
                added[glyph] = [glyph, *(Glyph(ord(part), glyph.x, glyph.y, glyph.advance, pen) for part in rest)]
    for glyph in twice:
        x, y = glyph.x + glyph.advance * glyph.pen.dx, glyph.y + glyph.advance * glyph.pen.dy
        added.setdefault(glyph, [glyph, Glyph(glyph.code, x, y, glyph.advance, glyph.pen)])
    return added


def _read(font: DoubtfulFont, tables: PageFonts, painter: GlyphPainter) -> dict[Use, Reading]:
    glyphs = {(use := Use(*plain)): _described(use, font) for plain in dict.fromkeys(font.uses)}
    is_composite = tables.is_composite(font.name)
    keys: dict[FontGlyph, int | str] = {}
    for use, glyph in glyphs.items():
        key: int | str | None = use.code if use.extent is None else None
        if use.extent:
            key = next(iter(_keys(use, font, tables, painter)), None)
            if is_dingbats(font.name) and not (is_composite and key == use.code & 0xFF):
                continue  # Its map gives its place in the font's table, and does not just repeat its number.
        if key is not None and not (is_composite and key == 0):  # That stands for a glyph that the font lacks.
            keys[glyph], glyph.code = key, key if isinstance(key, int) else None
    unnamed = _read_names([glyph for glyph in keys if not glyph.claim], font, tables)
    if font.is_drawn and (unnamed or font.is_suspect) and len(keys) <= MAX_GLYPHS:
        images = {glyph: _image(keys[glyph], font, tables, painter) for glyph in (keys if font.is_suspect else unnamed)}
        if _look_at({glyph: image for glyph, image in images.items() if image}):
            read_shapes(list(glyphs.values()), partial(_words, font, glyphs))
    readings = {use: _boxed(glyph.reading) for use, glyph in glyphs.items() if glyph.reading}
    unmapped = [use for use in glyphs if use.extent is None]
    if 2 * sum(use in readings for use in unmapped) > len(unmapped):  # Then the codes of the rest mean nothing.
        readings = dict.fromkeys([use for use in unmapped if not _is_own_code(use, readings)], UNREAD) | readings
    return readings


def _words(font: DoubtfulFont, glyphs: dict[Use, FontGlyph]) -> list[list[FontGlyph]]:
    """Roughly: the runs of glyphs that touch."""
    words: list[list[FontGlyph]] = []
    x = y = reach = 0.0
    for glyph, known in zip(font.glyphs, map(glyphs.__getitem__, font.uses), strict=True):
        pen = glyph.pen
        if abs(glyph.x - x) + abs(glyph.y - y) >= reach:
            words.append([])
        if known.is_blank or known.claim == " ":
            reach = 0
            continue
        words[-1].append(known)
        x, y, reach = glyph.x + glyph.advance * pen.dx, glyph.y + glyph.advance * pen.dy, WORD_GAP * pen.style.size
    return [word for word in words if word]


def _described(use: Use, font: DoubtfulFont) -> FontGlyph:
    if use.extent is None:
        return FontGlyph(use.code)
    if not use.extent or is_named(use.code, plain_name(font.name)):
        return FontGlyph(None, chr(use.code))
    code = use.code - SYMBOL_AREA
    if is_dingbats(font.name) or not 0x20 < code < 0x100:
        return FontGlyph(None)
    return FontGlyph(None, hints=chr(code) + SYMBOL.get(code, "") + WINGDINGS.get(code, ""))


def _keys(use: Use, font: DoubtfulFont, tables: PageFonts, painter: GlyphPainter) -> list[int | str]:
    """PDFium does not tell the code of a mapped glyph. Of those that it may have, these are the ones of its extent."""

    def find() -> list[int | str]:
        mapped = tables.codes_of(font.name, use.code)[:MAX_CANDIDATES]
        guesses: list[int | str] = [use.code, chr(use.code)] if use.code < 0x100 else [chr(use.code)]
        for keys in (mapped, guesses):
            misfits = {key: round(_misfit(use.extent or (), font, painter.extent(key)), 3) for key in keys}
            if (least := min(misfits.values(), default=SAME_EXTENT)) < SAME_EXTENT:
                return [key for key, misfit in misfits.items() if misfit == least]
        # PDFium makes up an extent for a blank glyph.
        return [code for code in mapped if (extent := painter.extent(code)).top == extent.bottom]

    return tables.once(font.name, (use, font.matrix), find)


def _image(key: int | str, font: DoubtfulFont, tables: PageFonts, painter: GlyphPainter) -> GlyphImage | None:
    return tables.once(font.name, (key, font.matrix), partial(painter.image, key))


def _misfit(seen: tuple[float, ...], font: DoubtfulFont, drawn: Extent) -> float:
    return sum(abs(ours * font.matrix[0] - theirs) for ours, theirs in zip(seen, drawn, strict=False))


def _read_names(glyphs: list[FontGlyph], font: DoubtfulFont, tables: PageFonts) -> list[FontGlyph]:
    """Reads these glyphs by their names and their font's tables. Returns those whose shapes are to be looked at."""
    codes = {glyph.code for glyph in glyphs if glyph.code is not None}
    spelled = tables.once(font.name, frozenset(codes), partial(tables.spelled, font.name, codes)) if codes else {}
    symbols = {} if tables.is_composite(font.name) else symbol_table(plain_name(font.name))
    for glyph in glyphs:
        if glyph.code is not None:
            glyph.hints += symbols.get(SYMBOL_AREA + glyph.code, "")
            text = spelled.get(glyph.code) or ("" if font.is_drawn else symbols.get(SYMBOL_AREA + glyph.code, ""))
            # Type 3 fonts, which have no name, often name their glyphs by counting: A, B, C.
            if not font.name and len(text) == 1 and text.isascii() and text.isalpha() and ord(text) != glyph.code:
                glyph.hints += text
            elif text:
                glyph.claim, glyph.reading = text, Reading(text, SUREST)
    return [glyph for glyph in glyphs if not (glyph.claim and font.name)]


def _look_at(images: dict[FontGlyph, GlyphImage]) -> bool:
    """Gives each glyph the chances of its shape, and says whether any has one."""
    blank = [glyph for glyph, image in images.items() if image.is_blank]
    inked = {glyph: image for glyph, image in images.items() if not image.is_blank}
    if len(blank) <= max(1, len(inked)):  # A font may be blank throughout, under a picture of its text.
        for glyph in blank:
            glyph.is_blank = True
            glyph.reading = glyph.reading if glyph.claim else SPACE
    for glyph, image in inked.items():
        glyph.chances = classify(image)
    return bool(inked)


def _is_own_code(use: Use, readings: dict[Use, Reading]) -> bool:
    """Whether the font's codes are Unicode, as its other letters show, so that an unread glyph's will be too."""
    letters = [(other.code, text) for other, (text, _) in readings.items() if text.isalnum()]
    return use.code > 0xFF and 2 * sum(chr(code) == text for code, text in letters) > len(letters)


def _boxed(reading: Reading) -> Reading:
    return reading._replace(text=TICKED_BOX) if reading.text == "☑" else reading
