"""Pages that must not cost any OCR."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagebeam.content.items import Style, Word
from pagebeam.extraction import tasks
from pagebeam.ocr.junk import find_junk
from pagebeam.records.options import Options
from pagebeam.sources.source import Source
from tests.ocr.pages import A4, LINES, TEXT, codes, image_of, pdf, photo, picture, read, remapped, text, text_of

GOOD = {
    "Czech": "Přístavní úřad otvírá v osm a zavírá, když čtvrtý přívoz odpluje; strč prst skrz krk, vlk zmrzl.",
    "Polish": "Kapitanat portu otwiera się o ósmej, a zamyka, gdy ostatni prom wypłynie ze Szczebrzeszyna w dżdżu.",
    "Welsh": "Mae swyddfa'r harbwr yn agor am wyth ac yn cau pan fydd y cwch olaf wedi gadael y glanfa ogleddol.",
    "Vietnamese": "Văn phòng cảng mở cửa lúc tám giờ và đóng cửa khi chuyến phà cuối cùng đã rời bến phía bắc.",
    "Turkish": "Liman müdürlüğü sekizde açılır ve son vapur kuzey iskelesinden ayrıldığında kapanır.",
    "Russian": "Управление порта открывается в восемь и закрывается, когда уходит последний паром.",
    "Arabic": "يفتح مكتب الميناء في الثامنة ويغلق عندما تغادر العبارة الأخيرة الرصيف الشمالي",
    "Hindi": "बंदरगाह का कार्यालय आठ बजे खुलता है और आख़िरी नौका के जाने पर बंद होता है।",
    "Japanese": "港の事務所は八時に開き、 最後のフェリーが北の桟橋を出ると閉まります。",
    "numbers": "2024 $1,204.50 (37.2%) 0.0031 +4.5e-7 12/03/2021 #417 €88,100 1:250 3×10⁴ <0.001 ±0.25",
    "formulas": "∫ f(x)dx = F(b) − F(a), where ∑ aₙxⁿ ≤ ‖x‖² and sin(θ)/cos(θ) = tan(θ) for all θ ∈ ℝ",
    "code": "for (int idx = 0; idx < count; ++idx) { buffer[idx] = strtol(argv[idx], NULL, 16) & mask; }",
    "variables": 'paste(c("X","Y")) c("X1", "Y2", x[!is.na(x)] (x+1)[x>0] x[6] x[1:10] length(x) rep(x,y) "x", "y", '
    "x[-(1:5)] max(x,y) y[x] x*y x/y x^2+y^2 exp(x) x$y x%o%y sum(x*y) x[y>0] TRUE FALSE times=4 labs sep=x",
    "genes": "ATGGCGTGCCTGGGTCCT GGCTGCGGTCCGTTGGCC TTGCGGCCGTGGCTTCGG CCGGTTGCGTCCGGTGGC " * 5,
    "a column of one name": "Customer Reference Date " + "GmbH XXXXXXXXXXXX www.hkpx.gov.hk " * 40,
}
JUNK = {
    "Kruti Dev": "canjxkg dk dk;kZy; vkB cts [kqyrk gS vkSj vkf[kjh ukSdk ds tkus ij can gksrk gS " * 2
    + "Hkkjr ,d fo'kky ns'k gS ftldh jkt/kkuh fnYyh gS ;gk¡ vusd Hkk\"kk,¡ cksyh tkrh gSaA",
    "Bamini": "Jiwkf mYtyfk; vl;L kzpf;Fj; jpwf;fg;gLk; filrpg; glF Gwg;gl;lJk; %lg;gLk; jkpo; nkhop kpfTk; gioikahdJ",
    "Cyrillic as Latin-1": GOOD["Russian"].encode("cp1251").decode("latin-1"),
    "replacement characters": TEXT.replace("e", "\ufffd"),
}


def junk_in(content):
    style = Style("Body", 10)
    return find_junk([Word(word, 0, 0, 1, 1, style) for word in content.split()])[0]


def awaits_ocr(folder, data):
    (folder / "page.pdf").write_bytes(data)
    (started,) = tasks.start([Source(str(folder / "page.pdf"))], Options(), None, 8)
    return bool(started.pieces[0].awaiting_ocr)


def chart(canvas):
    canvas.lines([(40, 40, 320, 40), (40, 40, 40, 220)])
    for bar, height in enumerate([60, 150, 110, 170, 90]):
        canvas.rect(60 + 52 * bar, 40, 30, height, fill=1)
        canvas.drawString(62 + 52 * bar, 24, str(2019 + bar))


@pytest.mark.parametrize("name", GOOD)
def test_good_text_is_not_junk(name):
    assert junk_in(GOOD[name]) == []


@pytest.mark.parametrize("name", JUNK)
def test_junk_is_found(name):
    assert len(junk_in(JUNK[name])) == len(JUNK[name].split())


@given(st.lists(st.sampled_from(" ".join(GOOD[name] for name in ("Czech", "Welsh", "Turkish", "numbers")).split())))
def test_no_choice_of_good_words_is_junk(words):
    assert junk_in(" ".join([TEXT, *words])) == []


BELOW = (50, 10, 240, 120)
PAGES = {
    "logo": lambda: [text(), picture(image_of(text(["ACME"], size=80, y=90)), (280, 205, 45, 30))],
    "photo": lambda: [text(), picture(photo(), BELOW)],
    "JPEG photo": lambda: [text(), picture(photo(), BELOW, jpeg=True)],
    "chart": lambda: [text(), picture(image_of(chart), BELOW)],
    "background": lambda: [picture(photo()), text()],
}


@pytest.mark.parametrize("name", PAGES)
def test_pictures_beside_text_are_not_routed(tmp_path, name):
    assert not awaits_ocr(tmp_path, pdf(*PAGES[name]()))
    page, footer = read(tmp_path, pdf(*PAGES[name]()))
    assert (page.page_type, text_of(page), footer.extraction_quality.ocr_fraction) == ("text", TEXT, 0)


@pytest.mark.parametrize("jpeg", [False, True])
@pytest.mark.parametrize("angle", [0, 90])
def test_an_image_of_text_beside_text_is_routed(tmp_path, angle, jpeg):
    image = image_of(text(LINES * 4, 10, 220), size=(240, 240)).rotate(angle)
    assert awaits_ocr(tmp_path, pdf(text(y=400), picture(image, (50, 60, 240, 240), jpeg=jpeg), size=(340, 480)))


PLACED = (60, 300, 340, 240)


def logo(canvas):
    canvas.circle(90, 120, 70, fill=1)
    text(["Q"], 180, 60, size=170)(canvas)


@pytest.mark.parametrize("image", [photo, lambda: image_of(logo)], ids=["photo", "logo"])
def test_a_picture_alone_on_its_page_is_not_routed(tmp_path, image):
    data = pdf(picture(image(), PLACED), size=A4)
    assert not awaits_ocr(tmp_path, data)
    assert read(tmp_path, data)[0].page_type == "figure_only"


@pytest.mark.parametrize(("size", "grey"), [(7, 0), (14, 0.9), (36, 0), (60, 0), (90, 0)])
@pytest.mark.parametrize("angle", [0, 10, 90])
def test_one_word_in_such_a_picture_is_routed(tmp_path, size, grey, angle):
    image = image_of(text(["Index"], 65, 100, size=size, grey=grey)).rotate(angle, fillcolor=255)
    assert awaits_ocr(tmp_path, pdf(picture(image, PLACED), size=A4))


def test_a_sound_ocr_layer_is_kept(tmp_path):
    page, footer = read(tmp_path, pdf(picture(image_of(text())), text(font="Courier", size=9, mode=3)))
    assert (page.page_type, footer.extraction_quality.ocr_fraction) == ("scanned", 0)
    assert [(block.kind, block.text) for block in page.blocks] == [("paragraph", TEXT)]


def test_a_few_unmapped_glyphs_are_noted_and_not_routed(tmp_path):
    page, footer = read(tmp_path, remapped(LINES, lambda code: 0xE000 if code == ord("V") else code))
    assert (page.page_type, footer.extraction_quality.ocr_fraction) == ("text", 0)
    assert codes(page) == [("GLYPH_UNMAPPED", "info")]


@pytest.mark.parametrize(
    ("layers", "page_type"), [([], "blank"), ([lambda canvas: canvas.circle(170, 120, 80)], "figure_only")]
)
def test_a_page_without_text(tmp_path, layers, page_type):
    assert not awaits_ocr(tmp_path, pdf(*layers))
    assert read(tmp_path, pdf(*layers))[0].page_type == page_type


def test_code_that_is_mostly_symbols_is_not_routed(tmp_path):
    lines = ['(x+1)[(!is.na(x)) & x>0] -> z; c("x","y")', "y <- x[-(1:5)]; {a|=~b;} ${#v[@]}%%*^?"]
    assert not awaits_ocr(tmp_path, pdf(text(lines, font="Courier", size=9)))


@pytest.mark.parametrize(("caption", "routed"), [("Figure 2. The notice.", False), ("Table 2. The notice.", True)])
def test_a_figure_in_an_article_is_left_alone(tmp_path, caption, routed):
    pasted = picture(image_of(text(y=60), size=(340, 80)), (0, 100, 340, 80))
    data = pdf(text(LINES * 5, y=420), pasted, text([caption], y=85), size=(340, 480))
    assert awaits_ocr(tmp_path, data) == routed


def test_names_in_a_typewriter_font_beside_prose_are_not_junk():
    prose, code = Style("Body", 10), Style("Typewriter", 10)
    code.mono = True
    kinds, modes = ("bmp", "png", "jpeg", "tiff", "gif", "pdf"), ("cmyk", "rgb", "pack", "gamma", "dump")
    names = [f"{kind}_{mode}" for kind in kinds for mode in modes]
    words = [Word(name, 0, 0, 1, 1, code) for name in names]
    assert find_junk(words)[0] == words
    assert find_junk([*words, *(Word(word, 0, 0, 1, 1, prose) for word in (TEXT * 2).split())])[0] == []


def test_a_page_with_an_image_for_each_line_is_judged_as_a_whole(tmp_path):
    line = picture(image_of(text(LINES[:1], 2, 3), size=(240, 12)), (0, 0, 240, 12))
    rows = [lambda canvas, row=row: (canvas.translate(40, 200 + 15 * row), line(canvas)) for row in range(70)]
    assert awaits_ocr(tmp_path, pdf(text(y=1300), *rows, size=(400, 1500)))
