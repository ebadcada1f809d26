"""Documents grouped by a diagnostic's code, and within that by what to do about it."""

import re
from itertools import takewhile
from typing import NamedTuple

from pagebeam.lake.entries import Entry
from pagebeam.lake.refresh_rules import will_retry
from pagebeam.records.diagnostics import Diagnostic
from pagebeam.viewer.ranking import Ranking

EXAMPLES = 3  # Documents under each piece of advice.
MOST_HINTS = 30  # Of one cause. That is one for each script that OCR tells apart, and keeps the report's size fixed.
LEAST_SHARED_WORDS = 3  # Fewer make no headline.
_LANGUAGES = re.compile(r"--ocr-lang ([\w+]+)")


class Example(NamedTuple):
    entry: Entry
    error: Diagnostic


class Advice:
    """The documents of a cause that have one hint."""

    def __init__(self, hint: str | None) -> None:
        self.hint = hint
        self.documents = 0
        self._by_message: dict[str, Ranking[Example]] = {}

    def add(self, entry: Entry, error: Diagnostic) -> None:
        self.documents += 1
        if error.message not in self._by_message and len(self._by_message) < EXAMPLES:
            self._by_message[error.message] = Ranking(EXAMPLES)
        if ranking := self._by_message.get(error.message):
            ranking.offer(Example(entry, error), entry.uri, entry.document_id)

    def examples(self) -> list[Example]:
        """One with each message before a second with any."""
        places = [place for ranking in self._by_message.values() for place in enumerate(ranking.items)]
        return [example for _, example in sorted(places, key=lambda place: (place[0], place[1].entry.uri))[:EXAMPLES]]


class Cause:
    """The documents whose latest reading gave a diagnostic of one code and severity."""

    def __init__(self, first: Diagnostic) -> None:
        self.code = first.code
        self.severity = first.severity
        self.documents = 0
        self.retrying = 0
        self._advice: dict[str | None, Advice] = {}
        self._message = first.message
        self._is_mixed = False
        self._opening = self._closing = first.message.split()  # The words that all its messages start and end with.

    def add(self, entry: Entry, error: Diagnostic) -> None:
        self.documents += 1
        self.retrying += will_retry(entry.latest)
        if error.message != self._message:
            words = error.message.split()
            self._opening = _shared_start(self._opening, words)
            self._closing = _shared_start(self._closing[::-1], words[::-1])[::-1]
            self._is_mixed = True
        if error.hint not in self._advice and len(self._advice) < MOST_HINTS:
            self._advice[error.hint] = Advice(error.hint)
        if advice := self._advice.get(error.hint):
            advice.add(entry, error)

    @property
    def headline(self) -> str:
        """What is true of all its documents: their message, less the words in which it differs among them."""
        if not self._is_mixed:
            return self._message
        if len(self._opening) + len(self._closing) < LEAST_SHARED_WORDS:
            return "For several reasons"
        return " ".join([*self._opening, "…", *self._closing])

    @property
    def advice(self) -> list[Advice]:
        """The commonest first."""
        return sorted(self._advice.values(), key=lambda advice: (-advice.documents, advice.hint or ""))

    @property
    def ocr_lang(self) -> str | None:
        """One value of `--ocr-lang` that follows all the hints, if several name one."""
        values = [found[1] for advice in self.advice if (found := _LANGUAGES.search(advice.hint or ""))]
        return "+".join(dict.fromkeys("+".join(values).split("+"))) if len(set(values)) > 1 else None


def _shared_start(one: list[str], other: list[str]) -> list[str]:
    return [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))]
