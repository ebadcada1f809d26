import unicodedata

import pikepdf
import pytest
from pikepdf import Dictionary, Name

from tests.content.pages import read_pages

CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
1 begincodespacerange <00> <FF> endcodespacerange {} beginbfchar {} endbfchar endcmap end end"""
STANDARD_FONTS = {"F": "Helvetica", "B": "Helvetica-Bold", "I": "Times-Italic", "C": "Courier"}


class Sheet:
    """A one-page PDF, drawn with raw operators. Font /U shows any character, as an n."""

    def __init__(self, path):
        self.path = path
        self.pdf = pikepdf.new()
        self.page = self.pdf.add_blank_page(page_size=(600, 800))
        fonts = {f"/{key}": self._font(name) for key, name in STANDARD_FONTS.items()}
        self.resources = self.page.Resources = self.pdf.make_indirect(Dictionary(Font=Dictionary(fonts)))
        self.operators = []
        self.codes = {}

    def draw(self, operators):
        self.operators.append(operators)

    def text(self, text, x=100, y=500, size=10, font="F", state=""):
        self.draw(f"q {state} BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET Q")

    def glyphs(self, glyphs, x=100, y=500, size=10, state=""):
        """Draws from left to right. Each item is one glyph's text."""
        codes = bytes(self.codes.setdefault(glyph, 128 + len(self.codes)) for glyph in glyphs)
        self.draw(f"q {state} BT /U {size} Tf {x} {y} Td <{codes.hex()}> Tj ET Q")

    def add(self, kind, name, value):
        if f"/{kind}" not in self.resources:
            self.resources[f"/{kind}"] = Dictionary()
        self.resources[f"/{kind}"][f"/{name}"] = value

    def form(self, name, operators, **entries):
        entries = {"BBox": [0, 0, 600, 800], **entries}
        self.add("XObject", name, self.pdf.make_stream(operators.encode(), Subtype=Name.Form, **entries))

    def image(self, x, y, width, height, grey=0):
        self.draw(f"q {width} 0 0 {height} {x} {y} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID {grey:02x}> EI Q")

    def save(self):
        if self.codes:
            self.resources.Font.U = self._any_font()
        self.page.Contents = self.pdf.make_stream("\n".join(self.operators).encode("cp1252"))
        self.pdf.save(self.path)
        return self.path

    def read(self):
        (page,) = read_pages(self.save())
        return page

    def blocks(self):
        return [block.text for block in self.read().blocks]

    def _font(self, name):
        return Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(f"/{name}"), Encoding=Name.WinAnsiEncoding)

    def _any_font(self):
        font = self._font("Helvetica")
        widths = [_width(glyph[0]) for glyph in self.codes]
        font.FirstChar, font.LastChar, font.Widths = 128, 127 + len(widths), widths
        font.Encoding = Dictionary(Differences=[128, *(Name.n if width else Name.space for width in widths)])
        pairs = " ".join(f"<{code:02x}> <{glyph.encode('utf-16-be').hex()}>" for glyph, code in self.codes.items())
        font.ToUnicode = self.pdf.make_stream(CMAP.format(len(widths), pairs).encode())
        return font


def _width(character):
    if unicodedata.category(character) == "Mn":
        return 0
    return 1000 if unicodedata.east_asian_width(character) in "WF" else 556


@pytest.fixture
def sheet(tmp_path):
    return Sheet(tmp_path / "sheet.pdf")
