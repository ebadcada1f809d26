"""Pages that show their glyphs one by one, as browsers print them."""

import random

import pypdfium2
import pytest

from pagebeam.extraction.batches import PdfEngine
from pagebeam.extraction.current_pdf import OpenPdf
from pagebeam.pdf.pdfium.glyph_runs import join_glyphs
from pagebeam.records.options import Options
from pagebeam.sources.source import source_at
from tests.pdf.pdfs import document, extract, stream

CHARACTERS = " ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz.1234"
SENTENCE = "The tide turns at noon. A boat leaves at 4 and is back by dusk."
MAP = "".join(f"<{code:04X}> <{ord(character):04X}>\n" for code, character in enumerate(CHARACTERS, 1))
FONTS = {
    4: "<</Type/Font/Subtype/Type0/BaseFont/Tide/Encoding/Identity-H/DescendantFonts[6 0 R]/ToUnicode 8 0 R>>",
    5: "<</Type/Font/Subtype/Type0/BaseFont/Tide/Encoding/Identity-H/DescendantFonts[7 0 R]/ToUnicode 8 0 R>>",
    6: "<</Type/Font/Subtype/CIDFontType2/BaseFont/Tide/DW 480/W[1[250.7 610] 2 27 640.5 30[455 512.9]]>>",
    7: "<</Type/Font/Subtype/CIDFontType2/BaseFont/Tide/DW 520/W[1[260]]>>",
    8: stream(f"begincmap {len(CHARACTERS)} beginbfchar\n{MAP}endbfchar endcmap"),
}


def one_by_one(text, moves, y=700, setting="/F1 10 Tf"):
    first, *rest = [f"<{CHARACTERS.index(character) + 1:04X}> Tj\n" for character in text]
    shown = "".join(f"{move} 0 Td {glyph}" for move, glyph in zip(moves, rest, strict=False))
    return f"BT {setting} 1 0 0 1 40 {y} Tm {first}{shown}"


def set_line(text, **where):
    moves = [2.6 if character == " " else 6.4 if character.isupper() else 5.1 for character in text]
    return one_by_one(text, moves, **where) + "ET\n"


def pages(*contents, fonts=(4,), shared=False):
    objects = dict(FONTS)
    for place, (content, font) in enumerate(zip(contents, fonts, strict=True)):
        uses = f"/Resources<</Font<</F1 {font} 0 R/F2 3 0 R/F3 5 0 R>>>>"
        objects[100 + 2 * place] = f"<</Type/Page/Parent 2 0 R/Contents {101 + 2 * place * (not shared)} 0 R{uses}>>"
        objects[101 + 2 * place] = stream(content, packed=True)
    return document([""] * len(contents), objects=objects)


def origins(page):
    """Of the page's letters, as PDFium places them."""
    text = page.get_textpage()
    letters = [index for index in range(text.count_chars()) if text.get_text_range(index, 1).strip()]
    return [side for index in letters for side in text.get_charbox(index, loose=True)]


@pytest.mark.parametrize("seed", range(12))
def test_glyphs_stay_where_they_were(tmp_path, seed):
    chance, content = random.Random(seed), ""
    for y in range(700, 400, -30):
        text = chance.choices(CHARACTERS[1:], k=40)
        moves = [chance.choice([round(chance.uniform(4, 9), 5)] * 9 + [5, 2.5, 30]) for _ in text]
        setting = chance.choice(
            ["/F1 10 Tf", "/F3 11.33 Tf", "/F1 9 Tf q /F3 9 Tf Q", "/F1 9 Tf /F3 +9 Tf", "/F1 9 Tf 3 Tw"]
        )
        content += (
            one_by_one(text, moves, y, setting) + chance.choice(["", "<0005> Tj ", "3 -12 Td <0005> Tj "]) + "ET\n"
        )
    (path := tmp_path / "glyphs.pdf").write_bytes(pages(content + set_line(SENTENCE, y=300)))
    plain, pdf = pypdfium2.PdfDocument(path)[0], OpenPdf(source_at(path), Options())
    with pdf.document(PdfEngine.PDFIUM).page(0) as handle:
        assert len(list(handle.pdfium.get_objects())) < len(list(plain.get_objects())) - 50
        assert origins(handle.pdfium) == pytest.approx(origins(plain), abs=0.015)
    pdf.close()


def test_pages_that_share_their_content_keep_their_own_fonts(read):
    content = set_line(SENTENCE)
    both = read(pages(content, content, fonts=(4, 5), shared=True))
    alone = [read(pages(content, fonts=[font])).pages[0] for font in (4, 5)]
    assert both.texts == [SENTENCE, SENTENCE]
    assert [page.spans for page in both.pages] == [page.spans for page in alone]


def test_each_range_size_gives_the_same_pages(tmp_path):
    contents = [set_line(SENTENCE[:cut], y=700 - cut) for cut in (63, 22, 60, 57, 4, 62)]
    (path := tmp_path / "tides.pdf").write_bytes(pages(*contents, fonts=[4] * 6))
    whole = extract(path)
    assert whole.texts == [SENTENCE[:cut].strip() for cut in (63, 22, 60, 57, 4, 62)]
    assert extract(path, window_pages=1) == extract(path, window_pages=4) == whole


def joined(content):
    return join_glyphs(content, lambda name: [500] if name == "F1" else [])


def test_a_run_becomes_one_array():
    content = b"/F1 10 Tf 5 0 Td <0001> Tj 5.1 0 Td <00020003> Tj 10 0 Td <0004> Tj ET"
    assert joined(content) == b"/F1 10 Tf 20.1000 0 Td[1510<0001>-10<000200030004>]TJ ET"


@pytest.mark.parametrize(
    "content",
    [
        b"/F2 10 Tf RUN",
        b"/F1 10 Tf Q RUN",
        b"/F1 10 Tf /G1 gs RUN",
        b"/F1 10 Tf 0.2 Tc RUN",
        b"/F1 10 Tf 90 Tz RUN",
        b"/F1 10 Tf (RUN) Tj",
        b"/F1 10 Tf % RUN\n ET",
        b"/F1 10 Tf BI /W 1 ID RUN EI",
        b"/F1 10 Tf 5 0 Td <01> Tj 5 0 Td <000102> Tj ET",
        b"/F1 10 Tf 5 0 Td <0001> Tj",
        b"/F1 10 Tf " + b"9" * 400 + b" 0 Td <0001> Tj ET",
    ],
)
def test_what_could_be_shown_otherwise_is_left(content):
    content = content.replace(b"RUN", b"5 0 Td <0001> Tj 5 0 Td <0002> Tj ")
    assert joined(content) == content
