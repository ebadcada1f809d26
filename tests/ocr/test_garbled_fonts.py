import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagebeam.content.items import Style, Word
from pagebeam.ocr.garbled_fonts import find_garbled
from tests.ocr.pages import TEXT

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
GARBLED = {
    "Kruti Dev": "canjxkg dk dk;kZy; vkB cts [kqyrk gS vkSj vkf[kjh ukSdk ds tkus ij can gksrk gS " * 2
    + "Hkkjr ,d fo'kky ns'k gS ftldh jkt/kkuh fnYyh gS ;gk¡ vusd Hkk\"kk,¡ cksyh tkrh gSaA",
    "Bamini": "Jiwkf mYtyfk; vl;L kzpf;Fj; jpwf;fg;gLk; filrpg; glF Gwg;gl;lJk; %lg;gLk; jkpo; nkhop kpfTk; gioikahdJ",
    "Cyrillic as Latin-1": GOOD["Russian"].encode("cp1251").decode("latin-1"),
    "replacement characters": TEXT.replace("e", "\ufffd"),
}


def garbled_in(content):
    style = Style("Body", 10)
    return find_garbled([Word(word, 0, 0, 1, 1, style) for word in content.split()])[0]


@pytest.mark.parametrize("name", GOOD)
def test_good_text_is_not_garbled(name):
    assert garbled_in(GOOD[name]) == []


@pytest.mark.parametrize("name", GARBLED)
def test_garbled_is_found(name):
    assert len(garbled_in(GARBLED[name])) == len(GARBLED[name].split())


@given(st.lists(st.sampled_from(" ".join(GOOD[name] for name in ("Czech", "Welsh", "Turkish", "numbers")).split())))
def test_no_choice_of_good_words_is_garbled(words):
    assert garbled_in(" ".join([TEXT, *words])) == []


def test_names_in_a_typewriter_font_beside_prose_are_not_garbled():
    prose, code = Style("Body", 10), Style("Typewriter", 10)
    code.mono = True
    kinds, modes = ("bmp", "png", "jpeg", "tiff", "gif", "pdf"), ("cmyk", "rgb", "pack", "gamma", "dump")
    names = [f"{kind}_{mode}" for kind in kinds for mode in modes]
    words = [Word(name, 0, 0, 1, 1, code) for name in names]
    assert find_garbled(words)[0] == words
    assert find_garbled([*words, *(Word(word, 0, 0, 1, 1, prose) for word in (TEXT * 2).split())])[0] == []
