from pagebeam.formulas.nodes cimport Node

cdef double SAME_PLACE, DOT_GAP, ACCENT_REACH, WIDE_ACCENT, NAME_GAP, OVERSIZED
cdef int NEARBY

cdef list[Node] join_signs(list[Node] atoms)
