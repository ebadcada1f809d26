cimport cython

from pagebeam.content.items cimport Rect, Shape

cdef double AXIS, SMALLER
cdef int WORD, FUNCTION, OPERAND, RELATION, OPERATOR, LARGE_OPERATOR, OPENING, CLOSING, BAR, PUNCTUATION, ACCENT, FOREIGN
cdef int BINDING, STRETCHABLE, WEAK, STRONG
cdef list NO_NODES

@cython.final
cdef class Node(Rect):
    cdef str text, latex, alphabet
    cdef list[Node] parts, scripts
    cdef Shape bar
    cdef double axis, size
    cdef int kind, evidence, first_glyph, glyph_count
    cdef bint in_maths_font, in_symbol_font, is_stretched, is_compound, is_doubtful, is_prose

cdef Node new_node(int kind, str text, double axis, double size)
cdef Node combined(list[Node] parts, Node main, str latex, str text, int kind)
cdef double centre(Rect box) noexcept
cdef double middle(Rect box) noexcept
cdef double baseline(Node node) noexcept
cdef double reach(Node term)
cdef str bracketed(Node node)
cdef Rect box_of(list[Node] nodes)
cdef Node largest(list[Node] nodes)
cdef int kinds_of(list[Node] nodes)
cdef int evidence_of(list[Node] nodes)
cdef bint has_maths_font(list[Node] nodes)
cdef str text_of(list[Node] nodes)
cdef list[Node] from_left(list[Node] nodes)
