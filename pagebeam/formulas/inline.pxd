cimport cython

from pagebeam.formulas.nodes cimport Node

cdef double TOUCHING, KERNED, THIN, SPACE, WIDEST, SHARE_OF_SPACE

@cython.final
cdef class Setting:
    cdef bint has_maths_italic, has_maths_fonts

cdef double gap_between(Node left, Node right)
cdef bint is_prose(list[Node] terms, Py_ssize_t at, Setting setting)
cdef list inline_formulas(list[Node] terms, Setting setting, bint is_continued)
