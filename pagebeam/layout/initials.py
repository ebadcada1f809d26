"""Drop caps: a large letter beside the first lines of a paragraph, which belongs to the first of them."""

import re

import cython
from cython.cimports.pagebeam.content.items import Line, Word

_MIN_GROWTH = cython.declare(float, 1.7)  # A letter that spans two lines is this much larger than they are.
_MAX_INITIALS = cython.declare(cython.int, 40)  # On a page. More large letters are a chart or a puzzle.
# In ems of the paragraph.
_MAX_GAP = cython.declare(float, 1.5)
_MAX_TUCK = cython.declare(float, 1.0)  # The first line may start under the arm of an A or an L.
_MIN_DROP = cython.declare(float, 0.7)
_SPACE = cython.declare(float, 0.15)

_INITIAL = re.compile(r"""["'“‘„«¿¡]?[^\W\d_]['’]?""")
_WORDS_OF_ONE_LETTER = "AÀEÉIOUYАВИКОСУЯ"


def split_initials(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The capitals that are much larger than a word drawn next to them and stand lower, and all other words."""
    initials: list[Word] = []
    last: cython.Py_ssize_t = len(words) - 1
    index: cython.Py_ssize_t
    for index in range(last + 1):
        word: Word = words[index]
        size: float = word.style.size / _MIN_GROWTH
        before: Word = words[max(index - 1, 0)]
        after: Word = words[min(index + 1, last)]
        if min(before.style.size, after.style.size) > size or _is_followed(word, after):
            continue
        if len(initials) < _MAX_INITIALS and word.text.isupper() and _INITIAL.fullmatch(word.text):
            initials.append(word)
    return initials, [word for word in words if word not in initials] if initials else words


@cython.cfunc
def _is_followed(word: Word, after: Word) -> cython.bint:
    """By more text on its own baseline."""
    if after is word or not 0 < after.x0 - word.x0 < 2 * word.style.size:
        return False
    drop: float = abs(after.baseline - word.baseline)
    return drop < _MIN_DROP * after.style.size


def place_initial(initial: Word, lines: list[Line]) -> bool:
    """Puts a letter in front of the highest line beside it, and says whether there was one."""
    beside: list[Line] = [line for line in lines if _is_beside(initial, line)]
    if not beside:
        return False
    first: Line = beside[0]
    size: float = first.style.size
    word: Word = first.words[0]
    if initial.baseline - first.baseline < _MIN_DROP * size or not word.text[0].isalpha():
        return False
    is_word: cython.bint = initial.text[-1] in _WORDS_OF_ONE_LETTER
    if word.text[0].isupper() and word.text[1:].islower() and initial.text[-1].isalpha() and not is_word:
        return False  # The letter of an index's section.
    indent: float = first.x0 - min([line.x0 for line in beside])
    word.spaced = is_word and (indent > _SPACE * size or _stands_alone(word, lines))
    initial.spaced, initial.order = True, word.order
    first.words.insert(0, initial)
    for line in beside:
        line.x0 = initial.x0  # The room that they leave for it is no indent.
    return True


@cython.cfunc
def _stands_alone(word: Word, lines: list[Line]) -> cython.bint:
    """Whether this is a whole word, as in "A long", and not the rest of one, as in "A fter"."""
    if word.text[0].isupper() and word.text[1:].islower():
        return True
    return word.text.lower() in [
        other.text for line in lines for other in line.words if other is not word and other.spaced
    ]


@cython.cfunc
def _is_beside(initial: Word, line: Line) -> cython.bint:
    size: float = line.style.size
    return (
        initial.style.size >= _MIN_GROWTH * size
        and -_MAX_TUCK * size < line.x0 - initial.x1 < _MAX_GAP * size
        and initial.top < line.baseline < initial.baseline + _MIN_DROP * size
    )
