"""One parse of a page by pdfplumber: its words and shapes, in reading space."""

import io
import logging

from pdfminer.pdftypes import PDFObjRef, dict_value, resolve1
from pdfplumber.pdf import PDF

from pagebeam.content.page import PageContent
from pagebeam.content.rotation import turn_upright
from pagebeam.content.words import build_words
from pagebeam.pdf.catalog.layers import is_layer_on
from pagebeam.pdf.catalog.viewport import Viewport
from pagebeam.pdf.fallback.device import Device
from pagebeam.pdf.fallback.interpreter import Interpreter
from pagebeam.pdf.fallback.visibility import visible_glyphs
from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.opening import PdfFile
from pagebeam.pdf.file.syntax import Ref
from pagebeam.pdf.file.update import UpdatedFile
from pagebeam.records.diagnostics import Code, ExtractionError

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # It warns of each oddity, quoting the file.


def read_with_pdfplumber(file: PdfFile, page: Node, view: Viewport) -> PageContent:
    """Opens the file for this one page, so that nothing piles up and no page depends on another."""
    content = PageContent(view.width, view.height)
    key = file.objects.key
    password = key.password.decode("utf-8" if key.is_unicode else "latin-1", "ignore") if key else ""
    stream = UpdatedFile(file, [])
    try:
        pdf = PDF(io.BufferedReader(stream), password=password)
        entries = dict_value(PDFObjRef(pdf.doc, page.number))
        resources = dict_value(PDFObjRef(pdf.doc, page.holder("Resources").number)).get("Resources")
        contents = resolve1(entries.get("Contents", []))
        device = Device(pdf.rsrcmgr, content, lambda number: is_layer_on(file.catalog, page.child(Ref(number))))
        streams = contents if isinstance(contents, list) else [contents]
        Interpreter(pdf.rsrcmgr, device).render_contents(dict_value(resources), streams, view.matrix)
    except MemoryError:
        raise
    except Exception as error:  # It fails in many ways, and its messages quote the file.
        stream.raise_failed_read()
        raise ExtractionError(Code.PAGE_CORRUPT, f"pdfplumber cannot read the page ({type(error).__name__})") from None
    stream.raise_failed_read()
    content.words = build_words(visible_glyphs(device.texts, device.paints, content))
    turn_upright(content)
    return content
