"""Streams and the index, where the standard allows what few writers do."""

import hashlib
import random
import zlib

import pytest
from pdfminer.arcfour import Arcfour
from pdfminer.pdfdocument import PDFStandardSecurityHandler

from tests.pdf.pdfs import document, line, stream

ATTACHED = {"catalog": "/AF[<</F(log.bin)/EF<</F 11 0 R>>>>]"}
DATA = random.Random(1).randbytes(1001)
NOTES = {10: "<</Subtype/Text/Contents(Deleted)>>", 11: "<</Subtype/Text/Contents(Kept)>>"}


def attachment_of(read, data):
    result = read(data, attachment_data=True)
    assert (result.verdict, result.texts) == (("ok",), ["Ebb and flow"])
    return result.footer.attachments[0].data


def differenced(row, colors, bits, columns):
    text = "".join(f"{byte:08b}" for byte in row)
    samples = [int(text[at : at + bits], 2) for at in range(0, len(text) - bits + 1, bits)][: columns * colors]
    steps = [(sample - left) % 2**bits for sample, left in zip(samples, [0] * colors + samples, strict=False)]
    coded = "".join(f"{step:0{bits}b}" for step in steps)
    return int(coded + text[len(coded) :], 2).to_bytes(len(row))


@pytest.mark.parametrize(("colors", "bits", "columns"), [(1, 8, 7), (3, 8, 5), (2, 16, 3), (3, 4, 3), (1, 1, 21)])
def test_the_tiff_predictor_is_undone(read, colors, bits, columns):
    width = (colors * bits * columns + 7) // 8
    coded = b"".join(differenced(DATA[at : at + width], colors, bits, columns) for at in range(0, len(DATA), width))
    settings = f"/DecodeParms<</Predictor 2/Colors {colors}/BitsPerComponent {bits}/Columns {columns}>>"
    assert attachment_of(read, document(**ATTACHED, objects={11: stream(coded, settings, packed=True)})) == DATA


@pytest.mark.parametrize("columns", [10, 2000])
def test_a_png_predictor_keeps_a_short_last_row(read, columns):
    coded = b"".join(b"\0" + DATA[at : at + columns] for at in range(0, len(DATA), columns))
    settings = f"/DecodeParms<</Predictor 12/Columns {columns}>>"
    assert attachment_of(read, document(**ATTACHED, objects={11: stream(coded, settings, packed=True)})) == DATA


def with_rc4(key_bytes, settings, entries="", *, is_plain=False):
    """A page and an attachment, locked with the empty password by algorithms 1, 2 and 5 of ISO 32000."""
    padding, owner, file_id = PDFStandardSecurityHandler.PASSWORD_PADDING, bytes(32), b"harbour"
    key = hashlib.md5(padding + owner + b"\xfc\xff\xff\xff" + file_id).digest()[:key_bytes]
    for _ in range(50):
        key = hashlib.md5(key).digest()[:key_bytes]
    user = hashlib.md5(padding + file_id).digest()
    for step in range(20):
        user = Arcfour(bytes(byte ^ step for byte in key)).encrypt(user)

    def locked(number, data):
        return Arcfour(hashlib.md5(key + number.to_bytes(5, "little")).digest()[: key_bytes + 5]).encrypt(data)

    objects = {
        11: stream(DATA if is_plain else locked(11, DATA), f"/Type/EmbeddedFile{entries}"),
        12: f"<</Filter/Standard/P -4/O<{owner.hex()}>/U<{user.hex() * 2}>/Length {8 * key_bytes}{settings}>>",
        101: stream(locked(101, zlib.compress(line("Ebb and flow").encode())), "/Filter/FlateDecode"),
    }
    return document(**ATTACHED, trailer=f"/Encrypt 12 0 R/ID[<{file_id.hex()}><00>]", objects=objects)


@pytest.mark.parametrize("key_bytes", range(5, 17))
def test_rc4_opens_with_a_key_of_any_length(read, key_bytes):
    assert attachment_of(read, with_rc4(key_bytes, "/V 2/R 3")) == DATA


@pytest.mark.parametrize(
    ("settings", "entries", "is_plain"),
    [
        ("", "/Filter/Crypt/DecodeParms<</Name/StdCF>>", False),
        ("", "/Filter[/Crypt]/DecodeParms[<</Name/Identity>>]", True),
        ("", "/Filter/Crypt", True),
        ("/EFF/Identity", "", True),
    ],
)
def test_a_stream_is_decrypted_by_the_filter_that_it_names(read, settings, entries, is_plain):
    filters = f"/V 4/R 4/CF<</StdCF<</CFM/V2/Length 16>>>>/StmF/StdCF/StrF/StdCF{settings}"
    assert attachment_of(read, with_rc4(16, filters, entries, is_plain=is_plain)) == DATA


def updated(data, section, objects=b""):
    """The file with an incremental update. PREV in its section stands for the offset of the one before."""
    section = section.replace(b"PREV", data.split()[-2])
    return data + objects + section + b"\nstartxref\n%d\n%%%%EOF\n" % (len(data) + len(objects))


def xref_stream(entry, more=""):
    return b"200 0 obj\n%s\nendobj\n" % stream(entry, f"/Type/XRef/W[1 2 1]/Index[10 1]/Size 201{more}")


FREEING_TABLE = b"xref\n10 1\n0000000000 00001 f \ntrailer\n<</Root 1 0 R/Size 201/Prev PREV%s>>"


@pytest.mark.parametrize("section", [FREEING_TABLE % b"", xref_stream(b"\0\0\0\1", "/Root 1 0 R/Prev PREV")])
def test_a_freed_object_is_null(read, section):
    result = read(updated(document(page="/Annots[10 0 R 11 0 R]", objects=NOTES), section))
    assert (result.verdict, result.texts) == (("ok",), ["Ebb and flow"])
    assert [note.contents for note in result.pages[0].annotations] == ["Kept"]


def test_an_object_that_a_hybrid_file_hides_from_old_viewers_is_not_free(read):
    data = document(page="/Annots[10 0 R]", objects=NOTES)
    note = b"10 0 obj\n<</Subtype/Text/Contents(Revised)>>\nendobj\n"
    hidden = xref_stream(b"\1" + len(data).to_bytes(2) + b"\0")
    result = read(updated(data, FREEING_TABLE % (b"/XRefStm %d" % (len(data) + len(note))), note + hidden))
    assert [note.contents for note in result.pages[0].annotations] == ["Revised"]
