from pagebeam.tables.regions cimport Region, SearchSpace
from pagebeam.tables.strips cimport Strip

cdef class DrawnRow:
    cdef readonly list[Strip] strips
    cdef readonly Strip cells

cpdef DrawnRow drawn_row(Strip strip, int columns, Region region, SearchSpace space)
cpdef bint wraps_cells(Strip strip, list[Strip] above)
