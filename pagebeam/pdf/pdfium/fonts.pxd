cimport cython

from pagebeam.content.items cimport Style
from pagebeam.pdf.pdfium.native cimport Handle, Ink

@cython.final
cdef class PageFont:
    cdef readonly Handle handle
    cdef readonly str name
    cdef readonly int flags, mapped, unmapped
    cdef readonly bint is_embedded, is_seen, has_lost
    cdef public bint is_suspect
    cdef list[int] oddities
    cdef bint is_checked, is_plain, has_run, has_letter, has_accent
    cdef int last_index
    cdef unsigned int[256] codes
    cdef float[256] widths
    cdef float[0x250] ink_widths
    cdef int[0x250] indices
    cdef void note(self, Handle text, int index, unsigned int code, double advance, Style style)
    cdef void check(self, Handle text, int index, unsigned int code, Style style)
    cdef void finish(self)
    cdef void note_odd_accents(self)

cdef Ink char_box(Handle text, int index) noexcept
cdef Ink ink_of(Handle text, int index) noexcept
cdef bint shares_glyph(Handle text, int index) noexcept
