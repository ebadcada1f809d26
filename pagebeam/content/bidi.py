"""Arabic and Hebrew: from places on the page to the order of reading.

Files draw these scripts in either direction, so only places are trusted. Glyphs are put from left to right and
cut into words of one direction each. A line's words are then put in reading order when its text is needed.
"""

import re
from bisect import bisect
from math import ceil, floor

import cython
from cython.cimports.pagebeam.content.glyphs import Glyph
from cython.cimports.pagebeam.content.items import Line, Word
from cython.cimports.pagebeam.content.writing_systems import is_mark, is_rtl

from pagebeam.content.overprints import sort_line

SAME_LINE = cython.declare(cython.double, 0.6)  # In ems, between baselines.
NUDGE = cython.declare(cython.double, 0.01)  # In points: a mark with no width belongs to the letter that starts there.
# What speaks for a line's direction, in Latin letters. Its own letters decide if one kind far outnumbers the other.
RTL_WEIGHT = 2  # Of each letter: Latin terms are common in Arabic and Hebrew sentences, and the reverse is rare.
END_WEIGHT = 20  # Of the script at each end. A quotation mostly lies inside its line.
PAGE_WEIGHT = 25  # Of the direction of most of its page.
MARGIN_WEIGHT = 50  # Of starting at the margin where lines of one script start, which says more than the page.
STOP_WEIGHT = 80  # Of punctuation at one end, which shows where the reading stops.

# What keeps its order inside a word: right-to-left letters, or Latin text and numbers with their inner punctuation.
_NUMBER = re.compile(r"L+(?:[^RL ]{1,3}L+)*%?|.", re.DOTALL)
_ATOM = re.compile(f"R+|{_NUMBER.pattern}", re.DOTALL)
# PDFium expands Arabic's ligatures in reading order, though it lays a glyph's other characters backwards.
_LIGATURE = re.compile("\u0627\u0644\u0644\u0647|\u0644[\u0622\u0623\u0625\u0627]")
_STOPS = ".,:;!?\u060c\u061b\u061f"
_OPENING = re.compile(r"(?<!\S)[)\]}»](?=\w)")
_CLOSING = re.compile(r"(?<=\S)[(\[{«](?![\w(\[])")
_MIRROR = dict(zip("()[]{}«»", ")(][}{»«", strict=True))


def order_visually(glyphs: list[Glyph]) -> list[Glyph]:
    """The glyphs, with each line that has right-to-left letters sorted by place and cut where direction changes.

    So is each line that is upside down, since PDFium gives its pieces from left to right.
    """
    ordered: list[Glyph] = []
    line: list[Glyph] = []
    mixed: cython.bint = False
    first: Glyph = glyphs[0]
    for glyph in glyphs:
        size: float = max(first.pen.style.size, glyph.pen.style.size)
        if glyph.pen.turn != first.pen.turn or abs(first.across(glyph)) > SAME_LINE * size:
            ordered += _cut(_sorted(line)) if mixed else line
            line, mixed, first = [], False, glyph
        line.append(glyph)
        mixed = mixed or is_rtl(glyph.code) or glyph.pen.turn == 2
    return ordered + (_cut(_sorted(line)) if mixed else line)


@cython.cfunc
def _sorted(line: list[Glyph]) -> list[Glyph]:
    """A vowel sign is put before the letter that it stands over, since right-to-left words are read backwards."""
    marks: list[Glyph] = [glyph for glyph in line if is_rtl(glyph.code) and is_mark(glyph.code)]
    first: Glyph = line[0]
    for glyph in line:
        glyph.space_before = False
    if not marks or len(marks) == len(line):
        return sort_line(line)
    bases: list[Glyph] = sort_line([glyph for glyph in line if not (is_rtl(glyph.code) and is_mark(glyph.code))])
    starts: list[float] = [first.along(base) for base in bases]
    for mark in marks:
        centre: float = first.along(mark) + max(mark.advance / 2, NUDGE)
        index: cython.Py_ssize_t = max(0, bisect(starts, centre) - 1)
        base: Glyph = bases[index]
        if starts[index] < centre < starts[index] + base.advance and base.code != 32:
            mark.x, mark.y, mark.advance, mark.pen = base.x, base.y, base.advance, base.pen
    return sort_line(marks + bases)


@cython.cfunc
def _cut(line: list[Glyph]) -> list[Glyph]:
    kinds = "".join(["R" if is_rtl(glyph.code) else _kind(glyph.code) for glyph in line])
    if "R" in kinds:
        for ligature in _LIGATURE.finditer("".join([chr(glyph.code) for glyph in line])):
            start, end = ligature.span()
            if line[start].along(line[end - 1]) == 0 and (start == 0 or line[start - 1].along(line[start]) != 0):
                line[start:end] = line[start:end][::-1]
        for atom in _ATOM.finditer(kinds):
            first: Glyph = line[atom.start()]
            first.starts_word = True
    return line


