"""Small PDFs written out by hand, so that a test controls each byte."""

import zlib
from typing import NamedTuple

import pagebeam

FONT = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"


def stream(data, entries="", *, packed=False):
    data = data.encode("latin-1") if isinstance(data, str) else data
    if packed:
        data, entries = zlib.compress(data), f"{entries}/Filter/FlateDecode"
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (entries.encode(), len(data), data)


def line(text, x=72, y=700):
    return f"BT /F1 12 Tf {x} {y} Td ({text}) Tj ET\n"


def assemble(objects, trailer=""):
    """A file of these objects, by number, of which 1 is the catalog."""
    data, table = bytearray(b"%PDF-1.7\n"), bytearray(b"xref\n0 1\n0000000000 65535 f \n")
    for number, body in sorted(objects.items()):
        table += b"%d 1\n%010d 00000 n \n" % (number, len(data))
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body.encode("latin-1") if isinstance(body, str) else body)
    end = f"trailer\n<</Root 1 0 R/Size {max(objects) + 1}{trailer}>>\nstartxref\n{len(data)}\n%%EOF\n"
    return bytes(data + table + end.encode("latin-1"))


def document(texts=("Ebb and flow",), *, catalog="", page="", resources="", trailer="", objects=None):
    """A page for each text. The tree is object 2 and the font 3; page N is 100 + 2N, and its content the next.

    `objects` adds to these, or replaces them.
    """
    numbers = range(100, 100 + 2 * len(texts), 2)
    kids = " ".join(f"{number} 0 R" for number in numbers)
    made = {
        1: f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        2: f"<</Type/Pages/Count {len(texts)}/Kids[{kids}]/MediaBox[0 0 612 792]>>",
        3: FONT,
    }
    for number, text in zip(numbers, texts, strict=True):
        uses = f"/Resources<</Font<</F1 3 0 R>>{resources}>>"
        made[number] = f"<</Type/Page/Parent 2 0 R/Contents {number + 1} 0 R{uses}{page}>>"
        made[number + 1] = stream(line(text), packed=True)
    return assemble(made | (objects or {}), trailer)


class Result(NamedTuple):
    header: pagebeam.Header
    pages: list[pagebeam.Page]
    footer: pagebeam.Footer

    @property
    def texts(self):
        return [" ".join(block.text for block in page.blocks) for page in self.pages]

    @property
    def verdict(self):
        return self.footer.status, *(error.code for error in self.footer.errors)

    @property
    def message(self):
        return self.footer.errors[-1].message


def extract(path, **options):
    header, *pages, footer = pagebeam.extract(path, **{"ocr": "never", "workers": 1} | options)
    return Result(header, pages, footer)
