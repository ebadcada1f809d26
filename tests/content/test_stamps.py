import pytest
from pikepdf import Dictionary, Name

HIDDEN, NO_VIEW = 2, 32


def stamp(sheet, text, subtype="Stamp", rect=(300, 100, 500, 140), **entries):
    operators = f"BT /F 10 Tf 5 5 Td ({text}) Tj ET".encode()
    look = sheet.pdf.make_stream(operators, Subtype=Name.Form, BBox=[0, 0, 100, 20], Resources=sheet.resources)
    annotation = Dictionary(Subtype=Name(f"/{subtype}"), Rect=list(rect), AP=Dictionary(N=look), **entries)
    sheet.page.Annots = [*sheet.page.get("/Annots", []), sheet.pdf.make_indirect(annotation)]
    if subtype == "Widget":
        sheet.pdf.Root.AcroForm = Dictionary(Fields=[sheet.page.Annots[-1]])
    return look


@pytest.mark.parametrize(("subtype", "entries"), [("Stamp", {}), ("FreeText", {}), ("Widget", {"FT": Name.Sig})])
def test_what_a_stamp_shows_is_in_the_text_where_it_shows(sheet, subtype, entries):
    sheet.text("The contract ends here.")
    stamp(sheet, "Signed by Ada", subtype, **entries)
    body, signed = sheet.read().spans
    assert (body.text, signed.text) == ("The contract ends here.", "Signed by Ada")
    assert signed.bbox[:2] == (310, 106)


def test_only_stamps_that_are_seen_are_read(sheet):
    stamp(sheet, "Hidden", F=HIDDEN)
    stamp(sheet, "Approved", rect=(100, 300, 200, 320))
    stamp(sheet, "Printed", F=NO_VIEW)
    stamp(sheet, "Icon", "Text")
    assert sheet.blocks() == ["Approved"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_stamp_is_placed_as_the_pages_own_text_would_be(sheet, rotation):
    sheet.page.Rotate, sheet.page.CropBox = rotation, [20, 30, 580, 700]
    sheet.draw("BT /F 10 Tf 0 1 -1 0 50 200 Tm (Most of this page is set sideways.) Tj ET")
    sheet.text("Received", 305, 105)
    drawn = sheet.read()
    sheet.operators.pop()
    stamp(sheet, "Received", rect=(300, 100, 400, 120))
    assert sheet.read().spans == drawn.spans


def test_a_page_is_not_doubled_by_a_stamp_off_it_or_by_a_state_left_open(sheet):
    sheet.text("The contract ends here.")
    sheet.draw("q q 0 0 1 1 re W n 2 0 0 2 0 0 cm")
    stamp(sheet, "Approved")
    stamp(sheet, "Outside", rect=(700, 900, 800, 920))
    assert sheet.blocks() == ["The contract ends here.", "Approved"]


def test_a_damaged_stamp_is_reported(sheet):
    sheet.text("The contract ends here.")
    stamp(sheet, "Approved").write(b"x\x9c\xff\xff\xff", filter=Name.FlateDecode)
    page = sheet.read()
    assert [span.text for span in page.spans] == ["The contract ends here."]
    assert [error.code for error in page.errors] == ["DOCUMENT_PART_UNREADABLE"]
