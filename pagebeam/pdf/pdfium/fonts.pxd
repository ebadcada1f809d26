cimport cython

from pagebeam.content.items cimport Style
from pagebeam.pdf.pdfium.native cimport Handle, Ink

@cython.final
cdef class PageFont:
    cdef readonly Handle handle
    cdef readonly str name
    cdef readonly int flags, mapped, unmapped
    cdef readonly bint is_embedded, is_seen, has_lost, is_suspect
    cdef bint is_checked, is_plain, has_run, has_letter, has_accent
    cdef int last_index
    cdef unsigned int[256] codes
    cdef float[256] widths
    cdef float[0x250] ink_widths
    cdef void note(self, Handle text, int index, unsigned int code, double advance, Style style)
    cdef void check(self, Handle text, int index, unsigned int code, Style style)
    cdef bint is_doubtful(self)
    cdef bint has_odd_accent(self)

cdef Ink ink_of(Handle text, int index) noexcept
cdef bint shares_glyph(Handle text, int index) noexcept
