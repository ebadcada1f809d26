"""How a document spells its words, as far as it has been read."""

import re
from collections import Counter, deque
from itertools import pairwise

from pagebeam.records.page import Span

_PAGES = 24  # A question reads at most so many pages back. Those that an earlier question read are remembered.
_MAX_WORDS = 100_000  # Then the count starts again, so that memory does not grow with the document.
_BEFORE_CAPITAL = re.compile("-(?=[A-ZÀ-Þ])")  # As between German nouns. It says nothing of other compounds.
_PUNCTUATION = ".,;:!?()[]\"'’‘“”„«»/"


class Spellings:
    """Most documents never ask, so pages are only read at the first question after them."""

    def __init__(self) -> None:
        self._unread: deque[list[Span]] = deque(maxlen=_PAGES)
        self._texts: deque[str] = deque(maxlen=_PAGES)
        self._words: Counter[str] = Counter()

    def add(self, spans: list[Span]) -> None:
        self._unread.append(spans)

    def words(self) -> Counter[str]:
        """Case-folded. A compound such as "up-to-date" also counts for "up-to", "to-date", "up-", "-to" and so on."""
        self._read()
        return self._words

    def has_as_printed(self, word: str) -> bool:
        self._read()
        return any(word in text for text in self._texts)

    def _read(self) -> None:
        while self._unread:
            # Spans are as printed, so no guess counts. Nor does a word that a line's end cuts, or either half of it.
            text = "\n".join([span.text for span in self._unread.popleft()]).replace("‐", "-").replace("-\n", "\0")
            self._texts.append(text)
            for sign in _PUNCTUATION:
                text = text.replace(sign, " ")
            if len(self._words) > _MAX_WORDS:
                self._words.clear()
            self._words.update(words := _BEFORE_CAPITAL.sub(" ", text).casefold().split())
            signs = []
            for parts in [word.split("-") for word in words if "-" in word]:
                for stem, ending in pairwise(parts):
                    signs += [f"{stem}-", f"-{ending}"] + [f"{stem}-{ending}"] * (len(parts) > 2)
            self._words.update(signs)
