"""How a document spells its words, on the pages that were read last."""

import re
from collections import deque

from pagebeam.records.page import Span

_PAGES = 40  # Each question searches so many pages, so its cost does not grow with the document.
_BEFORE_CAPITAL = re.compile("-(?=[A-ZÀ-Þ])")  # As between German nouns. It says nothing of other compounds.


class Spellings:
    """Most documents never ask, so a page's text is only put together at the first question after it."""

    def __init__(self) -> None:
        self._unread: deque[list[Span]] = deque(maxlen=_PAGES)
        self._printed: deque[str] = deque(maxlen=_PAGES)
        self._folded: deque[str] = deque(maxlen=_PAGES)

    def add(self, spans: list[Span]) -> None:
        self._unread.append(spans)

    def count(self, word: str, most: int = 100) -> int:
        """How often a case-folded word is used. A hyphen at one end, as in "up-", stands for the rest of a compound."""
        self._read()
        count = 0
        for text in self._folded:
            at = text.find(word)
            while at >= 0:
                count += _fits(word[0], text[at - 1]) and _fits(word[-1], text[at + len(word)])
                if count == most:
                    return count
                at = text.find(word, at + 1)
        return count

    def has_as_printed(self, word: str) -> bool:
        self._read()
        return any(word in text for text in self._printed)

    def _read(self) -> None:
        while self._unread:
            # A word that a line's end cuts is no evidence. Digits join its halves, so that neither matches a word.
            text = "\n".join([span.text for span in self._unread.popleft()]).replace("‐", "-").replace("-\n", "00")
            self._printed.append(text)
            self._folded.append(f" {_BEFORE_CAPITAL.sub(' ', text).casefold()} ")


def _fits(end: str, neighbour: str) -> bool:
    """A hyphen must lead on to another part, and a letter must not."""
    return neighbour.isalnum() == (end == "-")
