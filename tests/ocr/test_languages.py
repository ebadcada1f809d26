from tests.ocr.pages import asian_scan, read, text_of

LINES = [
    "港の事務所は朝八時に開きます",
    "必ず切符をお持ちください",
    "荷物は正午まで預かります",
    "夜は船の数が少なくなります",
]


def test_an_installed_language_is_used_if_none_was_named(tmp_path, only_languages):
    only_languages("jpn", "jpn_vert", "deu")
    for vertical in (False, True):
        page, _ = read(tmp_path, asian_scan(LINES, vertical=vertical))
        assert (text_of(page).replace(" ", ""), page.errors) == ("".join(LINES), [])
    page, footer = read(tmp_path, asian_scan(LINES), ocr_lang="deu")
    assert (page.spans, footer.status) == ([], "partial")


def test_vertical_japanese_in_its_own_language(tmp_path):
    page, _ = read(tmp_path, asian_scan(LINES, vertical=True), ocr_lang="jpn_vert")
    assert text_of(page).replace(" ", "") == "".join(LINES)
    x0, y0, x1, y1 = page.spans[0].bbox
    assert y1 - y0 > x1 - x0
