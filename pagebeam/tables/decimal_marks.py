"""Decides whether 1.234 is about one or about a thousand, from the other numbers of its column, table and document."""

import re
from collections import Counter, defaultdict, deque

from pagebeam.tables.numbers import COMMA, POINT, Number, read_number

MAJORITY = 4  # A mark is settled if it has this many times the evidence of the other.
FEW_WORDS = 3  # Fewer common words show no language.
ENOUGH = 50  # With this much evidence of either kind, no more text is searched for it.
MAX_UNREAD = 256  # Only the text of so many recent pages waits to be searched, which bounds memory.

# In running text, "3.1" may be a section and "12.05" a date, so only a number with a unit or two marks is evidence.
_IN_TEXT = re.compile(
    r"[$£€\d](?:"  # Starting with one class lets the search skip other characters quickly.
    r"(?<=[$£€]) ?\d[\d.,]*\d"
    r"|(?<=\d)(?<![\d.,]\d)(?:[\d.,]{0,20}\d ?(?:[%€]|EUR)|\d{0,2}(?:[.,]\d{3})+[.,]\d\d\d?(?![.,]?\d)))"
)
# English, and the languages that write a decimal comma nearly everywhere.
_COMMON_WORDS = {
    POINT: re.compile(r"\b(?:the|and|of|with|for)\b"),
    COMMA: re.compile(r"\b(?:und|der|für|les|des|pour|della|che|het|een|não|och|og)\b"),
}


class DecimalMarks:
    """What one document has shown so far."""

    def __init__(self) -> None:
        self._in_columns: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
        self._in_tables: dict[str, Counter[str]] = defaultdict(Counter)
        self._in_document: Counter[str] = Counter()
        self._words: Counter[str] = Counter()
        self._unread: deque[str] = deque(maxlen=MAX_UNREAD)

    def see_text(self, text: str) -> None:
        """Most documents leave no number in doubt, so a page's text is searched only at the next question."""
        self._unread.append(text)

    def see_cell(self, table_id: str, col: int, mark: str) -> None:
        """Notes a number that proves a mark."""
        self._in_columns[table_id, col][mark] += 1
        if col:  # The first column often numbers its rows 1.1, 1.2 and so on, in any language.
            self._in_tables[table_id][mark] += 1
            self._in_document[mark] += 1

    def by_numbers(self, table_id: str, col: int) -> str | None:
        """The mark that the nearest numbers prove."""
        if mark := _settled(self._in_columns.get((table_id, col))):
            return mark
        self._read_texts()
        mark = _settled(self._in_tables.get(table_id) or self._in_document)
        # Points in another column of a German table are likelier those of dates.
        return None if mark == POINT and _settled(self._words, FEW_WORDS) == COMMA else mark

    def by_language(self, number: Number) -> str | None:
        """The language's mark, if it makes a whole number and no numbers speak against it. Decimals need proof."""
        self._read_texts()
        mark = _settled(self._words, FEW_WORDS)
        is_whole = mark is not None and abs(number.values[mark]) == max(map(abs, number.values.values()))
        return mark if is_whole and self._in_document.keys() <= {mark} else None

    def _read_texts(self) -> None:
        for text in self._unread:
            if self._in_document.total() < ENOUGH:
                numbers = map(read_number, _IN_TEXT.findall(text))
                self._in_document.update(number.mark for number in numbers if number and number.mark)
            if self._words.total() < ENOUGH:
                self._words.update({mark: len(words.findall(text)) for mark, words in _COMMON_WORDS.items()})
        self._unread.clear()


def _settled(evidence: Counter[str] | None, least: int = 1) -> str | None:
    """The mark that nearly all of the evidence is for."""
    for mark, other in ((POINT, COMMA), (COMMA, POINT)):
        if evidence and evidence[mark] >= max(least, MAJORITY * evidence[other]):
            return mark
    return None
