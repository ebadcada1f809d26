"""Passages as plain text, with a form feed between pages."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from pagebeam.formats.passages import Passage, PassageReader
from pagebeam.records.frames import Frame, Page
from pagebeam.records.page import BlockKind

_LONGEST_SENTENCE = 1000  # Characters. If no stop comes sooner, the page ends after its last word.
# A stop that follows no initial or title, and that no small letter or number follows.
_SENTENCE_END = re.compile(r"(?<!\b[^\W\d])(?<!\b[A-Z][a-z])[.!?؟।][\"'”’»)]*(?= [^a-zß-ÿа-я\d]|$)|[。！？][」』）]?")


class TextWriter:
    """Takes one document's frames in order. Each page is written, a blank one too, so that form feeds count pages."""

    def __init__(self, keep_headers: bool) -> None:
        self._reader = PassageReader(keep_headers, linear=True)
        self._pages: dict[int, tuple[list[str], list[str]]] = {}  # The unwritten ones' headers and other texts.
        self._gap = ""

    def add(self, frame: Frame) -> str:
        """The pages that this frame completes."""
        if isinstance(frame, Page):
            self._pages[frame.page_number] = [], []
        for passage in self._reader.add(frame):
            for number, text in _by_page(passage):
                headers, others = self._pages[number]
                (headers if passage.kind is BlockKind.HEADER else others).append(text)
        held, written = self._reader.first_held_page, list[str]()
        while self._pages and (number := next(iter(self._pages))) != held:
            written += (self._gap, "\n\n".join(chain(*self._pages.pop(number))), "\n")
            self._gap = "\f"
        return "".join(written)


def page_text(page: Page, keep_headers: bool) -> str:
    """A page by itself, with a blank line between its blocks and no newline at the end."""
    reader = PassageReader(keep_headers, linear=True)
    return "\n\n".join([passage.text for passage in reader.add(page) + reader.finish()])


def _by_page(passage: Passage) -> Iterator[tuple[int, str]]:
    """Each page's share of the text. A sentence belongs to the page on which it starts."""
    text, start = passage.text, 0
    for place, following in pairwise(passage.places):
        if following.page_number != place.page_number and start < following.start:
            stop = _SENTENCE_END.search(text, max(start, following.start - len('." ')))
            end = stop.end() if stop else len(text)
            end = end if end - following.start <= _LONGEST_SENTENCE else following.start
            yield place.page_number, text[start:end].strip(" ")
            start = end + text.startswith(" ", end)
    if start < len(text):
        yield passage.places[-1].page_number, text[start:]
