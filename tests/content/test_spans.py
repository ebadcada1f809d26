"""A span's size, style, colour and box."""

import math

import msgspec
import pypdfium2
import pytest
from pikepdf import Dictionary, Name
from PIL import ImageOps

import pagebeam

LINES = ["First line of the turned text and", "second line of the turned text and", "its third line."]


def ink(path, unit):
    """The box of all that is drawn on the rendered page, in points from its bottom-left corner."""
    with pypdfium2.PdfDocument(path) as document:
        image = document[0].render(scale=2 * unit, grayscale=True).to_pil()
    x0, top, x1, bottom = ImageOps.invert(image).getbbox()
    return x0 / 2, (image.height - bottom) / 2, x1 / 2, (image.height - top) / 2


@pytest.mark.parametrize(
    "operators",
    [
        "BT /F 12 Tf 100 500 Td (Size) Tj ET",
        "BT /F 1 Tf 12 0 0 12 100 500 Tm (Size) Tj ET",
        "3 0 0 3 0 0 cm BT /F 2 Tf 2 0 0 2 30 100 Tm 50 Tz (Size) Tj ET",
        "BT /F -12 Tf -1 0 0 -1 100 500 Tm (Size) Tj ET",
        "4 0 0 4 100 500 cm /X Do",
    ],
)
def test_size_is_what_the_page_shows(sheet, operators):
    sheet.form("X", "BT /F 3 Tf (Size) Tj ET")
    sheet.draw(operators)
    assert [(span.text, span.size) for span in sheet.read().spans] == [("Size", 12)]


def test_a_bitmap_font_is_measured(sheet):
    glyph = sheet.pdf.make_stream(b"50 0 0 0 45 50 d1 0 0 45 50 re f")
    font = Dictionary(Type=Name.Font, Subtype=Name.Type3, FontBBox=[0, 0, 45, 50], FontMatrix=[1, 0, 0, 1, 0, 0])
    font.FirstChar, font.LastChar, font.Widths = 97, 98, [50, 50]
    font.CharProcs, font.Encoding = Dictionary(a=glyph, b=glyph), Dictionary(Differences=[97, Name.a, Name.b])
    sheet.add("Font", "T", font)
    sheet.draw("BT /T 0.12 Tf 100 500 Td [(ab) -3000 (ba) -33000 (baba)] TJ ET")
    assert [(span.text, span.size) for span in sheet.read().spans] == [("abba baba", 12)]


def test_each_look_has_its_span(sheet):
    sheet.draw("BT /F 10 Tf 100 500 Td (plain ) Tj /B 10 Tf (bold ) Tj /I 10 Tf (italic ) Tj")
    sheet.draw("/F 10 Tf 1 0.5 0 rg (orange ) Tj 0 g 2 Tr (stroked) Tj 0 Tr 1 0 0.25 1 245 500 Tm (sheared) Tj ET")
    assert [(span.text, span.font, span.color, span.flags) for span in sheet.read().spans] == [
        ("plain", "Helvetica", "#000000", ()),
        ("bold", "Helvetica-Bold", "#000000", ("bold",)),
        ("italic", "Times-Italic", "#000000", ("italic",)),
        ("orange", "Helvetica", "#ff8000", ()),
        ("stroked", "Helvetica", "#000000", ("bold",)),
        ("sheared", "Helvetica", "#000000", ("italic",)),
    ]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270, -90])
@pytest.mark.parametrize(
    ("media", "crop", "unit"),
    [
        ([0, 0, 600, 800], None, 1),
        ([-200, 150, 400, 950], None, 1),
        ([0, 0, 600, 800], [50, 300, 400, 700], 1),
        ([600, 800, 20, 30], [-50, 700, 400, 100], 1),
        ([0, 0, 600, 800], [50, 300, 400, 700], 2.5),
    ],
)
def test_boxes_match_the_rendered_page(sheet, rotation, media, crop, unit):
    sheet.page.MediaBox, sheet.page.Rotate, sheet.page.UserUnit = media, rotation, unit
    if crop:
        sheet.page.CropBox = crop
    sheet.text("Tightly boxed")
    page = sheet.read()
    (span,) = page.spans
    assert (span.text, span.size) == ("Tightly boxed", 10 * unit)
    assert span.bbox == page.blocks[0].bbox == pytest.approx(ink(sheet.path, unit), abs=1.3 * unit)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("turn", ["1 0 0 1", "0 1 -1 0", "-1 0 0 -1", "0 -1 1 0"])
