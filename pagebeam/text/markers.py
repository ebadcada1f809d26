# cython: infer_types=True, auto_cpdef=True
"""The forms of words that tell what a block is, in many languages.

Matching a regular expression is slow, so the functions here first look at a character or two.
"""

import re

import cython


def word_set(text: str) -> frozenset[str]:
    """A set of the words of a text."""
    return frozenset(text.split())


# Private-use characters are the bullets of Symbol and Wingdings.
_BULLETS = "•◦▪▫■□●○‣⁃∙·⦁◆◇❖►▶▸➢➣➤➔✓✔✗☐☑☒❑❒★☆♦・\uf020-\uf0ff"
ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_COUNTER = rf"(?:\d{{1,3}}|[a-zа-яα-ωא-תأ-ي가나다라마바사]|(?i:{ROMAN}))"
_MARK = rf"\(?{_COUNTER}\)|{_COUNTER}\.|\[\d{{1,3}}\]|\(?[A-Z]\)"
_CLAUSE = r"\d{1,2}(?:\.\d{1,2}){1,4}\.?"
_HAN_NUMBER = "[一二三四五六七八九十]{1,3}"
_LONGEST_ASIDE = cython.declare(cython.int, len("Источник :"))
_LONGEST_MARK = cython.declare(cython.int, 6)
_CODE_SYMBOLS = cython.declare(float, 1 / 30)  # Prose has a smaller share.

BULLET = re.compile(rf"(?:[{_BULLETS}]\s*|[-–−*o]\s+)(?=\S)")
LONE_MARK = re.compile(rf"[{_BULLETS}]|[-–−*o]|{_MARK}|{_CLAUSE}|\d{{1,2}}")
CLAUSE = re.compile(rf"{_CLAUSE}(?=\s|$)")
NOTE = re.compile(r"[1-9]\d{0,2}(?![.,]?\d)|[*∗†‡§¶¹²³⁴-⁹]")
_ITEM = re.compile(rf"(?:[{_BULLETS}①-⑳]\s*|(?:[-–−*o]|{_MARK})\s+|（\d{{1,2}}）|\d{{1,2}}[、．](?!\d))(?=\S)")

_SECTION_START = rf"\d{{1,2}}|\d{{3}}(?=\.\d+\.)|[A-Z](?! [a-z]|\. [A-Z]\. )|[IVX]{{2,5}}|{_HAN_NUMBER}(?=、)"
_SECTION = re.compile(
    rf"((?:{_SECTION_START})(?:\.\d{{1,2}})*)(?:(?:\.|-| [-–—])?\s+|[、．]\s*|\.(?=[一-鿿]))"
    r"(?=[^\W\d_]|[\"“‘'(\\]|\d\w)"
)
DIVISION_WORDS = word_set(
    """chapter part section appendix annex annexe article item kapitel teil anhang chapitre partie capítulo capitulo
    capitolo artículo articulo artikel hoofdstuk rozdział bab chương глава раздел статья"""
)
DIVISION = re.compile(
    rf"(?i:{'|'.join(sorted(DIVISION_WORDS))})\s+(?:\d+[A-Z]?|[IVXLC]+|[A-Z])\b"
    rf"|[第제]\s*(?:\d+|{_HAN_NUMBER})\s*[章节節部条장절]"
)

_CAPTION_WORDS = word_set(
    """figure fig table tab chart graph exhibit diagram plate photo scheme listing algorithm map image illustration
    abbildung abb tabelle tableau graphique figura tabla tabela tabella cuadro quadro gráfico grafico imagen imagem
    foto figuur figur tabel tabell kuva taulukko rysunek rys tabulka obr şekil tablo gambar hình bảng рисунок рис
    таблица таблиця табл εικόνα πίνακας 图 圖 図 表 図表 图表 표 그림 الشكل شكل الجدول جدول איור טבלה"""
)
_CAPTION_NUMBER = re.compile(
    r"(?:\.?\s*\(?(?:[A-Z]{1,2}[.-]?)?\d+(?:[.\-–]\d+)*[A-Za-z]?\)?|\s+(?:[IVX]+|[A-Z])\b|(?=:))"
    r"(?![\d,)]|\.\d|\s+[a-zß-ÿа-я]{2}|[にはをの所]|에)"  # Not a sentence that begins "Table 2 shows".
)
_ASIDE = re.compile(r"(?i:sources?|notes?|quelle|fuente|fonte|bron|sumber|источник|资料来源|出典|注)\s*[:：]|\(.*\)$")

