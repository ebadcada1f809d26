"""Latin letters that an engine lacks are read by another language, or the page says that they were not."""

import pytest

from tests.ocr.pages import LINES, codes, read, scan, text, text_of

VIETNAMESE = [
    "Văn phòng cảng mở cửa lúc tám giờ và đóng cửa",
    "khi chuyến phà cuối cùng đã rời bến phía bắc.",
    "Hành khách cần mang theo vé và giấy tờ tùy thân.",
]
ROMANIAN = [
    "după ce ultima navă a părăsit țărmul. Călătorii",
    "trebuie să își țină biletele și cărțile în mână.",
]

GERMAN = [
    "Das Hafenbüro öffnet um acht und schließt erst,",
    "wenn die letzte Fähre den Anleger verlassen hat.",
    "Besucher müssen ihre Karten immer mitbringen.",
]


def page_of(lines):
    return scan(text(lines, 10, font="DejaVu", size=10))


@pytest.mark.parametrize("engine", ["tesseract", "ppocr"])
def test_vietnamese_is_read_if_its_language_is_installed(tmp_path, only_languages, models, engine):
    only_languages("deu", "vie")
    page, _ = read(tmp_path, page_of(VIETNAMESE), ocr_engine=engine, ocr_models=models)
    assert (text_of(page), page.errors) == (" ".join(VIETNAMESE), [])


@pytest.mark.parametrize("engine", ["tesseract", "ppocr"])
def test_otherwise_the_page_says_so(tmp_path, only_languages, models, engine):
    only_languages("deu")
    page, _ = read(tmp_path, page_of(VIETNAMESE), ocr_engine=engine, ocr_models=models)
    assert codes(page) == [("OCR_LOW_CONFIDENCE", "warning")]
    assert "accents" in page.errors[0].message


def test_letters_that_only_the_larger_recogniser_has(tmp_path, models):
    page, _ = read(tmp_path, page_of(ROMANIAN), ocr_engine="ppocr", ocr_models=models)
    assert (text_of(page), page.errors) == (" ".join(ROMANIAN), [])


def test_a_page_whose_common_words_are_german_is_read_in_german(tmp_path, only_languages):
    only_languages("deu", "vie")
    page, _ = read(tmp_path, page_of(GERMAN))
    assert (text_of(page), page.errors) == (" ".join(GERMAN), [])


def test_without_that_language_the_page_names_it(tmp_path, only_languages):
    only_languages()
    page, _ = read(tmp_path, page_of(GERMAN))
    assert codes(page) == [("OCR_LOW_CONFIDENCE", "warning")]
    assert "tesseract-ocr-deu" in page.errors[0].hint


def test_one_name_that_lost_its_accent_is_noticed(tmp_path):
    page, _ = read(tmp_path, page_of([*LINES, "The ship sails to São Paulo."]))
    assert codes(page) == [("OCR_LOW_CONFIDENCE", "warning")]
    assert "A few words" in page.errors[0].message