@pytest.mark.parametrize("by_glyph", [False, True])
def test_turned_text_reads_as_upright_text_does(sheet, rotation, turn, by_glyph):
    sheet.page.Rotate = rotation
    sheet.draw(f"{turn} 300 400 cm BT /F 10 Tf 12 TL")
    for line in LINES:
        sheet.draw(" ".join(f"({piece}) Tj" for piece in (line if by_glyph else [line])) + " T*")
    sheet.draw("ET")
    assert sheet.blocks() == [" ".join(LINES)]


@pytest.mark.parametrize("degrees", [30, 45, 90, 135, 180, 270, 300])
def test_a_turned_label_among_upright_text_is_whole(sheet, degrees):
    for row, line in enumerate(LINES):
        sheet.text(line, y=700 - 12 * row)
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    sheet.text("Axis label here", 0, 0, state=f"{cos:f} {sin:f} {-sin:f} {cos:f} 300 300 cm")
    assert [span.text for span in sheet.read().spans] == [*LINES, "Axis label here"]


def test_boxes_do_not_drift_after_characters_that_change_the_count(sheet):
    sheet.glyphs(["ﬃ", "𝑥", "\x03", "ffl", "a", "-"], y=700)
    for row in range(3):
        sheet.text(f"row{row}", 200, 600 - 100 * row, font="C")
    spans = sheet.read().spans[1:]
    assert [(span.text, span.bbox) for span in spans] == [
        (f"row{row}", (200, 598 - 100 * row, 224, 608 - 100 * row)) for row in range(3)
    ]


def test_a_page_of_a_million_paths_keeps_its_text(sheet):
    row = "".join(f"{x / 2} 0 m {x / 2 + 0.4} 0.4 l S " for x in range(1000))
    sheet.draw("q " + f"{row} 1 0 0 1 0 0.4 cm " * 1000 + "Q 90 490 100 30 re f")
    sheet.text("Title", y=700)
    sheet.text("White on the last path", state="1 g")
    _, page, _ = pagebeam.extract(sheet.save(), ocr="never", workers=1)
    assert ([span.text for span in page.spans], page.errors) == (["Title", "White on the last path"], [])


def test_json_leaves_out_a_span_s_defaults(sheet):
    sheet.text("plain")
    (span,) = sheet.read().spans
    assert list(msgspec.to_builtins(span)) == ["text", "bbox", "font", "size"]


@pytest.mark.parametrize(("narrow", "is_code"), [(0.5, True), (0.3, False)])
def test_a_nameless_font_is_a_typewriter_s_if_its_letters_are_equally_wide(sheet, narrow, is_code):
    letters = "abcdefghijklmnopqrstuvwxyz"
    widths = [narrow if letter in "filt" else 0.5 for letter in letters]
    font = Dictionary(Type=Name.Font, Subtype=Name.Type3, FontBBox=[0, 0, 1, 1], FontMatrix=[1, 0, 0, 1, 0, 0])
    font.FirstChar, font.LastChar, font.Widths = ord("a"), ord("z"), widths
    font.Encoding = Dictionary(Differences=[ord("a"), *(Name(f"/{letter}") for letter in letters)])
    font.CharProcs = {
        f"/{letter}": sheet.pdf.make_stream(f"{width} 0 0 0 0.25 0.5 d1 0 0 0.25 0.5 re f".encode())
        for letter, width in zip(letters, widths, strict=True)
    }
    sheet.add("Font", "T", font)
    sheet.text("To fill the tank, give this command at the keyboard and wait until the lamp goes out:", y=530)
    sheet.draw("BT /T 10 Tf 100 500 Td [(fill) -500 (tank) -500 (from) -500 (pumps)] TJ ET")
    _, command = sheet.read().blocks
    assert (command.kind == "code", command.text) == (is_code, "fill tank from pumps")