_AMOUNT = re.compile(r"[$€£¥] ?\d|,(?<=\d,)\d{3}")


def is_caption(text: str) -> bool:
    """Whether the text opens with a label such as "Figure 3"."""
    return caption_label_length(text) > 0


def caption_label_length(text: str) -> cython.int:
    """How long the label is with which the text opens, or 0."""
    word: str = _label_word(text)
    start = 0
    if not word:
        return 0
    if word == "supplementary":
        start = len(word) + 1
        word = _label_word(text[start:])
    number = _CAPTION_NUMBER.match(text, start + len(word)) if word in _CAPTION_WORDS else None
    return number.end() if number else 0


def opens_division(text: str) -> bool:
    """Whether the text opens with a label such as "Chapter 3"."""
    return (text[0] in "第제" or _label_word(text) in DIVISION_WORDS) and DIVISION.match(text) is not None


def _label_word(text: str) -> str:
    """The first word in lower case, unless a plain word follows it, or nothing does."""
    end: cython.int = 0
    while end < len(text) and text[end].isalpha():
        end += 1
    return "" if end in (0, len(text)) or (end + 1 < len(text) and text[end + 1].islower()) else text[:end].lower()


def is_aside(text: str) -> bool:
    """Whether the text is in brackets, or opens as a table's source or note does."""
    for char in text[:_LONGEST_ASIDE]:
        if char in "(:：":
            return _ASIDE.match(text) is not None
    return False


def is_item(text: str) -> bool:
    """Whether the text opens with a bullet or a counter."""
    end: cython.int = text[0] in "(["
    while end < min(len(text) - 1, _LONGEST_MARK) and (text[end].isalpha() or text[end].isdecimal()):
        end += 1
    closed: cython.bint = 0 < end < len(text) - 1 and text[end] in ".)]、．" and not text[end + 1].isdecimal()
    signed: cython.bint = end == 0 and (text[0] in "-*" or text[0] > "\x7f")
    return (signed or closed or (end == 1 and text[0] == "o")) and _ITEM.match(text) is not None


def has_code_symbols(text: str) -> bool:
    """Whether the text has more brackets and operators than prose has."""
    symbols: cython.int = 0
    for char in text:
        symbols += char in "{}[]<>=_#$\\|()"
    return symbols > _CODE_SYMBOLS * len(text)


def section_number(text: str) -> str:
    """The number, such as 3.1 or IV, with which the text opens. Empty if there is none."""
    if len(text) < 3 or not text[0].isalnum() or text[1].islower() or (text[1].isupper() and text[1] not in "IVX"):
        return ""
    section = _SECTION.match(text)
    return section[1] if section else ""


def ends_sentence(text: str) -> bool:
    """Whether the text ends in a stop, perhaps inside a quotation or brackets."""
    last = text[-2] if len(text) > 1 and text[-1] in '"”’»)」' else text[-1]
    return last in ".:;!?。．：；！？؟।॥"


def has_leader(text: str) -> bool:
    """Whether the text ends as a contents entry does, in dots and a page number."""
    end: cython.int = len(text)
    while end and (text[end - 1].isdecimal() or text[end - 1] in "ivx"):
        end -= 1
    if end == len(text):
        return False
    dots: cython.int = 0
    for char in text[max(0, end - 4) : end]:
        dots += 2 if char == "…" else char in ".·"
    return dots > 1 and text[end - 1] in " .·…" and not text[max(0, end - 2)].isalnum()


def has_amount(text: str) -> bool:
    """Whether the text holds a sum of money, or a number in thousands."""
    for char in text:
        if char in ",$€£¥":
            return _AMOUNT.search(text) is not None
    return False
