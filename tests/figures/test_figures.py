import io
import random

import pyarrow.parquet as pq
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import pagebeam
from pagebeam.formats.batch import BatchWriter
from pagebeam.records.diagnostics import DocumentError
from tests.lake.lakes import pagebeam as run

PROSE = "The tide tables of the harbour were drawn up from the readings of many years, and they give the height."
CAPTIONS = ["Figure 1: Two gauges, side by side.", "Figure 2: The harbour at noon."]


def picture(width, height, kind):
    noise = Image.frombytes("RGB", (16, 16), random.Random(width).randbytes(768)).resize((width, height))
    noise.save(file := io.BytesIO(), kind)
    return ImageReader(io.BytesIO(file.getvalue()))


def prose(canvas, top):
    canvas.setFont("Times-Roman", 11)
    for line in range(5):
        canvas.drawString(72, top - 13 * line, PROSE)


def chart(canvas, left, label):
    canvas.setFillColorRGB(1, 0, 0)
    for bar in range(6):
        canvas.circle(left + 15 + 22 * bar, 490 + 15 * bar, 14, stroke=0, fill=1)
    canvas.setFillColorRGB(0, 0, 0)
    canvas.setFont("Helvetica", 7)
    canvas.drawString(left + 10, 570 - left / 10, label)


@pytest.fixture(scope="module")
def pdf():
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    for caption in CAPTIONS:
        canvas.drawImage(picture(64, 64, "png"), 480, 770, 50, 50)
        if caption is CAPTIONS[0]:
            canvas.setFont("Times-Bold", 16)
            canvas.drawString(72, 700, "1 Readings")
            chart(canvas, 100, "north")
            chart(canvas, 330, "south")
        else:
            canvas.drawImage(picture(1200, 480, "jpeg"), 150, 476, 300, 120)
        prose(canvas, 675)
        canvas.drawCentredString(297, 455, caption)
        prose(canvas, 420)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def test_panels_make_one_figure_and_logos_none(pdf):
    figures = pagebeam.read(pdf, ocr="never").figures
    assert [(each.ordinal, each.page_number, each.caption, each.heading, sorted(each.labels)) for each in figures] == [
        (0, 1, CAPTIONS[0], "1 Readings", ["north", "south"]),
        (1, 2, CAPTIONS[1], "1 Readings", []),
    ]
    assert figures[0].bbox == pytest.approx((101, 476, 469, 579), abs=1)


@pytest.mark.parametrize("given", [bytes, io.BytesIO])
def test_images_outlive_the_copy_of_given_bytes(pdf, given):
    document = pagebeam.read(given(pdf), ocr="never").map_pages(lambda page: page)
    drawing, photograph = (figure.image() for figure in document.figures)
    assert (drawing.format, drawing.getpixel((44, drawing.height - 44))) == ("PNG", (255, 0, 0))
    assert (photograph.format, photograph.size) == ("JPEG", (1200, 480))


def test_an_image_stays_under_the_pixel_limit():
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    canvas.drawImage(picture(2000, 1000, "jpeg"), 150, 476, 300, 150)
    prose(canvas, 420)
    canvas.save()
    image = pagebeam.read(file.getvalue(), ocr="never", max_megapixels=1).figures[0].image()
    assert image.size == (1414, 707)


def test_a_source_that_has_changed_costs_only_the_images(pdf, tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(pdf)
    document = pagebeam.read(path, ocr="never")
    path.write_bytes(b"%PDF-1.4 something else")
    with pytest.raises(DocumentError):
        document.figures[0].image()
    with BatchWriter(["figures"], str(tmp_path), "s", document.options) as writer:
        writer.write(document.source, document.frames())
    rows = pq.read_table(tmp_path / "figures").to_pylist()
    assert [(row["caption"], row["image"]) for row in rows] == [(caption, None) for caption in CAPTIONS]
    assert all(row["error"].startswith("SOURCE_CHANGED") for row in rows)


def test_a_job_keeps_the_table_current(pdf, tmp_path):
    (sources := tmp_path / "pdfs").mkdir()
    for name in "ab":
        (sources / f"{name}.pdf").write_bytes(pdf)

    def rows_after(*flags):
        done = run("run", sources, "-o", tmp_path / "lake", "--format=figures", "--ocr=never", "--workers=1", *flags)
        assert done.returncode == 0, done.stderr
        rows = pq.read_table(tmp_path / "lake/figures").to_pylist()
        return sorted((row["uri"][-5:], row["media_type"], Image.open(io.BytesIO(row["image"])).format) for row in rows)

    both = [(name, *kind) for name in ("a.pdf", "b.pdf") for kind in (("image/jpeg", "JPEG"), ("image/png", "PNG"))]
    assert rows_after() == both
    (sources / "a.pdf").unlink()
    assert rows_after("--prune") == both[2:]


def one_page(draw, caption_y):
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    prose(canvas, 780)
    draw(canvas)
    canvas.setFont("Times-Roman", 11)
    canvas.drawCentredString(297, caption_y, CAPTIONS[1])
    prose(canvas, caption_y - 40)
    canvas.save()
    return pagebeam.read(file.getvalue(), ocr="never").figures


def test_a_listing_with_a_figures_caption_is_a_figure():
    def draw(canvas):
        canvas.setFont("Courier", 11)
        for line in range(6):
            canvas.drawString(150, 680 - 13 * line, f"height[{line}] = gauge.read(port={line}) * scale;")

    (figure,) = one_page(draw, 590)
    assert (figure.caption, len(figure.labels)) == (CAPTIONS[1], 6)


def test_a_figure_reaches_down_to_a_distant_caption():
    (figure,) = one_page(lambda canvas: canvas.drawImage(picture(300, 120, "png"), 150, 580, 300, 120), 470)
    assert figure.caption == CAPTIONS[1]
    assert 478 < figure.bbox[1] < 490


def test_a_drawing_of_plain_rules_is_whole():
    def draw(canvas):
        canvas.rect(180, 560, 230, 130)
        canvas.drawString(280, 570, "basin")

    (figure,) = one_page(draw, 535)
    x0, y0, x1, y1 = figure.bbox
    assert x0 < 180 and 540 < y0 < 560 and x1 > 410 and 690 < y1 < 726


def test_a_caption_straight_under_prose_has_no_figure():
    assert one_page(lambda canvas: None, 700) == []


def test_blank_room_over_a_caption_is_no_image():
    (figure,) = one_page(lambda canvas: None, 500)
    with pytest.raises(DocumentError, match="Nothing is drawn"):
        figure.image()
