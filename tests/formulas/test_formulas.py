"""samples/libreoffice.pdf is a Word file of equations, printed by LibreOffice."""

import io
import random
import re
from pathlib import Path

import pikepdf
import pytest
from reportlab.pdfgen.canvas import Canvas

import pagebeam
from pagebeam.formats.registry import encode
from pagebeam.records.page import BlockKind

SAMPLES = Path(__file__).with_name("samples")
SOURCE = (SAMPLES / "tex.tex").read_text()
DISPLAYS = [latex for latex in re.findall(r"\\filler\\\[(.*)\\\]", SOURCE) if "underline" not in latex]


@pytest.fixture(scope="module")
def tex():
    return pagebeam.read(SAMPLES / "tex.pdf", ocr="never")


def latex_of(document):
    return [span.latex for page in document.pages for span in page.spans if span.latex]


def typeset(*lines):
    """A line is runs of (font, size, rise, text)."""
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    for number, runs in enumerate(lines):
        x = 72
        for font, size, rise, text in runs:
            canvas.setFont(font, size)
            canvas.drawString(x, 700 - 30 * number + rise, text)
            x += canvas.stringWidth(text)
    canvas.save()
    return pagebeam.read(file.getvalue(), ocr="never")


def roman(text):
    return "Times-Roman", 11, 0, text


def italic(text):
    return "Times-Italic", 11, 0, text


def sign(text):
    return "Symbol", 11, 0, text


@pytest.mark.parametrize("latex", DISPLAYS)
def test_a_displayed_formula_comes_back_as_it_was_typed(tex, latex):
    assert f"\n\n$${latex}$$\n\n" in tex.markdown
    assert latex in [block.latex for page in tex.pages for block in page.blocks]
    assert f"$${latex}$$" in "".join(chunk.text for chunk in tex.chunks())


def test_inline_formulas_stay_in_their_sentence(tex):
    assert r"a height $h_{i}^{2}$ for each port, and the ratio $\frac{a + b}{c}$ for each" in tex.markdown
    assert "a height h_i^2 for each port, and the ratio (a + b)/c for each" in tex.text
    assert "x = (−b ± √(b^2 − 4ac))/(2a)" in tex.text


def test_a_number_stays_apart_from_its_equation(tex):
    (block,) = [block for page in tex.pages for block in page.blocks if block.latex == "E = mc^{2}"]
    assert block.text == "E = mc^2 (1)"
    assert "$$E = mc^{2}$$\n\n(1)\n" in tex.markdown


def test_money_units_marks_and_accents_are_no_formulas(tex):
    (paragraph,) = [line for line in tex.markdown.splitlines() if line.startswith("A gauge")]
    assert "$" not in paragraph.replace("\\$", "")
    assert r"costs \$5 or \$6" in paragraph
    assert "Poincaré" in paragraph


def test_a_structure_that_is_not_known_is_flat_and_doubtful(tex):
    (block,) = [block for page in tex.pages for block in page.blocks if block.text.endswith("= z")]
    assert (block.kind, block.latex, block.confidence) == (BlockKind.FORMULA, None, 0.5)


def test_cells_have_formulas_and_keep_their_columns(tex):
    assert "| North | $\\vert x\\vert^{2}$ | 12 |\n| South | $\\alpha_{1}$ | 15 |" in tex.markdown


def test_ruled_text_and_rows_of_numbers_are_no_formulas(tex):
    assert "Take the readings $r_{k}$ of all" in tex.markdown
    assert "Spring" in tex.text
    assert not [latex for latex in latex_of(tex) if "Spring" in latex or "approx" in latex]


def test_an_equation_editors_formulas():
    assert latex_of(pagebeam.read(SAMPLES / "libreoffice.pdf", ocr="never")) == [
        r"x = \frac{-b \pm \sqrt{b^{2} - 4ac}}{2a}",
        r"\sum_{i=1}^{n}i^{2} = \frac{n(n + 1)(2n + 1)}{6}",
        r"\int_{0}^{\infty}e^{-x^{2}}dx = \frac{\sqrt{\pi}}{2}",
        r"A = \begin{pmatrix} a & b \\ c & d \end{pmatrix}",
        r"f(x) = \begin{cases} 1 & x > 0 \\ 0 & x \leq 0 \end{cases}",
        r"\hat{y}_{i} = \alpha + \beta\bar{x}",
        r"y = \left( \frac{a + b}{c} \right)^{2} + \sqrt[3]{x}",
        r"\frac{\lim_{x\to 0}\sin x}{x} = 1",
        "E = mc^{2}",
    ]


OPENTYPE = [
    r"x = \frac{-b \pm \sqrt{b^{2} - 4ac}}{2a}",
    r"(x + a)^{n} = \sum_{k=0}^{n}\binom{n}{k}x^{k}a^{n-k}",
    r"f(x) = a_{0} + \sum_{n=1}^{\infty}\left( a_{n}\cos\frac{n\pi x}{L} + b_{n}\sin\frac{n\pi x}{L} \right)",
    r"\int_{0}^{\infty}e^{-x^{2}}dx = \frac{\sqrt{\pi}}{2}",
    r"A = \begin{pmatrix} a & b \\ c & d \end{pmatrix}",
    r"\hat{y}_{i} = \alpha + \beta x_{i}",
    r"\lim_{n\to\infty}\left( 1 + \frac{1}{n} \right)^{n} = e",
    r"A = \pi r^{2}",
    "r",
    "xx",
]


