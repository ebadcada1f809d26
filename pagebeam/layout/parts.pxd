from pagebeam.content.items cimport Line, Rect, Style, Word

cdef class Row(Rect):
    cdef public list[Word] words
    cdef public str text
    cdef public Style style
    cdef public double size, baseline, widest_gap
    cdef public int turn, order, last
    cdef public bint bold, mono, mirrored, stacked, marked, contents_entry

cdef class Part(Rect):
    cdef public list[Row] rows
    cdef public object kind
    cdef public object grid
    cdef public str text
    cdef public int first, last, level
    cdef public double score
    cdef public bint doubtful, is_label

cdef class Body:
    cdef public Style style
    cdef public double size, leading, tolerance
    cdef public bint typewritten

cdef Row row_of(Line line, bint mirrored)
cdef Part part_at(Rect box, object kind, int order)
cdef Part part_of(Row row)
cdef void add_row(Part part, Row row)
cdef bint is_tabular(Row row)
cdef void cover(Rect box, Rect other) noexcept
cdef void grow(Rect box, Rect other) noexcept
cdef double x_overlap(Rect a, Rect b) noexcept
cdef double y_overlap(Rect a, Rect b) noexcept
cdef void mirror(Rect box) noexcept
