from pagebeam.content.items cimport Rect

cdef void cover(Rect box, Rect other) noexcept
cdef void grow(Rect box, Rect other) noexcept
cpdef double x_overlap(Rect a, Rect b) noexcept
cpdef double y_overlap(Rect a, Rect b) noexcept
cdef void mirror(Rect box) noexcept
