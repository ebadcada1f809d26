"""One document's attachments share an eighth of max_memory_mb."""

import pytest

from tests.pdf.pdfs import document, stream

MB = 1 << 20
SMALL = {"max_memory_mb": 256, "attachment_data": True}  # Room for 32 MB.


def with_files(megabytes, *, stated=None, packed=True):
    """The first file is the document's, and each of the others is on a page of its own."""
    objects = {}
    for at, size in enumerate(megabytes):
        claim = f"/Params<</Size {int(size * MB * stated)}>>" if stated else ""
        objects[10 + at] = f"<</F({at}.bin)/EF<</F {50 + at} 0 R>>>>"
        objects[50 + at] = stream(bytes(size * MB), claim, packed=packed)
        note = f"<</Subtype/FileAttachment/FS {10 + at} 0 R>>" if at else ""
        objects[100 + 2 * at] = f"<</Type/Page/Parent 2 0 R/Annots[{note}]>>"
    return document([""] * len(megabytes), catalog="/AF[10 0 R]", objects=objects)


def listed(result):
    return [(file.filename, file.size / MB, file.data and len(file.data) / MB) for file in result.footer.attachments]


@pytest.mark.parametrize(("stated", "window_pages"), [(None, 0), (1, 1), (0.01, 1)])
def test_the_files_of_the_document_and_of_its_pages_share_one_limit(read, stated, window_pages):
    result = read(with_files([14, 14, 14, 1], stated=stated), window_pages=window_pages, **SMALL)
    assert listed(result) == [("0.bin", 14, 14), ("1.bin", 14, 14), ("2.bin", 14, None), ("3.bin", 1, 1)]
    assert result.verdict == ("partial", "LIMIT_EXCEEDED")
    assert "--max-memory-mb" in result.footer.errors[0].hint


@pytest.mark.parametrize(("size", "packed"), [(33, False), (70, True)])
def test_one_file_that_is_too_large_keeps_its_name_and_size(read, size, packed):
    data = with_files([size], packed=packed)
    result = read(data, **SMALL)
    assert (result.verdict, listed(result)) == (("partial", "LIMIT_EXCEEDED"), [("0.bin", size, None)])
    result = read(data, max_memory_mb=256)
    assert (result.verdict, listed(result)) == (("ok",), [("0.bin", size, None)])


def test_only_the_chosen_pages_count(read):
    result = read(with_files([1, 30, 30]), pages="3", **SMALL)
    assert (result.verdict, listed(result)) == (("ok",), [("0.bin", 1, 1), ("2.bin", 30, 30)])
