cimport cython

from pagebeam.content.items cimport Style

@cython.final
cdef class Pen:
    cdef public Style style
    cdef public double dx, dy, confidence
    cdef public int turn, mcid
    cdef public bint slanted
    cpdef Pen doubting(self, double confidence)

@cython.final
cdef class Glyph:
    cdef public double x, y, advance
    cdef public Pen pen
    cdef public unsigned int code
    cdef public unsigned char space_before, follows_blank, starts_word, is_cut  # So that a glyph takes 64 bytes.
    cpdef double along(self, Glyph other) noexcept
    cpdef double across(self, Glyph other) noexcept
