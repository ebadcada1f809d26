"""The word lists that Tesseract's own language files hold, as graphs of letters."""

import struct
from functools import cache
from pathlib import Path

from pagebeam.ocr.lines.words import IsWord
from pagebeam.ocr.tesseract.installation import language_files
from pagebeam.ocr.tesseract.traineddata import Part, letters_of, parts_of

GRAPH_HEADER = struct.Struct("<hii")  # A magic number, and the counts of letters and of edges.
# An edge holds a letter, then these flags, then the first of the edges that may follow it.
LAST_EDGE, WORD_END, FLAG_BITS = 1, 4, 3


class WordList:
    def __init__(self, graph: bytes, alphabet: bytes) -> None:
        _, letters, edges = GRAPH_HEADER.unpack_from(graph)
        self._bits: int = letters.bit_length()
        self._edges = memoryview(graph)[GRAPH_HEADER.size :][: 8 * edges].cast("Q")
        self._codes = {letter: code for code, letter in enumerate(letters_of(alphabet))}

    def __contains__(self, word: str) -> bool:
        edges, mask, at, edge = self._edges, (1 << self._bits) - 1, 0, 0
        last = LAST_EDGE << self._bits
        for index, letter in enumerate(word):
            if (index and not at) or (code := self._codes.get(letter)) is None:
                return False
            while (edge := edges[at]) & mask != code:
                if edge & last:
                    return False
                at += 1
            at = edge >> self._bits + FLAG_BITS
        return bool(edge >> self._bits & WORD_END)


def lexicon(languages: str) -> IsWord:
    """A test of whether one of these languages has a word, as it stands or without its capitals.

    A language that is not installed has none.
    """
    lists = [words for file in language_files(languages) if (words := _word_list(file))]
    return cache(lambda word: any(form in words for words in lists for form in {word, word.lower()}))


@cache
def _word_list(file: Path) -> WordList | None:
    """None for a language that has no word list."""
    parts = parts_of(file)
    return WordList(parts[Part.WORDS], parts[Part.ALPHABET]) if Part.WORDS in parts else None
