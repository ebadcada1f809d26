from pagebeam.content.items cimport Rect
from pagebeam.tables.phrases cimport Phrase
from pagebeam.tables.rules cimport Rule

cdef double SAME_BASELINE, INTERLEAVED, LARGER

cdef class Strip(Rect):
    cdef public list[Phrase] phrases
    cdef readonly Phrase lead
    cdef readonly double size, baseline, middle
    cdef readonly bint is_row, is_record
    cdef public bint is_tied

cpdef list[Strip] make_strips(list[Phrase] phrases, list[Rule] verticals)
cpdef int level_end(list[Phrase] phrases, int start) except -1
cpdef Strip make_strip(list[Phrase] phrases, list[Rule] verticals)
cpdef bint is_marker(Phrase phrase)
cpdef bint is_caption(Strip strip)
cpdef bint is_heading(Strip strip, double x0, double x1)
cpdef bint is_drawn_amid(Strip strip, Strip row)
cpdef (double, double) extent(list[Strip] strips)
cpdef Strip fullest(list[Strip] strips)
cpdef int count_numbers(Strip strip) except -1
cpdef int count_rows(list[Strip] strips) except -1
cpdef int count_records(list[Strip] strips) except -1
