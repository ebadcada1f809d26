"""Struck-out text, links and emphasis, from the page to each format."""

import pikepdf
import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

import pagebeam
from pagebeam.extraction.document import _mapped
from pagebeam.extraction.drafts import PageDraft
from pagebeam.layout.hints import Hints
from tests.layout.sheets import BODY, BOLD, HEIGHT, ITALIC, prose
from tests.text.outputs import chunks, frames_of, written

LINE = "Moor within ninety thirty days of the notice."
Y = 300


def extent(part, line=LINE):
    start = 72 + stringWidth(line[: line.index(part)], BODY, 10)
    return start, start + stringWidth(part, BODY, 10)


def stroke(sheets, part, rise=2.8, line=LINE):
    start, end = extent(part, line)
    sheets.canvas.setLineWidth(0.5)
    sheets.rule(Y - rise, start, end - start)


def link(sheets, part, address):
    start, end = extent(part)
    sheets.canvas.linkURL(address, (start, HEIGHT - Y - 2, end, HEIGHT - Y + 9))


@pytest.mark.parametrize("rises", [[2.8], [2.0, 3.6]])
def test_struck_text_is_flagged_marked_and_left_out(sheets, rises):
    sheets.line(LINE, Y)
    for rise in rises:
        stroke(sheets, "ninety", rise)
    frames = frames_of(sheets)
    assert [span.text for span in frames[1].spans if "struck" in span.flags] == ["ninety"]
    assert frames[1].blocks[0].text == LINE
    assert written(frames, "markdown") == "Moor within ~~ninety~~ thirty days of the notice.\n"
    assert written(frames, "text") == "Moor within thirty days of the notice.\n"
    assert [chunk["text"] for chunk in chunks(frames)] == ["Moor within thirty days of the notice."]


@pytest.mark.parametrize(
    ("line", "part", "live"),
    [
        ("Pay in ninetythirty days.", "ninety", "Pay in thirty days."),
        ("Pay a fee now.", " a ", "Pay fee now."),
        ("Pay the fee at once.", " at once", "Pay the fee."),
    ],
)
def test_a_stroke_may_end_inside_a_word(sheets, line, part, live):
    sheets.line(line, Y)
    stroke(sheets, part, line=line)
    assert written(frames_of(sheets), "text") == live + "\n"


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize(("flags", "live"), [(4, "Moor within thirty days of the notice."), (2, LINE)])
def test_an_annotation_strikes_out_unless_it_is_hidden(sheets, rotation, flags, live):
    sheets.line(LINE, Y)
    sheets.canvas.save()
    (x0, x1), y0, y1 = extent("ninety"), HEIGHT - Y - 2, HEIGHT - Y + 9
    with pikepdf.open(sheets.path, allow_overwriting_input=True) as pdf:
        corners, subtype = [x0, y1, x1, y1, x0, y0, x1, y0], pikepdf.Name.StrikeOut
        pdf.pages[0].Annots = [pikepdf.Dictionary(Subtype=subtype, Rect=[0, 0, 600, 800], QuadPoints=corners, F=flags)]
        pdf.pages[0].Rotate = rotation
        pdf.save()
    assert written(pagebeam.extract(sheets.path, ocr="never", workers=1), "text") == live + "\n"


def fraction(sheets):
    sheets.line("12", Y - 7, 300)
    sheets.rule(Y - 2.5, 299, 12)
    sheets.line("35", Y + 7, 300)


OTHER_LINES = {
    "underline": lambda sheets: stroke(sheets, "ninety", -1.2),
    "overline": lambda sheets: stroke(sheets, "ninety", 7.5),
    "a table's rule": lambda sheets: sheets.rule(Y - 2.8, 40, 500),
    "a rule in pieces": lambda sheets: [sheets.rule(Y - 2.8, x, 50) for x in range(40, 540, 50)],
    "the top of a cell": lambda sheets: sheets.canvas.rect(extent("ninety")[0], HEIGHT - Y - 30, 25, 32.8),
    "fraction bar": fraction,
}


@pytest.mark.parametrize("name", OTHER_LINES)
def test_other_lines_strike_nothing(sheets, name):
    sheets.line(LINE, Y)
    OTHER_LINES[name](sheets)
    assert not [span for span in frames_of(sheets)[1].spans if span.flags == ("struck",)]


def test_only_web_and_mail_addresses_are_linked(sheets):
    sheets.line(LINE, Y)
    link(sheets, "Moor within", "https://example.org/a b)(<i>")
    link(sheets, "thirty", "javascript:alert(1)")
    link(sheets, "days", "file:///etc/passwd")
    link(sheets, "notice", "mailto:clerk@example.org")
    frames = frames_of(sheets)
    assert written(frames, "markdown") == (
        "[Moor within](https://example.org/a%20b%29%28%3Ci%3E) ninety thirty days of the "
        "[notice](mailto:clerk@example.org).\n"
    )
    assert written(frames, "text") == LINE + "\n"


def test_emphasis_is_kept_but_not_in_a_heading(sheets):
    sheets.line("Tides", 120, font=BOLD, size=16)
    sheets.paragraph(prose("Text"), 145)
    text = sheets.canvas.beginText(72, HEIGHT - Y)
    for font, words in ((BODY, "The "), (ITALIC, "Mary Ann"), (BODY, " must "), (BOLD, "not"), (BODY, " sail.")):
        text.setFont(font, 10)
        text.textOut(words)
    sheets.canvas.drawText(text)
    assert (
        written(frames_of(sheets), "markdown") == f"# Tides\n\n{prose('Text')}\n\nThe *Mary Ann* must **not** sail.\n"
    )


@pytest.mark.parametrize("spans_too", [False, True])
def test_a_redaction_shows_in_every_format(sheets, spans_too):
    def redact(page):
        for record in page.blocks + page.spans * spans_too:
            record.text = record.text.replace("ninety", "XX").replace("notice", "XX")
        return page

    sheets.line(LINE, Y)
    stroke(sheets, "within ninety")
    link(sheets, "notice", "mailto:notice@example.org")
    header, page, footer = frames_of(sheets)
    frames = [header, _mapped(PageDraft(page, Hints()), redact).page, footer]
    assert written(frames, "markdown") == "Moor ~~within XX~~ thirty days of the XX.\n"
    assert written(frames, "text") == "Moor thirty days of the XX.\n"
