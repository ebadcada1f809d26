"""Pages read by the real PP-OCRv6."""

import pytest

from tests.ocr.pages import LINES, TEXT, asian_scan, codes, pdf, read, scan, text, text_of

CHINESE = ["港口办公室每天早上八点开门，", "旅客应当随身携带船票和证件。"]
JAPANESE = ["港の事務所は朝八時に開きます。", "必ずフェリーの切符をお持ちください。"]
GREEK = [
    "Το γραφείο του λιμανιού ανοίγει στις οκτώ",
    "και κλείνει όταν φύγει το τελευταίο πλοίο",
    "Οι επισκέπτες πρέπει να έχουν πάντοτε",
    "τα εισιτήρια για κάθε διαδρομή",
]


@pytest.fixture
def ppocr(tmp_path, models):
    return lambda data: read(tmp_path, data, ocr_engine="ppocr", ocr_models=models)[0]


def test_words_have_the_places_and_sizes_of_the_print(ppocr, tmp_path):
    layers = text(["Notice to passengers"], y=205, font="Helvetica-Bold", size=16), text()
    page, (native, _) = ppocr(scan(*layers)), read(tmp_path, pdf(*layers))
    assert [(block.kind, block.text) for block in page.blocks] == [
        ("heading", "Notice to passengers"),
        ("paragraph", TEXT),
    ]
    for span, printed in zip(page.spans, native.spans, strict=True):
        assert (*span.bbox, span.size) == pytest.approx((*printed.bbox, printed.size), abs=2)
        assert span.confidence > 0.9


@pytest.mark.parametrize("angle", [90, 180, -6])
def test_a_turned_scan(ppocr, angle):
    page = ppocr(scan(text(), angle=angle))
    assert (text_of(page), page.errors) == (TEXT, [])


def test_columns_of_single_digits_keep_every_cell(ppocr):
    rows = [
        ["Route", "Boats", "Piers"],
        *([f"Island {name}", str(at), str(9 - at)] for at, name in enumerate(LINES[0].split())),
    ]
    cells = [text([cell], 46 + 95 * c, 210 - 14 * r) for r, row in enumerate(rows) for c, cell in enumerate(row)]
    (table,) = ppocr(scan(*cells)).tables
    assert [[cell.text for cell in row.cells] for row in table.rows] == rows


@pytest.mark.parametrize("lines", [CHINESE, JAPANESE], ids=["Chinese", "Japanese"])
def test_chinese_and_japanese_need_no_language(ppocr, lines):
    page = ppocr(asian_scan(lines))
    assert (text_of(page).replace(" ", ""), page.errors) == ("".join(lines), [])


def test_a_script_that_it_lacks_goes_to_tesseract(ppocr, only_languages):
    only_languages("ell")
    assert text_of(ppocr(scan(text(GREEK, 20, font="DejaVu")))).lower() == " ".join(GREEK).lower()  # κ is a small Κ.


def test_letters_that_it_leaves_out_do_not_pass_for_a_good_reading(ppocr, only_languages):
    only_languages()
    lines = ["Управление порта открывается в восемь часов", "Движение судов ночью будет ограничено."] * 2
    page = ppocr(scan(text(lines, 20, font="DejaVu")))
    assert (page.spans, codes(page)) == ([], [("OCR_SCRIPT_UNSUPPORTED", "error")])
