"""The extractors that are timed, each in a process of its own: `python -m benchmarks.subjects NAME MODE PDF...`.

In mode `warm` it reads the smallest PDF first, and prints the CPU seconds of reading them all, children included.
In mode `cold` it only reads them, and the caller times the process.
"""

import os
import sys
import warnings
from pathlib import Path

PPOCR = {"ocr_engine": "ppocr", "ocr_models": Path(__file__).parents[1] / ".venv/models"}  # From `make models`.


def liteparse(pdf, **ocr):
    from liteparse import LiteParse

    settings = {
        "ocr_enabled": bool(ocr),
        "image_mode": "off",
        "extract_links": False,
        "max_pages": 10**6,
        "quiet": True,
    }
    LiteParse(output_format="markdown", **settings, **ocr).parse(pdf)


def liteparse_ocr(pdf):
    from pagebeam.ocr.tesseract.installation import data_folder

    liteparse(pdf, tessdata_path=data_folder())  # It would otherwise download its own.


def pdf_inspector(pdf):
    import pdf_inspector

    pdf_inspector.process_pdf(pdf)


def pdfium_floor(pdf):
    import pypdfium2

    with pypdfium2.PdfDocument(pdf) as document:
        for page in document:
            page.get_textpage().get_text_range()


def pagebeam_as(kind, ocr, **options):
    def read(pdf):
        import pagebeam
        from pagebeam.formats.registry import encode

        for _ in encode(pagebeam.extract(pdf, ocr=ocr, **options), kind, pagebeam.Options()):
            pass

    return read


def pagebeam_read(pdf):
    import pagebeam

    with warnings.catch_warnings(action="ignore", category=pagebeam.PartialDocumentWarning):
        return pagebeam.read(pdf, ocr="never").markdown


STREAMED = ("ndjson", "markdown", "text", "chunks", "csv")
PEERS = {"LiteParse": liteparse, "pdf-inspector": pdf_inspector}
SUBJECTS = PEERS | {
    "floor": pdfium_floor,
    **{kind: pagebeam_as(kind, "never") for kind in STREAMED},
    "read": pagebeam_read,
    "auto": pagebeam_as("ndjson", "auto"),
    "ppocr": pagebeam_as("ndjson", "auto", **PPOCR),
    "LiteParse with OCR": liteparse_ocr,
}


def cpu_seconds():
    import psutil

    us = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in (us, *us.children()))


def main(name, mode, *pdfs):
    if mode == "warm":
        SUBJECTS[name](min(pdfs, key=os.path.getsize))
        before = cpu_seconds()
    for pdf in pdfs:
        SUBJECTS[name](pdf)
    if mode == "warm":
        print(cpu_seconds() - before)


if __name__ == "__main__":
    main(*sys.argv[1:])
