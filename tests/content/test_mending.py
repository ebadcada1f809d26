"""Glyphs that a font's map misses or mistakes are read by their names, the font's tables, or their shapes."""

import io
import subprocess
import sys
from pathlib import Path

import pytest
import reportlab
from fontTools.ttLib import TTFont
from pikepdf import Dictionary, Name
from PIL import Image, ImageDraw, ImageFont

from pagebeam.content.glyph_names import spell_name
from tests.content.conftest import CMAP

VERA = Path(reportlab.__file__).with_name("fonts") / "Vera.ttf"
DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")
LINE = "In 1905 Oslo sold 10 ﬁne little boats, all of oak (Illyria was ≥ 25%)."
needs_dejavu = pytest.mark.skipif(not DEJAVU.exists(), reason="DejaVu is not installed")


def embed(sheet, text, meaning=None, *, path=VERA, tables=False, first=1, style=""):
    """Draws the text in a font whose codes count from `first`, and whose map gives the `meaning` of each character."""
    font, pdf = TTFont(path), sheet.pdf
    names = font.getBestCmap()
    codes = {character: code for code, character in enumerate(dict.fromkeys(text), first)}
    glyphs = bytes(2 * first) + b"".join(font.getGlyphID(names[ord(character)]).to_bytes(2) for character in codes)
    widths = [font["hmtx"][names[ord(character)]][0] * 1000 // font["head"].unitsPerEm for character in codes]
    for tag in () if tables else ("cmap", "post"):
        del font[tag]
    font.save(program := io.BytesIO())
    name = Name(f"/ABCDEF+Sample{style}")
    descriptor = Dictionary(FontName=name, Flags=4, FontFile2=pdf.make_stream(program.getvalue()))
    inner = Dictionary(Type=Name.Font, Subtype=Name.CIDFontType2, BaseFont=name, FontDescriptor=descriptor)
    inner.W, inner.CIDToGIDMap = [first, widths], pdf.make_stream(glyphs)
    outer = Dictionary(Type=Name.Font, Subtype=Name.Type0, BaseFont=name, Encoding=Name("/Identity-H"))
    outer.DescendantFonts = [inner]
    if meaning:
        pairs = [f"<{code:04x}> <{meaning(character).encode('utf-16-be').hex()}>" for character, code in codes.items()]
        cmap = CMAP.replace("<00> <FF>", "<0000> <FFFF>").format(len(pairs), " ".join(pairs))
        outer.ToUnicode = pdf.make_stream(cmap.encode())
    sheet.add("Font", "E", pdf.make_indirect(outer))
    sheet.draw(f"BT /E 10 Tf 50 500 Td <{''.join(f'{codes[character]:04x}' for character in text)}> Tj ET")


def text_of(page):
    return " ".join(block.text for block in page.blocks)


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("first", [1, 20, 0x57C], ids=["from 1", "over a space's code", "Hebrew codes"])
def test_a_font_without_a_map_is_read_by_shape(sheet, first, rotation):
    sheet.page.Rotate = rotation
    embed(sheet, LINE, first=first)
    page = sheet.read()
    assert (text_of(page), page.page_type, page.errors) == (LINE.replace("ﬁ", "fi"), "text", [])
    assert all(span.confidence_source == "heuristic" and 0.5 < span.confidence < 1 for span in page.spans)


@pytest.mark.parametrize("wrong", ["\ufffd", "\0", "\ue001", "Ö", "f", "Ɵ", "'"])
def test_a_wrongly_mapped_ligature_is_read_and_nothing_else_changes(sheet, wrong):
    embed(sheet, "A ﬁne afternoon for baking", lambda character: wrong if character == "ﬁ" else character)
    spans = [(span.text, span.confidence_source) for span in sheet.read().spans]
    assert spans == [("A", "native"), ("fine", "heuristic"), ("afternoon for baking", "native")]


@pytest.mark.parametrize(("ligature", "wrong", "right"), [("ﬁ", "i", "fi"), ("ﬂ", "l", "fl")])
def test_a_bold_ligature_in_a_font_of_its_own_is_read(sheet, ligature, wrong, right):
    embed(sheet, ligature, lambda _: wrong, style="-Bold")
    assert text_of(sheet.read()) == right


@needs_dejavu
@pytest.mark.parametrize("rotation", [0, 90])
def test_ligatures_that_share_a_character_and_an_extent_are_told_apart(sheet, rotation):
    sheet.page.Rotate = rotation
    font = TTFont(path := DEJAVU.with_name("DejaVuSans.ttf"))
    assert len({(glyph.xMin, glyph.xMax, glyph.yMax) for glyph in (font["glyf"]["fi"], font["glyf"]["fl"])}) == 1
    embed(sheet, "ﬂat ﬁelds reﬂect ﬁve", lambda letter: "\ufffd" if letter in "ﬁﬂ" else letter, path=path)
    assert text_of(sheet.read()) == "flat fields reflect five"


def test_a_map_that_is_wrong_throughout(sheet):
    embed(sheet, LINE, lambda character: chr(ord(character) + 3))
    assert text_of(sheet.read()).startswith("In 1905 Oslo sold 10 ")


@pytest.mark.parametrize(("shown", "claimed"), [("µ", "m"), ("=", "¼"), ("≥", "$"), ("±", "\uf0b1")])
def test_a_symbol_that_is_mapped_to_a_letter(sheet, shown, claimed):
    embed(sheet, shown, lambda _: claimed)
    assert text_of(sheet.read()) == shown.replace("µ", "μ")


def test_a_right_map_is_left_alone(sheet):
    embed(sheet, LINE + " Öl, ¼ þ", str)
    assert [(span.confidence_source, span.confidence) for span in sheet.read().spans] == [("native", 1)]


@needs_dejavu
@pytest.mark.parametrize(
    "text", ["Съешь же ещё этих мягких французских булок да выпей чаю", "Ξεσκεπάζω την ψυχοφθόρα βδελυγμία και πάλι"]
)
def test_letters_that_scripts_share_follow_their_words(sheet, text):
    embed(sheet, text, path=DEJAVU)
    assert text_of(sheet.read()) == text


@needs_dejavu
def test_the_font_s_own_tables_name_what_no_shape_would(sheet):
    embed(sheet, "ŋʃʒ ბარი", path=DEJAVU, tables=True)
    assert text_of(sheet.read()) == "ŋʃʒ ბარი"


@needs_dejavu
def test_an_unknown_script_is_left_for_ocr(sheet):
    embed(sheet, "שלום עולם ומה נשמע בבית הגדול שלכם", path=DEJAVU.with_name("DejaVuSans.ttf"), first=0x300)
    assert sheet.read().page_type == "broken_vector"


@pytest.mark.parametrize(("size", "flip"), [(10, 1), (0.12, -1)], ids=["pdfTeX", "dvips"])
def test_a_type_3_font_of_bitmaps(sheet, size, flip):
    text, dots = "The ﬁrst quarry opened by March", 84
    face, unit = ImageFont.truetype(VERA, dots), 10 / size / dots
    letters, procedures = list(dict.fromkeys(text.replace(" ", ""))), {}
    for code, letter in enumerate(letters):
        left, top, right, bottom = face.getbbox(letter, anchor="ls")
        image = Image.new("1", (right - left, bottom - top), 1)
        ImageDraw.Draw(image).text((-left, -top), letter, 0, face, anchor="ls")
        head = f"{face.getlength(letter)} 0 {left} {-bottom} {right} {-top} d1 {image.width} 0 0 {image.height} {left}"
        body = f"{-bottom} cm BI /IM true /W {image.width} /H {image.height} /F /AHx ID {image.tobytes().hex()}> EI"
        procedures[f"/{chr(ord('A') + code)}"] = sheet.pdf.make_stream(f"{head} {body}".encode())
    font = Dictionary(Type=Name.Font, Subtype=Name.Type3, FontBBox=[0, 0, 0, 0], CharProcs=procedures)
    font.FontMatrix, font.FirstChar, font.LastChar = [unit, 0, 0, flip * unit, 0, 0], 1, len(letters)
    font.Widths = [face.getlength(letter) for letter in letters]
    font.Encoding = Dictionary(Differences=[1, *map(Name, procedures)])
    sheet.add("Font", "T", font)
    words = (f"<{bytes(letters.index(letter) + 1 for letter in word).hex()}>" for word in text.split())
    sheet.draw(f"BT /T {size} Tf 1 0 0 {flip} 50 500 Tm [{f' {-3500 / size:.0f} '.join(words)}] TJ ET")
    assert text_of(sheet.read()) == "The first quarry opened by March"


def test_glyph_names_spell_their_text(sheet):
    names = [1, Name.T_h, Name("/f_f_i.alt"), Name.H9262, Name.negationslash]
    sheet.resources.Font.C.Encoding = Dictionary(BaseEncoding=Name.WinAnsiEncoding, Differences=names)
    sheet.draw(r"BT /C 10 Tf 50 500 Td [(\1e a\2nity of 5 \3g \4) 600 (= 0)] TJ ET")
    assert text_of(sheet.read()) == "The affinity of 5 μg ≠ 0"


@pytest.mark.parametrize(
    ("name", "text"),
    [("uni00410042", "AB"), ("summationdisplay", "∑"), ("uniontext", "⋃"), ("g12", ""), ("uniF0A7", "")],
)
def test_names(name, text):
    assert spell_name(name) == text


def test_reading_by_shape_needs_no_numpy():
    code = "import sys, pagebeam.pdf.pdfium.mending; print({'numpy', 'fontTools'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
