# cython: infer_types=True
"""Which of a page's fonts give garbled text: they have no Unicode map, or a wrong one.

A wrong map nearly always gives Latin letters and ASCII symbols. Every language in that script is rich in vowels and
in n, r, s, t and l, and shuffled or legacy-encoded text is not, so no dictionary is needed. Text that is
shifted along the alphabet also shows by being far likelier when shifted back.
"""

import math
import unicodedata

import cython
from cython.cimports.cpython.unicode import PyUnicode_1BYTE_KIND, PyUnicode_KIND
from cython.cimports.libc.math import sqrt
from cython.cimports.pagebeam.content.items import Style, Word

UNMAPPED_SHARE = cython.declare(cython.double, 0.08)  # Of a font's characters. Lost ligatures are far fewer.
FLUENCY = 0.88  # Mean score of a letter: from 0.98 to 1.3 in languages and program code, about 0.65 when shuffled.
CHANCE = 2.0  # A short text may score less than FLUENCY by this, divided by the root of its number of letters.
SHIFT_GAIN = cython.declare(cython.double, 4.0)  # In log-likelihood, times the root of the number of letters.
ACCENTED_SHARE = 0.55  # More than any language has: another script's bytes, read as Latin.
ENOUGH = cython.declare(cython.int, 120)  # After this many letters, a fluent font is only sampled.
SAMPLE = cython.declare(cython.int, 15)  # A bit mask that samples every 16th word.
VARIETY = cython.declare(cython.int, 12)  # Fewer distinct letters are a gene sequence or hexadecimal, not language.
SYMBOL_VARIETY = 8  # This many distinct symbols are garbled text, if symbols outnumber letters.
SYMBOLS_ALONE = 3  # The same, for a font with no map or a page without one letter.
FLUENT_CONFIDENCE = 0.95
GARBLED_SHARE = 0.15  # A page is garbled if this share of its characters is in garbled words.
GARBLED_CHARACTERS = 200  # It is also garbled if this many are: a paragraph.
SHORTEST_WORD = cython.declare(cython.int, 3)  # Shorter ones are bullets, operators and variables.

# Kinds of character. The first three are also what each is worth towards fluency.
_RARE = cython.declare(cython.int, 0)
_COMMON = cython.declare(cython.int, 1)
_VOWEL = cython.declare(cython.int, 2)
_SYMBOL = cython.declare(cython.int, 3)
_NEUTRAL = cython.declare(cython.int, 4)
_LATIN_END = cython.declare(cython.int, 0x250)
_HAN_START = cython.declare(cython.int, 0x4E00)  # A guess between the two is the number of a glyph.


def _kind(character: str) -> int:
    base = unicodedata.normalize("NFD", character)[0].lower()
    if character.isalpha():
        return _VOWEL if base in "aeiouæøœıơư" else _COMMON if base in "nrstlyłß" else _RARE
    return _NEUTRAL if character.isdigit() or character in ".,:-/()[]_'«»·°" else _SYMBOL


_KINDS = cython.declare(bytes, bytes([_kind(chr(code)) for code in range(_LATIN_END)]))
# From a to z, roughly how many of a thousand letters each is in the languages of the Latin script.
_FREQUENCIES = [100, 15, 30, 40, 120, 13, 20, 25, 80, 8, 20, 50, 31, 73, 70, 25, 3, 64, 63, 67, 40, 16, 10, 3, 13, 9]
_LOG_UNIT = cython.declare(cython.int, 32)
_LOGS = cython.declare(bytes, bytes([round(_LOG_UNIT * math.log(count)) for count in _FREQUENCIES * 2]))


