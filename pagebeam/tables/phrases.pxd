from pagebeam.content.items cimport Line, Rect, Word

cdef double ASCENT, DESCENT
cdef int LONGEST

cdef class Phrase(Rect):
    cdef readonly list[Word] words
    cdef readonly Line line
    cdef readonly str opening, closing
    cdef readonly double size, baseline, middle, centre, width
    cdef readonly bint single, bold, is_long, is_leader, has_leader, is_numeric, is_placeholder, period, amount, prefix
    cdef public bint prose, taken
    cdef public int first, last

cpdef Phrase make_phrase(list[Word] words, Line line)
cpdef Phrase joined(Phrase left, Phrase right)
cpdef list[Phrase] cut(Phrase phrase, list[double] xs)
cpdef bint has_digit(Phrase phrase)
cpdef bint is_digit(Py_UCS4 sign) noexcept
cpdef bint is_currency(Py_UCS4 sign) noexcept
cpdef double misalignment(Rect one, Rect other) noexcept
