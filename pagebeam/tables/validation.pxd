from pagebeam.tables.grid cimport GridCell

cdef class _GridFeatures:
    cdef list[GridCell] filled
    cdef int rows, cols, full, amounts
    cdef double density, numbers, figures, stacked, aligned
    cdef bint is_headed, is_orderly
