from pagebeam.content.items cimport Rect, Shape
from pagebeam.layout.blocks cimport BlockCandidate, BodyStyle, TextRow

cdef class Features:
    cdef float[160] values
    cdef int count
    cdef public list names
    cdef readonly BlockCandidate block
    cdef str group
    cdef BodyStyle body
    cdef list[TextRow] rows
    cdef list[Shape] rules, fills, pictures
    cdef Rect text_area
    cdef double width, height, length, largest, entries
    cdef bint mirrored

    cpdef void measure(self, BlockCandidate block, BlockCandidate before, BlockCandidate after)
    cpdef bint is_by_picture(self, BlockCandidate block)
    cdef void _add(self, str name, double value)
    cdef void _add_type(self, BlockCandidate block)
    cdef void _add_letters(self, str text)
    cdef void _add_form(self, BlockCandidate block)
    cdef void _add_place(self, BlockCandidate block)
    cdef void _add_company(self, BlockCandidate block)
    cdef void _add_shapes(self, str group, list[Shape] shapes, BlockCandidate block)
    cdef void _add_neighbour(self, str group, BlockCandidate other, BlockCandidate block)
