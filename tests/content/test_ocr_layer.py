"""However an OCR program set its invisible words, they are read as the print has them."""

import textwrap

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

LEFT = "The harbour office opens at eight and closes when the last ferry has left the northern pier. " * 6
RIGHT = "Gardens on the southern slope get more sun than those in the valley below them do in May. " * 6
LAYERS = ["overrunning", "overrunning with spaces", "stretched", "stretched with spaces", "oversized"]


def placed(line, x, width=None):
    """Each word, where it starts and how wide it is printed."""
    widths = [stringWidth(word, "Times-Roman", 11) for word in line.split()]
    space = (width - sum(widths)) / (len(widths) - 1) if width else 2.75
    return [(word, x + sum(widths[:n]) + n * space, widths[n]) for n, word in enumerate(line.split())]


def lay(sheet, rows, layer, pitch):
    sheet.image(0, 0, 600, 800, grey=240)
    size = 18 if layer == "oversized" else 11
    for number, row in enumerate(rows):
        for (word, x, width), after in zip(row, [*row[1:], None], strict=True):
            text = word + " " * layer.endswith("spaces")
            width = after[1] - x if after and layer.startswith("stretched") else width
            scale = 1 if layer.startswith("overrunning") else width / stringWidth(text, "Helvetica", size)
            sheet.text(text, round(x, 2), 700 - pitch * number, size, state=f"3 Tr {100 * scale:.2f} Tz")


@pytest.mark.parametrize("layer", LAYERS)
def test_columns_stay_apart(sheet, layer):
    left, right = (textwrap.wrap(text, 47)[:10] for text in (LEFT, RIGHT))
    lay(sheet, [placed(a, 70, 220) + placed(b, 305, 220) for a, b in zip(left, right, strict=True)], layer, 13)
    assert " ".join(sheet.blocks()) == " ".join(left + right)


@pytest.mark.parametrize("layer", LAYERS)
def test_margin_numbers_stay_out_of_the_text(sheet, layer):
    lines = textwrap.wrap(LEFT * 3, 85)[:18]
    rows = [placed(str(n), 88 - 5.5 * len(str(n))) + placed(line, 99) for n, line in enumerate(lines, 1)]
    lay(sheet, rows, layer, 22)
    assert " ".join(block.text for block in sheet.read().blocks if block.kind != "footer") == " ".join(lines)


def test_a_layer_of_single_letters_keeps_its_words(sheet):
    sheet.image(0, 0, 600, 800, grey=240)
    for place, letter in enumerate("north pier"):
        sheet.text(letter.strip(), 100 + 6 * place, font="C", state="3 Tr")
    assert sheet.blocks() == ["north pier"]