@cython.cfunc
def _kind(code: cython.uint) -> str:
    character = chr(code)
    if code == 0x200C or code == 0x200D:  # Joiners belong to the Persian or Urdu word round them.
        return "R"
    return "L" if character.isalnum() or 0x300 <= code < 0x370 else character


def note_surroundings(lines: list[Line], is_rtl_page: bool) -> None:
    """Tells the words of lines that mix both directions which one the lines round them suggest."""
    if not [line for line in lines if _has_rtl(line.words)]:
        return
    rights = {round(line.x1) for line in lines if min(_letters(line.words), default=0) > 0}
    lefts = {round(line.x0) for line in lines if max(_letters(line.words), default=0) < 0}
    for line in lines:
        at_right, at_left = _is_among(line.x1, rights), _is_among(line.x0, lefts)
        pull = PAGE_WEIGHT if is_rtl_page else -PAGE_WEIGHT
        if at_right or at_left:
            pull = MARGIN_WEIGHT * (int(at_right) - int(at_left))
        word: Word
        for word in line.words:
            word.rtl_pull = pull


def _is_among(x: float, margins: set[int]) -> bool:
    return floor(x) in margins or ceil(x) in margins


@cython.cfunc
def _has_rtl(words: list[Word]) -> cython.bint:
    for word in words:  # noqa: SIM110 (this runs for each line of every page, and a generator is slow)
        if is_rtl(ord(word.text[0])):
            return True
    return False


def _letters(words: list[Word]) -> list[int]:
    """The weight of each word that has a direction: positive from right to left."""
    return [
        RTL_WEIGHT * len(word.text) if is_rtl(ord(word.text[0])) else -len(word.text)
        for word in words
        if word.text[0].isalpha() or is_rtl(ord(word.text[0]))
    ]


def reads_leftwards(words: list[Word]) -> cython.bint:
    """Whether a line's main direction is from right to left."""
    if not _has_rtl(words):
        return False
    letters = _letters(words)
    if min(letters) > 0:
        return True
    left: Word = words[0]
    right: Word = words[-1]
    ends = sum([END_WEIGHT if end > 0 else -END_WEIGHT for end in (letters[0], letters[-1])])
    stops = STOP_WEIGHT * (int(left.text[0] in _STOPS) - int(right.text[-1] in _STOPS))
    is_leftwards: cython.bint = sum(letters) + ends + stops + left.rtl_pull > 0
    return is_leftwards


def logical_text(words: list[Word]) -> str:
    """The text of words that stand from left to right, some of them in a right-to-left script."""
    leftwards = reads_leftwards(words)
    pieces: list[str] = []
    kinds: list[str] = []
    for word in words:
        if word.spaced and pieces:
            pieces.append(" ")
            kinds.append(" ")
        pieces.append(word.text)
        kinds.append(_word_kind(word.text))
    pieces, kinds = _whole_numbers(pieces, kinds)
    # A stretch against the line's direction reaches over the spaces, signs and numbers inside it.
    for stretch in re.finditer(r"L(?:[^R]*[LN])?" if leftwards else r"R(?:[^L]*R)?", "".join(kinds)):
        start, end = _with_brackets(pieces, *stretch.span())
        pieces[start:end] = pieces[start:end][::-1]
    text = "".join(pieces[::-1] if leftwards else pieces)
    # Files disagree on whether a bracket's code is its shape or its meaning, so its side of the word decides.
    return _CLOSING.sub(_mirrored, _OPENING.sub(_mirrored, text))


def _with_brackets(pieces: list[str], start: int, end: int) -> tuple[int, int]:
    """Widens a stretch to a bracket beside it whose partner it holds."""
    if sum([sign in _MIRROR for sign in "".join(pieces[start:end])]) % 2:
        if end < len(pieces) and pieces[end] in _MIRROR:
            return start, end + 1
        if start and pieces[start - 1] in _MIRROR:
            return start - 1, end
    return start, end


@cython.cfunc
def _whole_numbers(pieces: list[str], kinds: list[str]) -> tuple[list[str], list[str]]:
    """Joins the pieces of a number, a date or a code that a change of font has cut."""
    signs = [
        "L" if kind in "LN" else piece[0] if kind == " " else "R" for piece, kind in zip(pieces, kinds, strict=True)
    ]
    atoms = [atom.span() for atom in _NUMBER.finditer("".join(signs))]
    return (
        ["".join(pieces[start:end]) for start, end in atoms],
        ["L" if "L" in kinds[start:end] else kinds[start] for start, end in atoms],
    )


@cython.cfunc
def _word_kind(text: str) -> str:
    for character in text:
        if is_rtl(ord(character)):
            return "R"
        if character.isalnum():
            return "L" if character.isalpha() else "N"
    return " "


def _mirrored(bracket: re.Match[str]) -> str:
    return _MIRROR[bracket[0]]
