from pagebeam.formulas.nodes cimport Node

cdef double LIMIT_REACH, TOUCHING, CENTRED, SLANT, FENCE_HEIGHT, CASES_HEIGHT, COLUMN_GAP, NUMBER_GAP
cdef int MAX_LIMIT, MAX_FENCED
cdef object NUMBER

cdef void group(list[Node] nodes)
cdef Node formula_of(list[Node] nodes, int depth)