def test_opentype_maths():
    assert latex_of(pagebeam.read(SAMPLES / "opentype.pdf", ocr="never")) == OPENTYPE


def test_a_map_that_doubles_each_letter_and_loses_the_large_signs():
    with pikepdf.open(SAMPLES / "opentype.pdf") as pdf:
        for font in pdf.pages[0].Resources.Font.values():
            doubled = re.sub(rb"<(D835\w{4})>", rb"<\1\1>", font.ToUnicode.read_bytes())
            font.ToUnicode.write(re.sub(rb"> <(221A|2211|222B)>", b"> <FFFD>", doubled))
        pdf.save(file := io.BytesIO())
    assert latex_of(pagebeam.read(file.getvalue(), ocr="never")) == OPENTYPE


@pytest.mark.parametrize("seed", range(5))
def test_an_equation_that_is_drawn_font_by_font(seed):
    passes = [
        [("Times-Italic", 12, "y", 100, 0), ("Times-Italic", 12, "a", 121, 7.5), ("Times-Italic", 12, "b", 139, 7.5)],
        [("Times-Italic", 12, "c", 130, -9.3), ("Times-Italic", 12, "x", 160, 0), ("Times-Italic", 12, "z", 191, 0)],
        [("Times-Roman", 7, "2", 166, 5.3)],
        [("Symbol", 12, "=", 109, 0), ("Symbol", 12, "+", 129.5, 7.5), ("Symbol", 12, "−", 149.5, 0)],
        [("Symbol", 12, "+", 173, 0)],
    ]
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    canvas.setFont("Times-Roman", 12)
    canvas.drawString(72, 730, "The readings of the gauge are taken each morning, and this relation holds between them")
    canvas.setLineWidth(0.5)
    canvas.line(120, 703, 146, 703)
    canvas.lines([(183, 703.5, 184.5, 704.5), (184.5, 704.5, 187, 699), (187, 699, 190, 710), (190, 710, 197, 710)])
    for glyphs in random.Random(seed).sample(passes, len(passes)):
        for font, size, text, x, rise in reversed(glyphs):
            canvas.setFont(font, size)
            canvas.drawString(x, 700 + rise, text)
    canvas.setFont("Times-Roman", 12)
    canvas.drawString(72, 665, "where the terms have their usual meaning, as the harbour's tide tables give it.")
    canvas.save()
    assert latex_of(pagebeam.read(file.getvalue(), ocr="never")) == [r"y = \frac{a + b}{c} - x^{2} + \sqrt{z}"]


def test_symbols_in_prose_are_no_formulas():
    document = typeset(
        [
            roman("The layer is 5 "),
            sign("μ"),
            roman("m thick at 20 "),
            sign("±"),
            roman(" 2 degrees in the "),
            sign("α"),
        ],
        [
            roman("Costs "),
            sign("="),
            roman(" $40 "),
            sign("+"),
            roman(" $2 for the "),
            italic("in vivo"),
            roman(" trial"),
        ],
    )
    assert latex_of(document) == []


def test_a_phi_is_known_by_its_shape():
    document = typeset(
        [roman("Let "), italic("x"), sign(" = φ + ϕ")]
    )  # Symbol has the stroked one at the curly one's code.
    assert latex_of(document) == [r"x = \phi + \varphi"]


def test_a_pdfs_characters_never_become_commands_or_markup():
    chance = random.Random(1)
    pieces = ["\\input", "\\", "{", "}", "$", "%", "#", "&", "_", "^", "~", "`", "<b>", "[x](y)", "*", "|", "a", "2"]
    lines = [
        [
            roman("Let "),
            italic("x"),
            sign(" = "),
            italic("y"),
            ("Times-Italic", 7, 4, "".join(chance.choices(pieces, k=2))),
        ]
        for _ in range(22)
    ]
    lines.append([roman("Let "), italic("x"), sign(" = "), italic("y"), roman("\\input")])
    written = latex_of(typeset(*lines))
    assert len(written) > 5
    for latex in written:
        assert set(re.findall(r"\\([a-zA-Z]+)", latex)) <= {
            "setminus",
            "ast",
            "vert",
            "mathrm",
            "hat",
            "tilde",
            "grave",
        }
        assert not re.search(r"[$`*|&~]|\]\(|<\w|(?<!\\)[%#]", latex)


@pytest.mark.parametrize("edited", [("blocks",), ("spans",), ("blocks", "spans")])
def test_an_edit_takes_the_latex_with_it(tex, edited):
    def redact(page):
        for item in (item for name in edited for item in getattr(page, name)):
            item.text = item.text.replace("mc^2", "█").replace("(a + b)/c", "█")
        return page

    redacted = tex.map_pages(redact)
    for name in ("markdown", "chunks", "ndjson"):
        output = b"".join(encode(redacted.frames(), name, redacted.options)).decode()
        assert "mc^{2}" not in output
        assert "frac{a + b}{c}" not in output
        assert "h_{i}^{2}" in output
