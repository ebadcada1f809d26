from pagebeam.content.items cimport Rect
from pagebeam.tables.phrases cimport Phrase
from pagebeam.tables.rules cimport Rule
from pagebeam.tables.strips cimport Strip

cdef class Region(Rect):
    cdef public list[Rule] rules, verticals
    cdef public list[Strip] strips
    cdef public list[Phrase] phrases
    cdef public bint framed, is_cut

cdef class SearchSpace:
    cdef readonly list[Phrase] phrases
    cdef readonly list[Rule] rules, verticals
    cdef public long long allowance
    cpdef list[Phrase] within(self, double x0, double top, double x1, double bottom)
