"""samples/libreoffice.pdf is a Word file of equations, printed by LibreOffice."""

import io
import random
import re
from pathlib import Path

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
