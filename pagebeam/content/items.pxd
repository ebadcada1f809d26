cdef class Rect:
    cdef public double x0, top, x1, bottom

cdef class Style:
    cdef public str font
    cdef public double size
    cdef public bint bold, italic, mono, smallcaps, symbolic, unmapped
    cdef public str color
    cdef public int rendering_mode
    cdef public object source
    cdef public object lang

cdef class Word(Rect):
    cdef public str text
    cdef public Style style
    cdef public double baseline, confidence
    cdef public bint spaced, slanted, is_cut
    cdef public int script, turn, order, mcid, rtl_pull

cdef class Line(Rect):
    cdef public list words
    cdef public Style style
    cdef public double baseline
    cdef public int turn, order
    cdef public bint slanted

cdef class Shape(Rect):
    cdef public int color, segments

cdef class Square(Shape):
    cdef public int fill
    cdef public bint is_rounded
