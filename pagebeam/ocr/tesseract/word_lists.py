"""The word lists that Tesseract's own language files hold, as graphs of letters."""

import struct
from collections.abc import Callable
from functools import cache
from pathlib import Path

from pagebeam.ocr.tesseract.installation import language_files

IsWord = Callable[[str], bool]

WORDS, ALPHABET = 19, 21  # Their places in a .traineddata file's table of contents.
GRAPH_HEADER = struct.Struct("<hii")  # A magic number, and the counts of letters and of edges.
# An edge holds a letter, then these flags, then the first of the edges that may follow it.
LAST_EDGE, WORD_END, FLAG_BITS = 1, 4, 3


class WordList:
    def __init__(self, data: bytes) -> None:
        starts = struct.unpack_from(f"<{ALPHABET + 2}q", data, 4)
        _, letters, edges = GRAPH_HEADER.unpack_from(data, starts[WORDS])
        self._bits: int = letters.bit_length()
        self._edges = memoryview(data)[starts[WORDS] + GRAPH_HEADER.size :][: 8 * edges].cast("Q")
        alphabet = data[starts[ALPHABET] :].split(b"\n", letters + 1)[1:-1]
        self._codes = {line.split(b" ")[0].decode(): code for code, line in enumerate(alphabet)}

    def __contains__(self, word: str) -> bool:
        at = flags = 0
        for index, letter in enumerate(word):
            if (index and not at) or letter not in self._codes:
                return False
            while True:
                flags, code = divmod(self._edges[at], 1 << self._bits)
                if code == self._codes[letter]:
                    break
                if flags & LAST_EDGE:
                    return False
                at += 1
            at = flags >> FLAG_BITS
        return bool(flags & WORD_END)


def lexicon(languages: str) -> IsWord:
    """A test of whether one of these languages has a word, as it stands or without its capitals.

    A language that is not installed has none.
    """
    lists = [words for file in language_files(languages) if (words := _word_list(file))]
    return lambda word: any(form in words for words in lists for form in {word, word.lower()})


@cache
def _word_list(file: Path) -> WordList | None:
    """None for a language that has no word list."""
    data = file.read_bytes()
    count, *starts = struct.unpack_from(f"<i{ALPHABET + 1}q", data)
    return WordList(data) if count > ALPHABET and starts[WORDS] > 0 else None
