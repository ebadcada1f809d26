# cython: infer_types=True, auto_cpdef=True
"""Drop caps: a large letter beside the first lines of a paragraph, which belongs to the first of them."""

import re

import cython
from cython.cimports.pagebeam.content.items import Line, Word

_MIN_GROWTH = cython.declare(float, 1.7)  # A letter that spans two lines is this much larger than they are.
_MAX_DROP_CAPS = cython.declare(cython.int, 40)  # On a page. More large letters are a chart or a puzzle.
# In ems of the paragraph.
_MAX_GAP = cython.declare(float, 1.5)
_MAX_TUCK = cython.declare(float, 1.0)  # The first line may start under the arm of an A or an L.
_MIN_DROP = cython.declare(float, 0.7)
_SPACE = cython.declare(float, 0.15)

_DROP_CAP = re.compile(r"""["'“‘„«¿¡]?[^\W\d_]['’]?""")
_WORDS_OF_ONE_LETTER = "AÀEÉIOUYАВИКОСУЯ"


def split_drop_caps(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The capitals that are much larger than a word drawn next to them and stand lower, and all other words."""
    caps: list[Word] = []
    last: cython.int = len(words) - 1
    for index in range(last + 1):
        word: Word = words[index]
        size: float = word.style.size / _MIN_GROWTH
        before: Word = words[max(index - 1, 0)]
        after: Word = words[min(index + 1, last)]
        if min(before.style.size, after.style.size) > size or _is_followed(word, after):
            continue
        if len(caps) < _MAX_DROP_CAPS and word.text.isupper() and _DROP_CAP.fullmatch(word.text):
            caps.append(word)
    return caps, [word for word in words if word not in caps] if caps else words


@cython.cfunc
def _is_followed(word: Word, after: Word) -> cython.bint:
    """Whether more text follows a word on its own baseline."""
    if after is word or not 0 < after.x0 - word.x0 < 2 * word.style.size:
        return False
    drop: float = abs(after.baseline - word.baseline)
    return drop < _MIN_DROP * after.style.size


def place_drop_cap(cap: Word, lines: list[Line]) -> bool:
    """Puts a letter in front of the highest line beside it, and says whether there was one."""
    beside: list[Line] = [line for line in lines if _is_beside(cap, line)]
    if not beside:
        return False
    first: Line = beside[0]
    size: float = first.style.size
    word: Word = first.words[0]
    if cap.baseline - first.baseline < _MIN_DROP * size or not word.text[0].isalpha():
        return False
    is_word: cython.bint = cap.text[-1] in _WORDS_OF_ONE_LETTER
    if word.text[0].isupper() and word.text[1:].islower() and cap.text[-1].isalpha() and not is_word:
        return False  # The letter of an index's section.
    indent: float = first.x0 - min([line.x0 for line in beside])
    word.spaced = is_word and (indent > _SPACE * size or _stands_alone(word, lines))
    cap.spaced, cap.order = True, word.order
    first.words.insert(0, cap)
    for line in beside:
        line.x0 = cap.x0  # Else the room that they leave for it would look like an indent.
    return True


def _stands_alone(word: Word, lines: list[Line]) -> cython.bint:
    """Whether this is a whole word, as in "A long", and not the rest of one, as in "A fter"."""
    if word.text[0].isupper() and word.text[1:].islower():
        return True
    return word.text.lower() in [
        other.text for line in lines for other in line.words if other is not word and other.spaced
    ]


def _is_beside(cap: Word, line: Line) -> cython.bint:
    size: float = line.style.size
    return (
        cap.style.size >= _MIN_GROWTH * size
        and -_MAX_TUCK * size < line.x0 - cap.x1 < _MAX_GAP * size
        and cap.top < line.baseline < cap.baseline + _MIN_DROP * size
    )
