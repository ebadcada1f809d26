from pagebeam.content.items cimport Line, Rect, Style, Word

cdef class TextRow(Rect):
    cdef public list[Word] words
    cdef public str text
    cdef public Style style
    cdef public dict scores
    cdef public double size, baseline, widest_gap
    cdef public int turn, order, last
    cdef public bint bold, mono, mirrored, stacked, marked, contents_entry

cdef class BlockCandidate(Rect):
    cdef public list[TextRow] rows
    cdef public object kind
    cdef public object grid
    cdef public str text
    cdef public int first, level
    cdef public dict scores
    cdef public BlockCandidate title
    cdef public bint doubtful

cdef class BodyStyle:
    cdef public Style style
    cdef public double size, leading, tolerance
    cdef public bint typewritten

cdef TextRow row_of(Line line, bint mirrored)
cdef BlockCandidate block_at(Rect box, object kind, int order)
cpdef BlockCandidate block_of(TextRow row)
cdef void add_row(BlockCandidate block, TextRow row)
cdef bint is_display(TextRow row)
cpdef bint is_tabular(TextRow row)