@cython.final
@cython.cclass
class FontStatistics:
    """The words of one font, and counts of their characters."""

    words: list[Word]
    characters: cython.int
    unmapped: cython.int
    in_words: cython.int  # Characters, but for those of short words.
    letters: cython.int  # This and the rest leave out numbers too.
    symbols: cython.int
    accented: cython.int
    worth: cython.int
    letters_seen: cython.ulonglong  # A bit for each.
    symbols_seen: cython.ulonglong
    alphabet = cython.declare(cython.int[26])  # type: ignore[misc, valid-type]
    mono: cython.bint  # Program code may be mostly symbols.
    guessed: cython.bint  # PDFium found no map, and took each glyph's code for its meaning.

    def __cinit__(self) -> None:
        self.words = []

    @cython.cfunc
    def add(self, word: Word) -> None:
        self.words.append(word)
        text: str = word.text
        length: cython.int = len(text)
        guessed: cython.bint = word.style.unmapped
        if PyUnicode_KIND(text) != PyUnicode_1BYTE_KIND:
            for character in text:
                code: cython.int = ord(character)
                private: cython.bint = 0xE000 <= code <= 0xF8FF or code >= 0xF0000
                self.unmapped += code == 0xFFFD or private or (guessed and _LATIN_END <= code < _HAN_START)
        self.characters += length
        self.guessed |= guessed
        self.mono = word.style.mono
        if length >= SHORTEST_WORD:
            self.in_words += length
            if self.letters < ENOUGH or not word.order & SAMPLE or not self.is_fluent():
                self.weigh(text)

    @cython.cfunc
    def weigh(self, text: str) -> None:
        """Other scripts pass unjudged. Latin Extended Additional, from U+1E00, is nearly all Vietnamese vowels."""
        digits: cython.int = 0
        code: cython.int = 0
        one: cython.ulonglong = 1
        for character in text:
            digits += "0" <= character <= "9"
        if 2 * digits >= len(text):
            return
        in_word: cython.bint = False
        for character in text:
            if ord(character) == code:  # A repeated character, as in XXXX or ____, counts once.
                continue
            code = ord(character)
            kind: cython.int = _KINDS[code] if code < _LATIN_END else _VOWEL if 0x1E00 <= code <= 0x1EFF else _COMMON
            if kind <= _VOWEL:
                self.letters += 1
                self.worth += kind
                self.accented += 0x7F < code < _LATIN_END
                self.letters_seen |= one << (code & 31)
                if code < 0x7F and in_word:  # A lone x or y is a variable.
                    self.alphabet[(code & 31) - 1] += 1
            elif kind == _SYMBOL:
                self.symbols += 1
                self.symbols_seen |= one << (code & 63)
            in_word = kind <= _VOWEL

    @cython.cfunc
    def is_fluent(self) -> cython.bint:
        return self.worth >= self.letters and 2 * self.accented <= self.letters

    @cython.cfunc
    def is_shifted(self) -> cython.bint:
        if self.letters < VARIETY:
            return False
        logs = cython.cast(cython.p_uchar, _LOGS)
        best: float = 0
        for shift in range(1, 26):
            gain: cython.longlong = 0
            for letter in range(26):
                gain += self.alphabet[letter] * (logs[letter + shift] - logs[letter])
            best = max(best, gain)
        return best * best > _LOG_UNIT**2 * SHIFT_GAIN**2 * self.letters

    @cython.cfunc
    def is_gibberish(self, alone: cython.bint, beside_prose: cython.bint) -> cython.bint:
        if self.symbols > self.letters:
            enough = SYMBOLS_ALONE if self.guessed or (alone and not self.letters) else SYMBOL_VARIETY
            return int.bit_count(self.symbols_seen) >= enough and (self.guessed or not self.mono)
        if self.mono and beside_prose and not self.guessed:  # File names, options and keys follow no language.
            return self.is_shifted()
        doubt: float = (CHANCE / 2 if self.guessed else CHANCE) * sqrt(self.letters)
        odd = self.worth < FLUENCY * self.letters - doubt or self.accented > ACCENTED_SHARE * self.letters
        return (odd or self.is_shifted()) and (self.guessed or int.bit_count(self.letters_seen) >= VARIETY)

    @cython.cfunc
    def is_broken(self, alone: cython.bint, beside_prose: cython.bint) -> cython.bint:
        if self.unmapped > UNMAPPED_SHARE * self.characters:
            return True
        if self.symbols <= self.letters and self.is_fluent() and not self.is_shifted():
            return False
        distinct: FontStatistics = FontStatistics()  # Count each word once: one odd name may fill a table's column.
        distinct.guessed, distinct.mono = self.guessed, self.mono
        for text in {word.text for word in self.words if len(word.text) >= SHORTEST_WORD}:
            distinct.weigh(text)
        return distinct.is_gibberish(alone, beside_prose)

    @cython.cfunc
    def is_language(self) -> cython.bint:
        return self.letters >= ENOUGH and self.is_fluent()


def find_garbled(words: list[Word]) -> tuple[list[Word], int]:
    """The words in broken fonts, if they are more than a few; and the number of unmapped glyphs on the page."""
    fonts: dict[str, FontStatistics] = {}
    style: Style | None = None
    counts: FontStatistics
    for word in words:
        if word.style is not style:
            if type(word.style) is not Style:  # A formula's, whose characters are all known, and are no language.
                continue
            style = word.style
            counts = fonts.get(word.style.font) or fonts.setdefault(word.style.font, FontStatistics())
        counts.add(word)
    prose: cython.bint = False
    for counts in fonts.values():
        prose |= not counts.mono and counts.is_language()
    broken: set[str] = set()
    total = unmapped = in_words = characters = 0
    for font, counts in fonts.items():
        total, unmapped = total + counts.characters, unmapped + counts.unmapped
        if counts.is_broken(len(fonts) == 1, prose):
            broken.add(font)
            in_words, characters = in_words + counts.in_words, characters + counts.characters
        elif counts.guessed and counts.is_language():  # It has no map, but its codes are ASCII.
            for word in counts.words:
                if word.text.isascii():
                    word.confidence = max(word.confidence, FLUENT_CONFIDENCE)
    if not broken or (in_words < min(GARBLED_SHARE * total, GARBLED_CHARACTERS) and 2 * characters <= total):
        return [], unmapped
    return [word for word in words if word.style.font in broken], unmapped


def has_unmapped(word: Word) -> bool:
    """Whether one of its glyphs has no Unicode value."""
    counts: FontStatistics = FontStatistics()
    counts.add(word)
    return counts.unmapped > 0
