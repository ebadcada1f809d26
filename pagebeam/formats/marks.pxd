cdef class Mark:
    cdef readonly int start, end
    cdef readonly object look
    cdef readonly str address, latex

cdef Mark make_mark(int start, int end, object look, str address, str latex)
cpdef list[Mark] marks_of(str text, object indices, list page_spans)
cpdef str without_struck(str text, list[Mark] marks)
cpdef list[Mark] without_emphasis(list[Mark] marks)
cpdef list[Mark] moved(list[Mark] marks, int by)
