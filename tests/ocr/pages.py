"""Small pages for OCR, since Tesseract's time grows with their text."""

import io

import numpy as np
import pikepdf
import pypdfium2
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

import pagebeam

SIZE = WIDTH, HEIGHT = 340, 240
A4 = (595, 842)
LINES = [
    "The harbour office opens at eight and closes",
    "when the last ferry has left the northern pier.",
    "Visitors should bring their tickets with them.",
]
TEXT = " ".join(LINES)

pdfmetrics.registerFont(TTFont("DejaVu", "DejaVuSans.ttf"))


def pdf(*layers, size=SIZE):
    """One page, drawn by each of these functions of a canvas."""
    made = io.BytesIO()
    canvas = Canvas(made, pagesize=size, invariant=True)
    for layer in layers:
        canvas.saveState()
        layer(canvas)
        canvas.restoreState()
    canvas.showPage()
    canvas.save()
    return made.getvalue()


def text(lines=LINES, x=40, y=180, font="Helvetica", size=11, mode=0, grey=0):
    def draw(canvas):
        canvas.setFillGray(grey)
        block = canvas.beginText(x, y)
        block.setFont(font, size, 1.35 * size)
        block.setTextRenderMode(mode)
        block.textLines(lines)
        canvas.drawText(block)

    return draw


def picture(image, box=(0, 0, *SIZE), *, jpeg=False):
    if jpeg:
        image.save(file := io.BytesIO(), "JPEG", quality=90)
    return lambda canvas: canvas.drawImage(ImageReader(file if jpeg else image), *box)


def image_of(*layers, size=SIZE, dpi=200):
    with pypdfium2.PdfDocument(pdf(*layers, size=size)) as document:
        return document[0].render(dpi / 72, grayscale=True).to_pil().copy()


def scan(*layers, angle=0, size=SIZE, dpi=200):
    """A picture of the layers, turned anticlockwise."""
    image = image_of(*layers, size=size, dpi=dpi).rotate(angle, Image.BICUBIC, expand=angle % 90 == 0, fillcolor=255)
    size = size[::-1] if angle % 180 == 90 else size
    return pdf(picture(image, (0, 0, *size)), size=size)


def asian_scan(lines, *, vertical=False):
    """Chinese or Japanese in rows, or in columns from right to left."""
    image, font = Image.new("L", (1800, 1800), 255), ImageFont.truetype("wqy-microhei.ttc", 80)
    for row, line in enumerate(lines):
        for at, letter in enumerate(line):
            corner = (1600 - 140 * row, 100 + 82 * at) if vertical else (100 + 82 * at, 100 + 140 * row)
            ImageDraw.Draw(image).text(corner, letter, 0, font)
    return pdf(picture(image.reduce(2), (0, 0, 300, 300)), size=(300, 300))


def photo(seed=0):
    """Smooth shapes of every tone, with grain."""
    random = np.random.default_rng(seed)
    shapes = Image.fromarray(random.integers(0, 256, (9, 12, 3), np.uint8)).resize((640, 480), Image.BICUBIC)
    return Image.fromarray((np.asarray(shapes) + random.normal(0, 5, (480, 640, 1))).clip(0, 255).astype(np.uint8))


def remapped(lines, meaning):
    """A page that shows the lines, in a font whose Unicode map gives `meaning` of each code."""
    pairs = " ".join(f"<{code:02x}> <{meaning(code):04x}>" for code in range(33, 127))
    cmap = f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange 94 beginbfchar {pairs} endbfchar endcmap"
    with pikepdf.open(io.BytesIO(pdf(text(lines)))) as document:
        for font in document.pages[0].Resources.Font.values():
            font.ToUnicode = document.make_stream(cmap.encode())
        document.save(made := io.BytesIO())
    return made.getvalue()


def outlined(lines=LINES):
    """The lines as filled paths, one for each letter."""

    def draw(canvas):
        for row, line in enumerate(lines):
            for at, letter in enumerate(line):
                left = 30 + pdfmetrics.stringWidth(line[:at], "Helvetica", 13)
                if letter != " ":
                    canvas.drawPath(_traced(canvas, letter, left, 180 - 18 * row), stroke=0, fill=1)

    return draw


def _traced(canvas, letter, left, baseline):
    import cv2

    ink = np.asarray(image_of(text([letter], 2, 5, size=13), size=(20, 20), dpi=720)) < 128
    path = canvas.beginPath()
    for contour in cv2.findContours(ink.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        points = cv2.approxPolyDP(contour, 0.8, True)[:, 0] / [10, -10] + [left - 2, baseline + 15]
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        path.close()
    return path


def read(folder, data, **options):
    """The page and the footer of a one-page document."""
    (folder / "page.pdf").write_bytes(data)
    _, page, footer = pagebeam.extract(folder / "page.pdf", workers=1, **options)
    return page, footer


def text_of(page):
    return " ".join(block.text for block in page.blocks if block.text)


def codes(page):
    return [(error.code, error.severity) for error in page.errors]
