from pagebeam.content.items cimport Rect
from pagebeam.pdf.pdfium.native cimport Handle

cdef class HiddenTextCandidates:
    cdef readonly list outside, _cut
    cdef readonly dict unpainted, white, layers, clips
    cdef void note(self, Handle text, Rect box, Rect clip, Handle layer)
    cdef void _share_clip(self, Handle text, Rect box, Rect clip, bint is_cut)

cpdef bint is_paper(int color) noexcept
