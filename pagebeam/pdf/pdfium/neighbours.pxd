from pagebeam.content.items cimport Rect
from pagebeam.pdf.pdfium.native cimport Handle, PlacedText

cdef int LOOK_BACK

cdef class Neighbours:
    cdef PlacedText[5] _latest
    cdef Py_ssize_t _count
    cdef void note(self, Handle text, Rect box)
