cimport cython

from pagebeam.content.glyphs cimport Pen
from pagebeam.content.items cimport Style
from pagebeam.pdf.pdfium.fonts cimport PageFont
from pagebeam.pdf.pdfium.native cimport Handle, Matrix

@cython.final
cdef class Pens:
    cdef Matrix view
    cdef dict fonts, styles
    cdef bint nameless
    cdef Pen pen
    cdef PageFont font
    cdef long long look
    # What `measure` was last given, and what it found.
    cdef Matrix matrix
    cdef float nominal
    cdef double dx, dy
    cdef bint sheared
    cdef long long hundredths
    cdef Pen of(self, Handle text, int index, Handle item)
    cdef void measure(self, Matrix matrix, float nominal)
    cdef Style add_style(self, Handle font, long long look, int color, int mode)
