# cython: infer_types=True, auto_cpdef=True
"""What publishers, libraries and printers put in margins: page numbers, addresses, rights and dates."""

import re

import cython

from pagebeam.text.markers import ROMAN

_PAGE = rf"(?:\d{{1,4}}|{ROMAN})"
_PAGE_WORD = r"(?:page|p\.|pg\.?|seite|p[aá]g(?:ina|\.)|stron?a(?:na)?|sida|side|sayfa|стр(?:\.|аница)|صفحة|עמוד|第)"
_PAGE_OF = rf"{_PAGE}(?:\s*(?:/|of|von|de|di|sur|van|av|z|из|من|מתוך)\s*\d{{1,4}})?"
_CHAPTER = r"(?:(?:[A-Z]{1,2}|\d{1,2}) ?[-–] ?)"
_PAGE_NUMBER = re.compile(rf"(?i)[-–—~(\[ ]*(?:{_PAGE_WORD}\s*)?{_CHAPTER}?{_PAGE_OF}\s*[页頁]?[-–—~)\] ]*")
_OPENING_PAGE = re.compile(rf"(?i){_PAGE}\s*[|•·]\s|{_PAGE_WORD}\s*{_PAGE_OF}\b(?!\s*[章节節部条])")
_CLOSING_PAGE = re.compile(rf"(?i) (?:[|•·]|{_PAGE_WORD})\s*{_PAGE_OF}$")
_PUBLISHER_WORDS = (
    *("http://", "https://", "www.", "@", " tel:", " tel.", " tel ", " fax"),
    *("©", "copyright", "rights reserved", "downloaded", "confidential"),
    *(" issn", " isbn", " vol.", " et al"),
)
_PUBLISHER_NUMBER = re.compile(
    r"\d(?:(?<=[Vv]ol \d)|(?<=[Vv]olume \d)|0\.\d{4,}/|\d{3}\),? \d|(?<!\w\d)\d?[/.]\d\d?[/.]\d\d)"
)
_LONGEST_NUMBER = cython.declare(cython.int, len("- Страница 1000 из 1000 -"))
_LONGEST_LABEL = cython.declare(cython.int, len(" Seite 1000 von 1000"))


def is_page_number(text: str) -> bool:
    """Whether the text says no more than "7", "- vii -" or "Page 7 of 9"."""
    if len(text) > _LONGEST_NUMBER or (text[-1].islower() and text[-1] not in "ivx"):
        return False
    return (len(text) <= 4 and text.isdecimal()) or _PAGE_NUMBER.fullmatch(text) is not None


def has_page_label(text: str) -> bool:
    """Whether the text opens or closes with a number that a bar or a word such as "Page" shows to be the page's."""
    if (
        text[-1] in "0123456789ivx"
        and not text[-5:].isalpha()
        and _CLOSING_PAGE.search(text, max(0, len(text) - _LONGEST_LABEL))
    ):
        return True
    for char in text[:_LONGEST_LABEL]:
        if char.isdecimal() or char in "|•·":
            return _OPENING_PAGE.match(text) is not None
    return False


def has_publisher_wording(text: str) -> bool:
    """Whether the text holds an address, a notice of rights, a volume or a date."""
    lower = f" {text.lower()}"
    return True in [word in lower for word in _PUBLISHER_WORDS] or _PUBLISHER_NUMBER.search(text) is not None
