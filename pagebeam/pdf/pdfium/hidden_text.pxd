from pagebeam.content.glyphs cimport Glyph
from pagebeam.content.items cimport Rect, Shape
from pagebeam.pdf.pdfium.native cimport Handle, PlacedText

cdef class HiddenTextCandidates:
    cdef readonly list outside, _cut
    cdef readonly dict unpainted, white, layers, clips, covers
    cdef readonly set pictures
    cdef set _blanks, _seams
    cdef bytearray _texts
    cdef Py_ssize_t _count
    cdef list _batches, _backdrops
    cdef unsigned long long _backdrop_colors
    cdef void note(self, Handle text, Rect box, Rect clip, Handle layer)
    cdef void note_cover(self, Handle item, Shape shape, bint is_picture)
    cdef bint has_blank_after(self, Glyph glyph)
    cdef bint is_seam(self, double x)
    cdef void _remember(self, Handle text, Rect box, int color)
    cdef PlacedText* _placed(self)
    cdef void _add_cover(self, Handle text, Shape shape)
    cdef void _share_clip(self, Handle text, Rect box, Rect clip, bint is_cut)
