from pagebeam.content.items cimport Rect, Shape

cdef class Tracer:
    cdef readonly list rules, fills, curves, squares, images
    cdef Rect clip
    cdef int fill, stroke, segments
    cdef double half_width, x, y, start_x, start_y, area, edges
    cdef bint bent, irregular, straight
    cdef Rect part, whole
    cpdef bint is_full(self)
    cpdef void begin(self, int fill, int stroke, double width, Rect clip)
    cpdef void move_to(self, double x, double y)
    cpdef void line_to(self, double x, double y)
    cpdef void curve_to(self, double x, double y)
    cpdef void close(self)
    cpdef void end(self)
    cpdef void add_image(self, Rect box, Rect clip)
    cdef void _step(self, double x, double y)
    cdef void _end_part(self)
    cdef void _add_square(self, Rect box)
    cdef Shape _add(self, list[Shape] shapes, double x0, double top, double x1, double bottom, int color)

cpdef bint is_paper(int color) noexcept
cpdef bint is_pale(int color) noexcept
cpdef bint is_square(Rect box) noexcept
