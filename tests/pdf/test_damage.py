"""Damage is repaired or named, and never passes for a whole page."""

import io
import zlib

import pikepdf
import pytest

from benchmarks.damaged import is_wrong, outcomes
from tests.pdf.pdfs import document, line, stream

THREE = ["One", "Two", "Three"]
PACKED = zlib.compress("".join(line(f"Line {row * 7919}", y=700 - 14 * row) for row in range(40)).encode())
FLIPPED = PACKED[:150] + bytes([PACKED[150] ^ 1]) + PACKED[151:]
FORM = "/Subtype/Form/BBox[0 0 612 792]"


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"", "empty"),
        (b"\0" * 5000, "only blank bytes"),
        (b"\n<!DOCTYPE html><title>404</title>", "an HTML page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
        (b'<?xml version="1.0"?><Error>AccessDenied</Error>', "an XML document"),
        (b"PK\x03\x04" + document(), "a ZIP archive or an Office document"),
    ],
)
def test_what_is_no_pdf_is_named(read, data, kind):
    result = read(data)
    assert (result.verdict, result.message) == (("failed", "NOT_A_PDF"), f"The file is {kind}, not a PDF")


@pytest.mark.parametrize(
    ("change", "codes"),
    [
        (lambda data: b"HTTP/1.1 200 OK\r\n\r\n" + data, []),
        (lambda data: b"<b>Warning</b>" * 1000 + data, []),
        (lambda data: data + b"<html>An advertisement</html>", []),
        (lambda data: data + bytes(20_000), ["XREF_REPAIRED"]),
        (lambda data: data.replace(b"\n", b"\n% A comment\n", 1), ["XREF_REPAIRED"]),
        (lambda data: data.replace(b"/Size", b"/Prev %d/Size" % data.index(b"xref")), ["XREF_REPAIRED"]),
        (lambda data: data.replace(b"/Length 4", b"/Length 1"), []),
        (lambda data: data.replace(b"/Count 3", b"/Count 1"), []),
    ],
)
def test_harmless_damage_loses_nothing(read, change, codes):
    changed = change(document(THREE))
    assert changed != document(THREE)
    result = read(changed)
    assert (result.texts, result.verdict) == (THREE, ("ok", *codes))


def test_wrong_offsets_of_content_alone_are_repaired(read):
    data = document(THREE)
    result = read(data.replace(b"%010d" % data.index(b"103 0 obj"), b"%010d" % 12))
    assert (result.texts, result.verdict) == (THREE, ("ok", "XREF_REPAIRED"))


def test_a_truncated_download_keeps_its_first_pages(read):
    data = document(THREE)
    result = read(data[: data.index(b"104 0 obj")])
    assert (result.texts, result.pages[2].page_type) == (["One", "Two", ""], "failed")
    assert result.verdict == ("partial", "XREF_REPAIRED", "DOCUMENT_CORRUPT", "PAGE_CORRUPT")
    assert "cut short" in result.footer.errors[1].message
    assert read(data[:30]).verdict == ("failed", "DOCUMENT_CORRUPT")


def test_an_update_that_was_cut_off_is_not_passed_over(read):
    result = read(document(THREE) + b"103 0 obj\n" + stream(line("Newer")) + b"\nendobj\n")
    assert (result.texts, result.footer.status) == (["One", "Newer", "Three"], "partial")


@pytest.mark.parametrize(
    "objects",
    [
        {103: stream(FLIPPED, "/Filter/FlateDecode")},
        {103: stream(PACKED[:200], "/Filter/FlateDecode")},
        {103: stream(PACKED, "/Fidter/FlateDecode")},
        {103: stream(PACKED, "/Filter/Unheard")},
        {103: "null"},
        {102: "<</Type/Page/Parent 2 0 R/Cantents 103 0 R>>"},
        {102: "<</Type/Page/Parent 2 0 R/Contents 103 0 R/Resources 99 0 R>>"},
        {102: "(no page)"},
        {103: stream(line("Two") + "/X Do"), 10: stream(FLIPPED, f"{FORM}/Filter/FlateDecode")},
        {103: stream(line("Two") + "/X Do")},
    ],
)
def test_a_damaged_page_is_named_and_costs_no_other(read, objects):
    result = read(document(THREE, resources="/XObject<</X 10 0 R>>", objects=objects))
    assert (result.verdict, result.footer.errors[0].page_index) == (("partial", "PAGE_CORRUPT"), 1)
    assert result.texts[::2] == THREE[::2]
    assert result.pages[1].page_type != "blank"


def test_a_damaged_character_map_is_named_on_each_page_that_uses_it(read):
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 10 0 R>>"
    result = read(document(THREE, objects={3: font, 10: stream(FLIPPED, "/Filter/FlateDecode")}))
    assert result.verdict == ("partial", *["PAGE_CORRUPT"] * 3)


@pytest.mark.parametrize("packed", [PACKED[:-4], PACKED + b"\r\n\0"])
def test_writers_quirks_are_no_damage(read, packed):
    result = read(document(objects={101: stream(packed, "/Filter/FlateDecode")}))
    assert (result.verdict, result.texts[0].count("Line")) == (("ok",), 40)


@pytest.mark.parametrize(("depth", "verdict"), [(38, ("ok",)), (40, ("partial", "FALLBACK_USED", "PAGE_CORRUPT"))])
def test_text_in_drawings_nested_too_deeply_is_not_lost_in_silence(read, depth, verdict):
    uses = FORM + "/Resources<</Font<</F1 3 0 R>>/XObject<</X %d 0 R>>>>"
    objects = {10 + level: stream("/X Do", uses % (11 + level)) for level in range(depth)}
    objects |= {10 + depth: stream(line("Deep"), uses % 10), 101: stream("/X Do")}
    result = read(document(resources="/XObject<</X 10 0 R>>", objects=objects))
    assert (result.verdict, result.texts) == (verdict, ["Deep"])


def test_a_blank_page_is_no_damage(read):
    result = read(document(objects={100: "<</Type/Page/Parent 2 0 R/Thumb 101 0 R>>"}))
    assert (result.verdict, result.pages[0].page_type) == (("ok",), "blank")


def test_lost_pages_are_counted(read):
    result = read(document(THREE).replace(b"/Count 3", b"/Count 5"))
    assert (result.texts, result.verdict) == (THREE, ("partial", "DOCUMENT_CORRUPT"))


def test_pages_are_found_without_their_tree(read):
    result = read(document(THREE, objects={2: "null"}))
    assert (result.texts, result.verdict) == (THREE, ("partial", "XREF_REPAIRED", "DOCUMENT_CORRUPT"))


def test_object_streams_are_repaired(read):
    with pikepdf.open(io.BytesIO(document(THREE))) as pdf:
        pdf.save(saved := io.BytesIO(), object_stream_mode=pikepdf.ObjectStreamMode.generate)
    result = read(saved.getvalue().replace(b"startxref\n", b"startxref\n1"))
    assert (result.texts, result.verdict) == (THREE, ("ok", "XREF_REPAIRED"))


def test_seeded_damage_to_the_samples(samples, tmp_path):
    results = list(outcomes(samples, tmp_path, 200))
    assert [outcome for outcome in results if is_wrong(outcome)] == []
    assert {outcome.status for outcome in results} == {"ok", "partial", "failed"}
