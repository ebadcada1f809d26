"""Text that is easy to lose in silence: beside noise, on pictures, and under a poor OCR layer."""

import random

import pytest
from PIL import Image, ImageDraw

from tests.ocr.pages import A4, LINES, TEXT, codes, image_of, pdf, photo, picture, read, scan, text, text_of

POOR = [
    "Tbe barbour officc opcns at eigbt and c1oses",
    "wben thc 1ast fcrry has lcft tbe northcrn pier.",
    "Visitors shou1d bring tbeir tickcts witb tbem.",
]


def layered(shown, layer):
    return pdf(picture(image_of(text(shown))), text(layer, mode=3))


def scribbles(rows):
    """Rows of marks that are shaped like letters, and are none."""
    image, chance = Image.new("L", (940, 660), 255), random.Random(0)
    for y in range(20, 20 + 36 * rows, 36):
        for x in range(40, 880, 19):
            points = [(x + chance.randrange(15), y + chance.randrange(22)) for _ in range(6)]
            ImageDraw.Draw(image).line(points, 0, 2)
    return picture(image)


def test_a_poor_layer_is_read_again(tmp_path):
    page, footer = read(tmp_path, layered(LINES, POOR))
    assert (text_of(page), page.errors, footer.extraction_quality.overall_quality) == (TEXT, [], "high")


def test_a_poor_layer_that_stays_is_called_poor(tmp_path):
    for data, mode in ((layered(LINES, POOR), "never"), (layered(LINES[:1], POOR), "auto")):
        page, footer = read(tmp_path, data, ocr=mode)
        assert (text_of(page), codes(page)) == (" ".join(POOR), [("OCR_LOW_CONFIDENCE", "warning")])
        assert max(span.confidence for span in page.spans) < 0.5
        assert (page.page_type, footer.status, footer.extraction_quality.overall_quality) == ("scanned", "ok", "low")


@pytest.mark.parametrize(
    ("layer", "confidence"),
    [
        (LINES, 1),
        (["Le bureau du port ouvre à huit heures et ferme", "lorsque le dernier bac a quitté la jetée nord."], 1),
        (["Das Hafenbüro öffnet um acht und schließt, wenn", "die letzte Fähre abgelegt hat. Bitte nicht rauchen."], 1),
        ([*LINES, "Plcase wait bcside the gate until called"], 0.93),
    ],
    ids=["English", "French", "German", "two mistakes"],
)
def test_a_sound_layer_is_kept_in_any_language(tmp_path, layer, confidence):
    page, footer = read(tmp_path, layered(LINES, layer))
    assert (text_of(page), page.errors, footer.extraction_quality.ocr_fraction) == (" ".join(layer), [], 0)
    assert footer.extraction_quality.avg_confidence == pytest.approx(confidence, abs=0.01)


def test_noise_does_not_cost_a_page_its_caption(tmp_path, only_languages):
    only_languages()
    page, _ = read(tmp_path, scan(scribbles(7), text(["The harbour at night"], 120, 30)))
    assert (text_of(page), len(page.errors)) == ("The harbour at night", 1)


def test_an_unreadable_page_is_an_error(tmp_path, only_languages):
    only_languages()
    page, footer = read(tmp_path, scan(scribbles(16)))
    assert (page.spans, [severity for _, severity in codes(page)], footer.status) == ([], ["error"], "partial")
    assert "--ocr-engine ppocr" in page.errors[0].hint


def test_light_labels_in_dark_shapes_that_lines_join(tmp_path):
    steps = [("Check the ticket", 20, 180), ("Board the ferry", 190, 110), ("Leave the pier", 20, 40)]

    def chart(canvas):
        canvas.setLineWidth(1)
        canvas.lines([(80, 180, 250, 120), (250, 120, 80, 50)])
        for _, x, y in steps:
            canvas.roundRect(x, y - 12, 120, 34, 6, fill=1)

    page, _ = read(tmp_path, scan(chart, *(text([label], x + 18, y, grey=1) for label, x, y in steps)))
    assert sorted(block.text for block in page.blocks if block.text) == sorted(label for label, *_ in steps)


@pytest.mark.parametrize(("grey", "native"), [(0.62, []), (1, ["Printed in June"])])
def test_a_title_on_a_photograph_in_a_middle_tone_or_beside_native_text(tmp_path, grey, native):
    backdrop = photo().convert("L")
    backdrop.paste(backdrop.crop((0, 40, 640, 130)).point(lambda level: level // 3), (0, 40))
    title = text(["Annual Report"], 80, 720, "Helvetica-Bold", 36, grey=grey)
    cover = picture(image_of(picture(backdrop, (0, 0, *A4)), title, size=A4, dpi=150), (0, 0, *A4), jpeg=True)
    page, _ = read(tmp_path, pdf(cover, text(native, 80, 300), size=A4))
    assert text_of(page) == " ".join(["Annual Report", *native])


def test_an_image_of_text_that_fills_a_slide_with_native_words(tmp_path):
    size = (640, 360)
    slide = picture(image_of(text(size=20, y=250), size=size, dpi=110), (0, 0, *size))
    page, _ = read(tmp_path, pdf(slide, text(["Opening hours"], 200, 100, size=20), size=size))
    assert text_of(page) == f"{TEXT} Opening hours"
