"""Rate the text that some other program's OCR left over a scan, by the words that show OCR's typical mistakes.

That a word is unknown proves nothing, since the page may be in any language. It counts as misread if no language
would spell it so, or if undoing one typical mistake makes it a known word.
"""

import re
from collections.abc import Iterator, Sequence

from pagebeam.ocr.lines.words import IsWord
from pagebeam.ocr.tesseract.word_lists import lexicon

SAMPLE = 120  # The most words that are looked at.
CHANCE = 1  # So many misread words prove nothing.
UNSEEN = 2  # About this many words are wrong for each that shows it.
LOWEST = 0.1
SHORTEST = 3  # Letters. A shorter word is not judged.
POOR = 0.7  # A layer with less confidence is read again.
# Typical mistakes: what OCR gives, and what was printed.
MISTAKES = (("c", "e"), ("b", "h"), ("rn", "m"), ("li", "h"), ("lh", "h"), ("ii", "u"), ("cl", "d"), ("vv", "w"))
_WORD = re.compile(r"[\W_]*(\S*?[A-Za-z]\S*?)[\W_]*")  # Without the punctuation round it.
_CODE = re.compile(r"[/@=_:]|\d\d|\w\.\w")  # An address, a formula or a number.
_MALFORMED = re.compile(r"[a-z]{2}[015][a-z]|[a-z][015][a-z]{2}|^[01][a-z]{3}|[a-z][~^|\\{}<>■•«»£$!;]+[a-z]")


def rate_layer(texts: Sequence[str], languages: str) -> float:
    """About what share of the words are right. Only those in Latin letters can be judged."""
    matches = (_WORD.fullmatch(word) for text in texts[:: len(texts) // SAMPLE + 1] for word in text.split())
    words = [match[1] for match in matches if match and len(match[1]) >= SHORTEST and not _CODE.search(match[1])]
    is_word = lexicon(languages)
    misread = sum(_is_misread(word, is_word) for word in words)
    return round(max(1 - UNSEEN * max(misread - CHANCE, 0) / max(len(words), 1), LOWEST), 2)


def _is_misread(word: str, is_word: IsWord) -> bool:
    return bool(_MALFORMED.search(word)) or (not is_word(word) and any(map(is_word, _undone(word))))


def _undone(text: str) -> Iterator[str]:
    """The text with one typical mistake undone, in each way that is possible."""
    for given, printed in MISTAKES:
        for match in re.finditer(given, text):
            yield text[: match.start()] + printed + text[match.end() :]
