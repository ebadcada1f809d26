cimport cython

from pagebeam.content.items cimport Rect, Shape
from pagebeam.formulas.inline cimport Setting
from pagebeam.formulas.nodes cimport Node

cdef double INDENT, CENTRED, WIDEST_GAP, LINE_GAP, TALL_LINE_GAP, APART, ALIGNED, RULE_REACH, PROSE_WIDTH
cdef int MAX_WORDS, NEIGHBOURS

@cython.final
cdef class TextLine(Rect):
    cdef list[Node] terms
    cdef double size
    cdef int words
    cdef bint is_numbered, is_mathematical, is_displayed

cdef list[Node] take_displays(list[TextLine] lines, list[Shape] rules)
