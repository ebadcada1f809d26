from pagebeam.content.items cimport Rect
from pagebeam.tables.phrases cimport Phrase
from pagebeam.tables.strips cimport Strip

cdef class Column(Rect):
    cdef public double rule_x
    cdef public int count, amounts, parted, bridged
    cdef public bint has_rules, headed, under_one_head

cdef class RowBand:
    cdef public list[Strip] strips
    cdef public list ruled
    cdef public Strip first
    cdef public bint is_ruled, is_closed, starts

cdef class GridCell:
    cdef public int row, col, rowspan, colspan
    cdef public list[Phrase] phrases
    cdef public Phrase lead

cdef class Grid(Rect):
    cdef readonly list xs, ys
    cdef readonly list[GridCell] cells
    cdef readonly int header_rows, order
    cdef readonly bint ruled, has_verticals
    cdef public bint tagged

cpdef GridCell make_cell(int row, int col)
cpdef void add_phrase(GridCell cell, Phrase phrase)
cpdef int first_column(list[Column] columns, double x) except -1
