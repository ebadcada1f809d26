"""Text that a reader cannot see stays out, and text that a reader can see stays in."""

import pytest
from pikepdf import Dictionary, Name

from tests.content.pages import first_page

SEEN = "BT /F 10 Tf 100 300 Td (Seen) Tj ET"
PROBE = "BT /F 10 Tf 100 500 Td (Probe text) Tj ET"
BACKDROP = "90 490 100 30 re f"


@pytest.fixture(params=[False, True], ids=["PDFium", "pdfplumber"])
def sheet(sheet, request):
    """With a gradient, a tiling pattern, transparency, and layers that are on and off."""
    pdf = sheet.pdf
    blend = Dictionary(FunctionType=2, Domain=[0, 1], C0=[0, 0, 0.5], C1=[0.5, 0, 0], N=1)
    shading = Dictionary(ShadingType=2, ColorSpace=Name.DeviceRGB, Coords=[0, 0, 600, 800], Function=blend)
    sheet.add("Shading", "Sh", shading)
    sheet.add("Pattern", "Gradient", Dictionary(PatternType=2, Shading=shading))
    tile = {"PatternType": 1, "PaintType": 1, "TilingType": 1, "BBox": [0, 0, 9, 9], "XStep": 9, "YStep": 9}
    sheet.add("Pattern", "Tiles", pdf.make_stream(b"0 0 m 9 0 l 4 9 l f", Resources=Dictionary(), **tile))
    sheet.add("ExtGState", "Clear", Dictionary(ca=0))
    sheet.add("ExtGState", "Invert", Dictionary(BM=Name.Difference))
    on, off = (pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Layer")) for _ in range(2))
    pdf.Root.OCProperties = Dictionary(OCGs=[on, off], D=Dictionary(OFF=[off]))
    sheet.add("Properties", "On", on)
    sheet.add("Properties", "Off", off)
    sheet.form("Dark", f"0 g {BACKDROP}")
    sheet.form("White", f"1 g {PROBE}")
    sheet.form("Small", PROBE, BBox=[0, 0, 50, 50])
    sheet.form("FormOn", PROBE, OC=on)
    sheet.form("FormOff", PROBE, OC=off)
    sheet.add("ExtGState", "Half", Dictionary(ca=0.5))
    sheet.add("ExtGState", "Multiply", Dictionary(BM=Name.Multiply))
    pixel = {"Subtype": Name.Image, "Width": 1, "Height": 1, "BitsPerComponent": 8, "ColorSpace": Name.DeviceGray}
    sheet.add("XObject", "Picture", pdf.make_stream(b"\x80", **pixel))
    sheet.add("XObject", "Sheer", pdf.make_stream(b"\x80", SMask=pdf.make_stream(b"\x40", **pixel), **pixel))
    sheet.fallback = request.param
    sheet.draw(SEEN)
    return sheet


HIDDEN = {
    "off the page": f"1 0 0 1 600 0 cm {PROBE}",
    "at infinity": f"{'1000000000 0 0 1000000000 0 0 cm ' * 6} {PROBE}",
    "clipped": f"0 0 50 50 re W n {PROBE}",
    "clipped by a form's box": "/Small Do",
    "in a clipped form": "0 0 50 50 re W n /FormOn Do",
    "in a hidden layer": f"/OC /Off BDC {PROBE} EMC",
    "in a shown layer inside a hidden one": f"/OC /Off BDC /OC /On BDC {PROBE} EMC EMC",
    "in a hidden form": "/FormOff Do",
    "in a form in a hidden layer": "/OC /Off BDC /FormOn Do EMC",
    "white": f"1 g {PROBE}",
    "white in CMYK": f"0 0 0 0 k {PROBE}",
    "white on a white box": f"1 g {BACKDROP} {PROBE}",
    "white in a form": "/White Do",
    "transparent": f"/Clear gs {PROBE}",
    "unpainted": f"3 Tr {PROBE}",
    "unpainted on a box and a rule": f"0.8 g {BACKDROP} 120 490 m 120 520 l S 3 Tr {PROBE}",
    "unpainted over other text": f"3 Tr {PROBE.replace('500', '300')}",
    "under a black box": f"{PROBE} {BACKDROP}",
    "under a white box": f"{PROBE} 1 g {BACKDROP}",
    "under a tight box": f"{PROBE} 1 g 99.5 497.5 47 11 re f",
    "under a thick stroke": f"{PROBE} 14 w 90 503 m 200 503 l S",
    "under two boxes": f"{PROBE} 90 490 27 30 re f 117 490 80 30 re f",
    "under a form": f"{PROBE} /Dark Do",
    "under a picture": f"{PROBE} 100 0 0 30 90 490 cm /Picture Do",
    "twice under a box": f"{PROBE} {PROBE} {BACKDROP}",
    "sideways under a box": "BT /F 10 Tf 0 1 -1 0 105 490 Tm (Up) Tj ET 90 485 30 30 re f",
    "black on a black box": f"{BACKDROP} {PROBE}",
    "of an OCR layer, blacked out": f"q 600 0 0 400 0 400 cm /Picture Do Q 3 Tr {PROBE} {BACKDROP}",
}
VISIBLE = {
    "white on a box": f"{BACKDROP} 1 g {PROBE}",
    "white partly on a box": f"90 490 25 30 re f 1 g {PROBE}",
    "white on a curve": f"50 450 m 100 650 200 650 250 450 c f 1 g {PROBE}",
    "white on a thick stroke": f"20 w 80 495 m 200 510 l S 1 g {PROBE}",
    "white on a shading": f"q 0 400 600 400 re W n /Sh sh Q 1 g {PROBE}",
    "white on a gradient": f"/Pattern cs /Gradient scn {BACKDROP} 1 g {PROBE}",
    "white on a pattern": f"/Pattern cs /Tiles scn {BACKDROP} 1 g {PROBE}",
    "white on a form": f"/Dark Do 1 g {PROBE}",
    "white in a form on a box": f"{BACKDROP} /White Do",
    "white with a dark outline": f"1 g 2 Tr {PROBE}",
    "white that inverts": f"1 g /Invert gs {PROBE}",
    "filled with a gradient": f"/Pattern cs /Gradient scn {PROBE}",
    "a clip for a shading": f"7 Tr {PROBE} /Sh sh",
    "light grey": f"0.9 g {PROBE}",
    "over its white halo": f"1 g {PROBE} 0 g {PROBE}",
    "over its unpainted copy": f"3 Tr {PROBE} 0 Tr {PROBE}",
    "after its clipped copy": f"q 0 0 50 50 re W n {PROBE} Q {PROBE}",
    "in two clipped halves": f"q 0 0 115 800 re W n {PROBE} Q 115 0 400 800 re W n {PROBE}",
    "in a shown layer": f"/OC /On BDC {PROBE} EMC",
    "in a shown form": "/FormOn Do",
    "over a hidden layer": f"/OC /Off BDC {PROBE.replace('Probe', 'Other')} EMC /OC /On BDC {PROBE} EMC",
    "unpainted on a pattern that may be a scan": f"/Pattern cs /Tiles scn {BACKDROP} 3 Tr {PROBE}",
    "under a translucent box": f"{PROBE} /Half gs {BACKDROP}",
    "under a highlighter": f"{PROBE} /Multiply gs 1 1 0 rg {BACKDROP}",
    "under a sheer picture": f"{PROBE} 100 0 0 30 90 490 cm /Sheer Do",
    "under a box in a hidden layer": f"{PROBE} /OC /Off BDC {BACKDROP} EMC",
    "under a box that is clipped away": f"{PROBE} 0 0 m 600 0 l 600 800 l W n {BACKDROP}",
    "in a frame": f"{PROBE} 90 490 100 30 re 92 492 96 26 re f*",
    "struck through": f"{PROBE} 90 502 100 1 re f",
    "drawn again over its cover": f"{PROBE} 1 g {BACKDROP} 0 g {PROBE}",
}


def texts(sheet):
    """Each line's words."""
    lines = {}
    for word in sorted(first_page(sheet.save(), fallback=sheet.fallback).words, key=lambda word: word.x0):
        lines.setdefault((round(word.baseline), word.style.size), []).append(" " * word.spaced + word.text)
    return sorted("".join(line).strip() for line in lines.values())


@pytest.mark.parametrize("operators", HIDDEN.values(), ids=HIDDEN)
def test_hidden_text_stays_out(sheet, operators):
    sheet.draw(operators)
    assert texts(sheet) == ["Seen"]


@pytest.mark.parametrize("operators", VISIBLE.values(), ids=VISIBLE)
@pytest.mark.parametrize("rotation", [0, 90])
def test_visible_text_stays_in(sheet, operators, rotation):
    sheet.page.Rotate, sheet.page.CropBox = rotation, [40, 60, 560, 700]
    sheet.draw(operators)
    assert texts(sheet) == ["Probe text", "Seen"]


@pytest.mark.parametrize("state", ["1 g", "3 Tr", "/Clear gs", "/OC /On BDC 3 Tr"])
def test_text_on_an_image_stays_in(sheet, state):
    sheet.image(0, 400, 600, 400)
    sheet.draw(f"{state} {PROBE}")
    assert texts(sheet) == ["Probe text", "Seen"]


def test_an_ocr_layer_under_its_scan_stays_in(sheet):
    sheet.draw(f"/OC /On BDC {PROBE} EMC")
    sheet.image(0, 0, 600, 800, grey=240)
    assert texts(sheet) == ["Probe text", "Seen"]


def test_a_white_number_on_a_dark_glyph_stays_in(sheet):
    sheet.text("•", 100, 470, 100)
    sheet.text("7", 115, 502, state="1 g")
    assert texts(sheet) == ["7", "Seen", "•"]


def test_only_the_clipped_part_of_a_text_stays_out(sheet):
    sheet.draw(f"0 0 127 800 re W n {PROBE}")
    assert texts(sheet) == ["Probe", "Seen"]


def test_punctuation_in_a_frame_stays_in(sheet):
    for row in range(12):
        sheet.text("-1.5, 'a'", 100 + row / 7, 500 + 12.3 * row, 7)
    sheet.draw("90 490 100 200 re 91 491 98 198 re f*")
    assert texts(sheet) == ["-1.5, 'a'"] * 12 + ["Seen"]


@pytest.mark.parametrize(("old", "new"), [("1,000.00", "7,250.00"), ("100", "700"), ("Due 1,000", "7,250")])
def test_a_value_that_is_whited_out_gives_way_to_the_new_one(sheet, old, new):
    label = old[: -len(new)]
    sheet.text(old, 100 - 21.12 * bool(label))
    sheet.draw("q 1 g 99 495 80 17 re f Q")
    sheet.text(new)
    assert texts(sheet) == sorted([label + new, "Seen"])


def test_only_the_covered_part_of_a_text_stays_out(sheet):
    sheet.text("Call Jones today", font="C")
    sheet.draw("129 496 32 13 re f")
    assert texts(sheet) == ["Call today", "Seen"]
