"""Files that could stop a job, with the verdict that each should get."""

import zlib

from tests.pdf.pdfs import document, line, stream

MEGABYTE = 1 << 20
IMAGE = "/Subtype/Image/ColorSpace/DeviceGray/BitsPerComponent 8/Width %d/Height %d"


def bomb(entries="", megabytes=4096):
    """A stream that inflates to gigabytes of spaces."""
    packer = zlib.compressobj()
    first, later = (packer.compress(b" " * MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return stream(first + later * (megabytes - 1), f"{entries}/Filter/FlateDecode")


def three_pages(objects, **settings):
    return document(["One", "Two", "Three"], objects=objects, **settings)


def hostile_files():
    good = three_pages({})
    paths = b"".join(b"%d %d m %d %d l S\n" % (x, y, x + 3, y) for x in range(1000) for y in range(1000))
    looping_tree = "<</Type/Pages/Count 3/Kids[100 0 R 2 0 R 102 0 R <</Kids 10 0 R>> 104 0 R]/MediaBox[0 0 612 792]>>"
    looping_outline = {10: "<</First 11 0 R>>", 11: "<</Title(Again)/First 11 0 R/Next 10 0 R>>"}
    poster = {10: stream(b"\xff" * 64, IMAGE % (8, 8))}
    poster[103] = stream("q 14400 0 0 14400 0 0 cm /X Do Q " + line("Two"))
    font = "<</Subtype/TrueType/BaseFont/X/FontDescriptor<</FontFile2 10 0 R>>>>"
    with_font = f"<</Type/Page/Parent 2 0 R/Contents 103 0 R/Resources<</Font<</F1{font}>>>>>>"
    return {
        "good": (good, "ok"),
        "empty": (b"", "failed NOT_A_PDF"),
        "error page": (b"<html><h1>503</h1></html>", "failed NOT_A_PDF"),
        "truncated": (good[: good.index(b"105 0 obj")], "partial XREF_REPAIRED DOCUMENT_CORRUPT PAGE_CORRUPT"),
        "junk first": (b"junk\n" * 900 + good, "ok"),
        "looping tree": (three_pages({2: looping_tree, 10: "[<</Kids 10 0 R>>]"}), "ok"),
        "looping outline": (three_pages(looping_outline, catalog="/Outlines 10 0 R"), "ok"),
        "content bomb": (three_pages({103: bomb()}), "partial LIMIT_EXCEEDED"),
        "font bomb": (three_pages({102: with_font, 10: bomb()}), "partial LIMIT_EXCEEDED"),
        "metadata bomb": (three_pages({10: bomb()}, catalog="/Metadata 10 0 R"), "ok DOCUMENT_PART_UNREADABLE"),
        "200 inches": (three_pages(poster, page="/MediaBox[0 0 14400 14400]", resources="/XObject<</X 10 0 R>>"), "ok"),
        "million paths": (three_pages({103: stream(line("Two").encode() + paths, packed=True)}), "ok"),
    }
